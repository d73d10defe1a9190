/** The locks that this browser has seen, and what became of the player's share in each round. */

import { commitmentOf } from "../fairness/entropy.js";
import { ROUNDS_KEPT } from "../fairness/evidence.js";
import { signedLock } from "../fairness/signed_events.js";
import { myId } from "../net/session.js";
import { Shelf } from "../storage.js";

/** @typedef {{reference: string, epoch: string}} RoundId A restore uses references again. */
/** @typedef {{receipt: pb.Receipt, share?: string}} KeptLock `share` is what answered it. */
/**
 * @typedef {"taken" | "late" | "unsent" | "foreign" | "uncommitted" | "skipped" | "off" | "unseen"}
 *   Fate The texts under `cut.fate` say what each means.
 */

/** @type {Shelf<KeptLock>} */
const playedLocks = new Shelf("cut-lock", ROUNDS_KEPT);
/**
 * These are apart, so that watching others does not push out the player's own.
 * @type {Shelf<KeptLock>}
 */
const watchedLocks = new Shelf("cut-watched", 50);
/**
 * By table, the lock whose deal has not been seen yet.
 * @type {Shelf<pb.Receipt>}
 */
const openLocks = new Shelf("cut-open", 50);
/** @type {Shelf<Fate>} */
const fates = new Shelf("cut-fate", ROUNDS_KEPT);

/** @param {string} key */
const mine = (key) => `${myId()}/${key}`;
/** @param {RoundId} id */
export const keyOfRound = ({ reference, epoch }) => mine(`${reference}@${epoch}`);

/** @param {RoundId} id */
export const keptLock = (id) => playedLocks.get(keyOfRound(id)) ?? watchedLocks.get(keyOfRound(id));

/** @param {RoundId} id @param {KeptLock} kept @param {boolean} isPlayer */
export function keepLock(id, kept, isPlayer) {
  const shelf = isPlayer ? playedLocks : watchedLocks;
  if (kept.share) shelf.put(keyOfRound(id), kept);
  else shelf.putOnce(keyOfRound(id), kept);
}

/** @param {string} tableId */
export const openLock = (tableId) => openLocks.get(mine(tableId));
/** @param {string} tableId @param {pb.Receipt} receipt */
export const noteOpenLock = (tableId, receipt) => openLocks.put(mine(tableId), receipt);
/** @param {string} tableId */
export const forgetOpenLock = (tableId) => openLocks.remove(mine(tableId));

/** @param {RoundId} id */
export const fateOf = (id) => fates.get(keyOfRound(id));
/** @param {RoundId} id @param {Fate} fate */
export const keepFate = (id, fate) => fates.putOnce(keyOfRound(id), fate);

/** Counts the rounds on record, and those that were dealt without the player's share. */
export function tally() {
  const all = fates.entries(mine(""));
  return { rounds: all.length, leftOut: all.filter(([, fate]) => fate !== "taken").length };
}

/**
 * Lists the kept locks of one reference, in any epoch, or else all of them.
 * @param {string} [reference]
 */
export function locksKept(reference) {
  const start = mine(reference ? `${reference}@` : "");
  return [...playedLocks.entries(start), ...watchedLocks.entries(start)].map(([key, kept]) => {
    const id = { reference: key.slice(mine("").length).split("@")[0], epoch: kept.receipt.epoch };
    return { ...id, ...kept, fate: fateOf(id) };
  });
}

/**
 * Finds what was kept of a finished round's cut. A round from before a restore is signed again in
 * the new epoch, and its seed tells its lock from that of a lost round with the same number.
 * @param {pb.Round} round
 * @returns {Partial<KeptLock> & {fate?: Fate}}
 */
export function cutOf({ reference, receipt, showdown }) {
  const id = { reference, epoch: receipt.epoch };
  const [kept, fate] = [keptLock(id), fateOf(id)];
  if (kept || fate) return { ...kept, fate };
  const seedHash = commitmentOf(showdown.seed);
  return locksKept(reference).find((one) => signedLock(one.receipt)?.seedHash === seedHash) ?? {};
}
