/**
 * Judges a showdown. Only here does a round come to count as cut: when its showdown keeps to a lock
 * that this browser kept, holds its share, and redoes to the cards that it was given.
 */

import { referenceOf } from "../fairness/evidence.js";
import { checkPayout, checkShuffle, receiptTells } from "../fairness/round_checks.js";
import { signatureOf } from "../fairness/signatures.js";
import { signedShowdown } from "../fairness/signed_events.js";
import { isMe } from "./answering.js";
import { isCheckable, keepsToLock } from "./checks.js";
import { noteCards, noteLeftOut } from "./fates.js";
import { closeLock, fateOf, keepFate, keptLock, locksKept, openLock } from "./records.js";
import { reportFault, reportMishap } from "./reports.js";

/** @import { Absence, KeptLock, RoundId } from "./records.js" */

/**
 * @param {pb.Round} round
 * @param {string} tableId
 * @param {string} epoch
 * @param {Absence} absence what to say if this browser answered no lock for it
 */
export function judgeShowdown(round, tableId, epoch, absence) {
  const shown = { reference: referenceOf(tableId, round.number), epoch };
  const id = keptLock(shown) ? shown : (lockOfAnotherEpoch(round, shown) ?? shown);
  const [kept, told] = [keptLock(id), signedShowdown(round.receipt)];
  const isIn = holdsShare(round, kept);
  const wasPromised = openLock(id)?.isPromised || fateOf(id) === "taken";
  const isContradicted =
    kept && (!keepsToLock(round.receipt, kept.receipt) || (wasPromised && !isIn));
  if (isContradicted) reportFault("contradicted", id, [kept.receipt, round.receipt]);

  const own = told?.hands.find(isMe);
  if (own || kept?.share || round.hands.some(isMe)) {
    const isRight = isSound(round);
    if (!isRight) reportFault("unsound", id, [round.receipt]);
    const isKnown = !told || isCheckable(told.terms);
    if (!isKnown) reportMishap("unknownVersion", id, round.receipt);
    const isAsGiven = own && noteCards(id, own.cards);
    if (!kept?.share) noteLeftOut(id, absence);
    else if (isContradicted || !isRight || !isKnown || !isAsGiven) keepFate(id, "unproven");
    else if (isIn) keepFate(id, "taken");
    else noteLeftOut(id, "late");
  }
  closeLock(id);
}

/** @param {pb.Round} round @param {KeptLock} [kept] */
const holdsShare = ({ receipt }, kept) =>
  signedShowdown(receipt)?.entropy.some(({ value }) => value === kept?.share);

/**
 * A round from before a restore is signed again in the new epoch, and its lock is in the old one.
 * @param {pb.Round} round
 * @param {RoundId} id
 * @returns {RoundId | undefined}
 */
function lockOfAnotherEpoch(round, { reference }) {
  const fitting = locksKept(reference).filter((kept) => keepsToLock(round.receipt, kept.receipt));
  return fitting.find((kept) => holdsShare(round, kept)) ?? fitting[0];
}

/**
 * Makes the checks that need no memory, and so cannot be misled by a restore.
 * @param {pb.Round} round
 */
function isSound(round) {
  const checks = [checkShuffle(round), checkPayout(round)];
  return (
    checks.every(({ verdict }) => verdict !== "failed") &&
    receiptTells(round) &&
    signatureOf(round.receipt) !== "bad"
  );
}
