/** Checks a lock and answers it. One lock is answered for an epoch, table and round. */

import { fromBase64, toBase64 } from "../fairness/bytes.js";
import { referenceOf } from "../fairness/evidence.js";
import { sha256 } from "../fairness/sha256.js";
import { learnKeyOf, signatureOf } from "../fairness/signatures.js";
import { signedLock } from "../fairness/signed_events.js";
import { command } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { myId } from "../net/session.js";
import { hasFairCutters, isCheckable } from "./checks.js";
import { claim, isSameEvent } from "./claims.js";
import { keepFate, keepLock, keptLock, keyOfRound, locksKept } from "./records.js";
import { forgetCutWasOff, reportFault, reportMishap } from "./reports.js";
import { commitShare, ownShare, spendShare } from "./shares.js";

/** @import { SignedLock } from "../fairness/signed_events.js" */
/** @import { RoundId } from "./records.js" */

/** @param {pb.Receipt} receipt */
const nameOfLock = ({ epoch, event }) => `${epoch} ${toBase64(sha256(fromBase64(event)))}`;

/** @param {{playerId: string}} one */
export const isMe = (one) => one.playerId === myId();

/**
 * Keeps a lock, and sends the player's share if the lock asks for it. Reports any that it refuses.
 * @param {pb.Receipt} receipt
 * @param {pb.TableView} view of the same update
 * @param {string} epoch of the watch
 * @returns {Promise<boolean>} whether it was kept
 */
export async function takeLock(receipt, view, epoch) {
  const playerId = myId();
  const id = { reference: referenceOf(view.tableId, view.round + 1), epoch };
  await learnKeyOf(receipt);
  if (playerId !== myId()) return false;
  const lock = checkedLock(receipt, view, id);
  if (!lock) return false;
  const commitment = lock.cutters.find(isMe)?.commitment ?? "";
  const isAsked = ownShare(commitment) !== undefined;
  let rival = rivalOf(receipt, id, commitment);
  if (!rival && isAsked) {
    const holder = await claim([keyOfRound(id), commitment], receipt);
    if (playerId !== myId()) return false;
    rival = holder ? [holder] : rivalOf(receipt, id, commitment);
  }
  if (rival) {
    const isSecond = rival.some((other) => isFor(other, view, epoch));
    reportFault(isSecond ? "secondLock" : "spentShare", id, [...rival, receipt]);
    return false;
  }
  const share = isAsked ? ownShare(commitment)?.value : undefined;
  // All is written before the share leaves, since a reload may come at any moment.
  if (share) spendShare(share, nameOfLock(receipt));
  keepLock(id, view.tableId, { receipt, share }, lock.players.some(isMe));
  if (share) {
    const request = { tableId: view.tableId, round: lock.round, share };
    // The deal itself tells whether the share came in time.
    command("TableService/Cut", { ...request, nextCommitment: commitShare() }).catch(ignoring());
    forgetCutWasOff(view.tableId);
    // The player should know before they play the hand.
    if (!isCheckable(lock.terms)) {
      keepFate(id, "unproven");
      reportMishap("unknownVersion", id, receipt);
    }
  }
  return true;
}

/**
 * Whether the receipt is of a lock on the table's next round.
 * @param {pb.Receipt} receipt
 * @param {pb.TableView} view
 * @param {string} epoch
 */
function isFor(receipt, view, epoch) {
  const lock = signedLock(receipt);
  return receipt.epoch === epoch && lock?.tableId === view.tableId && lock.round === view.round + 1;
}

/**
 * @param {pb.Receipt} receipt
 * @param {pb.TableView} view
 * @param {RoundId} id
 * @returns {SignedLock | null} null if it is refused
 */
function checkedLock(receipt, view, id) {
  const [signature, lock] = [signatureOf(receipt), signedLock(receipt)];
  // Bytes that are no lock would make the whole download unreadable.
  const proof = lock ? [receipt] : [];
  if (lock && signature === "unknownKey") reportMishap("unknownKey", id, receipt);
  else if (signature !== "good") reportFault("badSignature", id, proof);
  else if (lock && !hasFairCutters(lock)) reportFault("wrongCutters", id, proof);
  else if (isFor(receipt, view, id.epoch) && view.phase === "PHASE_BETWEEN_ROUNDS") return lock;
  else reportFault("wrongLock", id, proof);
  return null;
}

/**
 * Returns nothing if no other lock has the round or has spent the share. Otherwise it lists that
 * lock's receipt, if it is still kept.
 * @param {pb.Receipt} receipt
 * @param {RoundId} id
 * @param {string} commitment
 */
function rivalOf(receipt, id, commitment) {
  const first = keptLock(id)?.receipt;
  if (first && !isSameEvent(first, receipt)) return [first];
  const share = ownShare(commitment);
  if (!share?.spentBy || share.spentBy === nameOfLock(receipt)) return undefined;
  return locksKept().flatMap((kept) => (kept.share === share.value ? [kept.receipt] : []));
}
