/**
 * Notes each round that the player was dealt into without their share. The server may omit or forge
 * events and views, so they only choose the wording. It cannot omit the player's cards.
 */

import { referenceOf } from "../fairness/evidence.js";
import { signedLock } from "../fairness/signed_events.js";
import { isMe } from "./answering.js";
import { noteCards, noteLeftOut } from "./fates.js";
import { keptLock, noteSharePromised } from "./records.js";
import { reportFault } from "./reports.js";
import { ownShare } from "./shares.js";
import { judgeShowdown } from "./showdowns.js";

/** @import { Absence, RoundId } from "./records.js" */
/**
 * @typedef {object} Step An update, and what the watch knew when it came.
 * @property {pb.WatchTableResponse} update
 * @property {pb.TableView} view
 * @property {pb.TableView | undefined} before the last view, if the events lead on from it
 * @property {string} epoch
 */

/** @param {Step} step @param {number} round @returns {RoundId} */
const idOf = ({ view, epoch }, round) => ({ reference: referenceOf(view.tableId, round), epoch });

/** @param {Step} step */
export function followOutcomes(step) {
  const { update, view, epoch } = step;
  for (const [at, { roundDealt }] of update.events.entries()) {
    if (roundDealt) followDeal(step, roundDealt, update.events.slice(0, at));
  }
  if (update.hand) followHand(step, update.hand);
  for (const round of update.rounds) {
    judgeShowdown(round, view.tableId, epoch, view.takesCuts ? "unseen" : "off");
  }
}

/** @param {Step} step @param {pb.RoundDealt} dealt @param {pb.Event[]} earlier in the update */
function followDeal(step, dealt, earlier) {
  const id = idOf(step, dealt.round);
  const kept = keptLock(id);
  if (kept && !dealt.cut) reportFault("contradicted", id, [kept.receipt]);
  if (!dealt.players.some(isMe)) return;
  if (!kept?.share) noteLeftOut(id, whyNoShare(step, dealt.round, earlier, Boolean(dealt.cut)));
  else if (dealt.cut?.shares.some(isMe)) noteSharePromised(id);
  else noteLeftOut(id, "late");
}

/** @param {Step} step @param {pb.Hand} hand */
function followHand(step, { round, cards, entropyCommitment }) {
  const id = idOf(step, round);
  if (!keptLock(id)?.share) noteLeftOut(id, whyNoShare(step, round, step.update.events, false));
  noteCards(id, cards);
  if (entropyCommitment && ownShare(entropyCommitment)) reportFault("askedEarly", id, []);
}

/**
 * @param {Step} step
 * @param {number} round
 * @param {pb.Event[]} events that may have come before the deal
 * @param {boolean} isSaidToBeCut
 * @returns {Absence}
 */
function whyNoShare(step, round, events, isSaidToBeCut) {
  const { view, before } = step;
  const kept = keptLock(idOf(step, round));
  const lock = kept
    ? signedLock(kept.receipt)
    : events.find(({ roundLocked }) => roundLocked?.round === round)?.roundLocked;
  const cutter = lock?.cutters.find(isMe);
  if (cutter) return ownShare(cutter.commitment) ? "unsent" : "foreign";
  if (lock) return "uncommitted";
  if (isSaidToBeCut) return "unsent";
  if (!view.takesCuts) return "off";
  if (!before) return "unseen";
  const stood = before.takesCuts && before.seats.find(isMe)?.cutCommitment;
  const mayHaveEnded = events.some((one) => one.roundLocked ?? one.dealerReset ?? one.playerStood);
  return stood && !mayHaveEnded ? "skipped" : "uncommitted";
}
