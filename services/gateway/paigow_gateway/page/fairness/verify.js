/** Checks a finished round against what this browser saw and sent. It asks the server nothing. */

import { keepsToLock } from "../cut/checks.js";
import { cutOf } from "../cut/records.js";
import { commitmentOf } from "./entropy.js";
import { evidenceOf } from "./evidence.js";
import {
  checkPayout,
  checkShuffle,
  judged,
  receiptTells,
  sameCards,
  unchecked,
} from "./round_checks.js";
import { signatureOf } from "./signatures.js";

/** @import { Check } from "./round_checks.js" */
/** @typedef {ReturnType<typeof evidenceFor>} Evidence */

/** @param {pb.Round} round */
export const evidenceFor = (round) => ({ ...evidenceOf(round.reference), cut: cutOf(round) });

/** @param {pb.Round} round @param {Evidence} evidence @returns {Check[]} */
export function verifyRound(round, evidence) {
  return [
    checkSeed(round, evidence),
    checkLock(round, evidence),
    ...checkOwnValues(round, evidence),
    checkShuffle(round),
    ...checkOwnHand(round, evidence),
    checkPayout(round),
    checkReceipt(round, evidence),
    checkSignatures(round, evidence),
  ];
}

/** @param {pb.Round} round @param {Evidence} evidence */
function checkSeed({ showdown }, { seedHash }) {
  if (!seedHash) return unchecked("verify.seedUnseen");
  const matches = commitmentOf(showdown.seed) === seedHash.hash;
  if (matches && !seedHash.beforeDeal) return unchecked("verify.seedSeenLate");
  if (matches && seedHash.afterReset) return unchecked("verify.seedReplaced");
  return judged(matches, "verify.seedPassed", "verify.seedFailed");
}

/** @param {pb.Round} round @param {Evidence} evidence */
function checkLock({ receipt }, { cut }) {
  if (!cut.receipt) return unchecked("verify.lockUnseen");
  return judged(keepsToLock(receipt, cut.receipt), "verify.lockPassed", "verify.lockFailed");
}

/**
 * Checks the player's share of the cut, and any value that they revealed with the last Submit.
 * @param {pb.Round} round
 * @param {Evidence} evidence
 */
function checkOwnValues({ showdown }, { entropy, cut: { share, fate }, playerId }) {
  /** @param {string} value */
  const isIn = (value) =>
    showdown.entropy.some((one) => one.playerId === playerId && one.value === value);
  const checks = [];
  if (share && (isIn(share) || fate === "taken")) {
    checks.push(judged(isIn(share), "verify.sharePassed", "verify.shareFailed"));
  } else if (share) checks.push(unchecked("cut.fate.late"));
  else if (fate && fate !== "taken" && fate !== "unproven")
    checks.push(unchecked(`cut.fate.${fate}`));
  if (entropy) checks.push(judged(isIn(entropy), "verify.entropyPassed", "verify.entropyFailed"));
  if (!showdown.entropy.length) checks.push(unchecked("verify.entropyNone"));
  return checks.length ? checks : [unchecked("verify.entropyOfOthers")];
}

/** @param {pb.Round} round @param {Evidence} evidence */
function checkOwnHand({ hands }, { cards, submission, playerId }) {
  const own = hands.find((hand) => hand.playerId === playerId);
  if (!cards) return own ? [unchecked("verify.handUnseen")] : [];
  const asDealt = own !== undefined && sameCards([...own.high, ...own.low], cards);
  if (!submission) return [judged(asDealt, "verify.cardsPassed", "verify.handFailed")];
  return [
    judged(asDealt && sameCards(own.low, submission.low), "verify.handPassed", "verify.handFailed"),
  ];
}

/** @param {pb.Round} round @param {Evidence} evidence */
function checkReceipt(round, { showdown: kept }) {
  const isAsKept = !kept || kept.event === round.receipt.event;
  return judged(isAsKept && receiptTells(round), "verify.receiptPassed", "verify.receiptFailed");
}

/** @param {pb.Round} round @param {Evidence} evidence */
function checkSignatures({ receipt }, { cut, submission, showdown }) {
  const receipts = [receipt, cut.receipt, submission?.receipt, showdown];
  const found = receipts.flatMap((one) => (one ? [signatureOf(one)] : []));
  const isBad = found.includes("bad");
  if (!isBad && found.includes("unknownKey")) return unchecked("verify.signatureUnknown");
  return judged(!isBad, "verify.signaturePassed", "verify.signatureFailed");
}
