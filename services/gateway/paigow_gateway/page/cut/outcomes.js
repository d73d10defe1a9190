/** Follows each lock to its end, and notes whether the player's share made it into the deck. */

import { commitmentOf } from "../fairness/entropy.js";
import { referenceOf } from "../fairness/evidence.js";
import { checkPayout, checkShuffle, receiptTells } from "../fairness/round_checks.js";
import { signatureOf } from "../fairness/signatures.js";
import { signedLock } from "../fairness/signed_events.js";
import { isMe } from "./answering.js";
import { keepsToLock } from "./checks.js";
import { fateOf, forgetOpenLock, keepFate, keptLock, openLock } from "./records.js";
import { reportFault, reportLeftOut, reportMishap } from "./reports.js";
import { ownShare } from "./shares.js";

/** @import { Fate, RoundId } from "./records.js" */
/**
 * @typedef {object} Step An update, and what the watch knew when it came.
 * @property {pb.WatchTableResponse} update
 * @property {pb.TableView} view
 * @property {pb.TableView | undefined} before the last view, if the events lead on from it
 * @property {string} epoch
 * @property {string} shownLock the event of the last lock that this same connection brought
 */

/** @param {Step} step @param {number} round @returns {RoundId} */
const idOf = ({ view, epoch }, round) => ({ reference: referenceOf(view.tableId, round), epoch });

/** @param {Step} step */
export function followOutcomes(step) {
  const { update, view } = step;
  for (const [at, { roundDealt }] of update.events.entries()) {
    if (roundDealt) followDeal(step, roundDealt, update.events.slice(0, at));
  }
  for (const round of update.rounds) followShowdown(step, round);
  followOpenLock(step);
  const running = idOf(step, view.round);
  // If it sent a share and did not see the deal, the showdown will tell.
  if (view.seats.find(isMe)?.inRound && !keptLock(running)?.share) {
    noteFate(step, running, view.takesCuts ? "unseen" : "off");
  }
  const asked = update.hand?.entropyCommitment;
  if (asked && ownShare(asked)) reportFault("askedEarly", running, []);
}

/** @param {Step} step @param {RoundId} id @param {Fate} fate */
function noteFate({ view }, id, fate) {
  if (fateOf(id)) return;
  keepFate(id, fate);
  if (fate !== "taken") reportLeftOut(fate, view.tableId, id.reference);
}

/** @param {Step} step @param {pb.RoundDealt} dealt @param {pb.Event[]} earlier in the update */
function followDeal(step, dealt, earlier) {
  const id = idOf(step, dealt.round);
  const kept = keptLock(id);
  if (kept && !dealt.cut) reportFault("contradicted", id, [kept.receipt]);
  if (!dealt.players.some(isMe)) return;
  if (kept?.share) noteFate(step, id, dealt.cut?.shares.some(isMe) ? "taken" : "late");
  else if (!dealt.cut) noteFate(step, id, fateWithNoLock(step, earlier));
  else {
    const lock = kept
      ? signedLock(kept.receipt)
      : earlier.find(({ roundLocked }) => roundLocked?.round === dealt.round)?.roundLocked;
    const cutter = lock?.cutters.find(isMe);
    if (cutter) noteFate(step, id, ownShare(cutter.commitment) ? "unsent" : "foreign");
    else noteFate(step, id, lock ? "uncommitted" : "unsent");
  }
}

/** @param {Step} step @param {pb.Event[]} earlier @returns {Fate} */
function fateWithNoLock({ view, before }, earlier) {
  if (!view.takesCuts) return "off";
  const stood = before?.takesCuts && before.seats.find(isMe)?.cutCommitment;
  const mayHaveEnded = earlier.some((one) => one.roundLocked ?? one.dealerReset ?? one.playerStood);
  return stood && !mayHaveEnded ? "skipped" : "uncommitted";
}

/** @param {Step} step @param {pb.Round} round */
function followShowdown(step, round) {
  const id = idOf(step, round.number);
  const kept = keptLock(id);
  if (kept) {
    const isIn = round.showdown.entropy.some(({ value }) => value === kept.share);
    if (kept.share && round.hands.some(isMe)) noteFate(step, id, isIn ? "taken" : "late");
    if (!keepsToLock(round.receipt, kept.receipt) || (fateOf(id) === "taken" && !isIn)) {
      reportFault("contradicted", id, [kept.receipt, round.receipt]);
    }
  }
  if (round.hands.some(isMe) && !isSound(round)) reportFault("unsound", id, [round.receipt]);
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

/** @param {Step} step */
function followOpenLock(step) {
  const receipt = openLock(step.view.tableId);
  const lock = receipt && signedLock(receipt);
  if (!lock) return;
  const id = { ...idOf(step, lock.round), epoch: receipt.epoch };
  const end = endOf(lock, receipt, step);
  if (end) forgetOpenLock(lock.tableId);
  if (end === "vanished") reportFault(end, id, [receipt]);
  if (end === "voided" || end === "lost") reportMishap(end, id, receipt);
}

/**
 * Says how a lock ended, or nothing if this update cannot tell. Another tab may have kept the lock,
 * and this one be behind.
 * @param {import("../fairness/signed_events.js").SignedLock} lock
 * @param {pb.Receipt} receipt
 * @param {Step} step
 */
function endOf({ round, seq, atMs, seedHash }, receipt, step) {
  const { update, view, before, epoch, shownLock } = step;
  if (update.events.some(({ roundVoided }) => roundVoided?.round === round)) return "voided";
  if (receipt.epoch !== epoch) {
    if (!epoch || update.nowMs < atMs) return null;
    return wasPlayed(update, seedHash) ? "dealt" : "lost";
  }
  if (view.round < round) {
    const isBehind = view.seq < seq && shownLock !== receipt.event;
    return isBehind || view.lockedRound === round ? null : "vanished";
  }
  if (update.events.some(({ roundDealt }) => roundDealt?.round === round)) return "dealt";
  if (before && before.round < round) return "vanished";
  // A watch that starts afresh has the last showdown, which is an earlier one if this had none.
  const isOver = view.round === round && view.phase !== "PHASE_SETTING";
  const hadNone = update.snapshot && !update.rounds.some(({ number }) => number === round);
  return isOver && hadNone ? "voided" : "dealt";
}

/** @param {pb.WatchTableResponse} update @param {string} seedHash */
const wasPlayed = ({ rounds }, seedHash) =>
  rounds.some(({ showdown }) => commitmentOf(showdown.seed) === seedHash);
