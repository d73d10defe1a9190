/** The locks that this browser has seen, and what became of the player's share in each round. */

import { commitmentOf } from "../fairness/entropy.js";
import { ROUNDS_KEPT } from "../fairness/evidence.js";
import { signedLock } from "../fairness/signed_events.js";
import { myId } from "../net/session.js";
import { Shelf } from "../storage.js";

/** @typedef {{reference: string, epoch: string}} RoundId A restore uses references again. */
/** @typedef {{receipt: pb.Receipt, share?: string}} KeptLock `share` is what answered it. */
/**
 * @typedef {"late" | "unsent" | "foreign" | "uncommitted" | "skipped" | "off" | "unseen"} Absence
 *   Why a round lacks the player's share. The texts under `cut.fate` say what each means.
 * @typedef {"taken" | "unproven" | Absence} Fate An unproven round has a report that says why.
 */
/**
 * @typedef {RoundId & {tableId: string, receipt: pb.Receipt, keptAtMs: number,
 *   isPromised?: boolean}} OpenLock `isPromised` if the deal listed the player's share.
 */

/** @type {Shelf<KeptLock>} */
const playedLocks = new Shelf("cut-lock", ROUNDS_KEPT);
/**
 * These are apart, so that watching others does not push out the player's own.
 * @type {Shelf<KeptLock>}
 */
const watchedLocks = new Shelf("cut-watched", 50);
/**
 * The locks whose showdowns have not been checked yet.
 * @type {Shelf<OpenLock>}
 */
const openLocks = new Shelf("cut-open", 50);
/** @type {Shelf<Fate>} */
const fates = new Shelf("cut-fate", ROUNDS_KEPT);
/** @type {Shelf<string[]>} */
const cardsGiven = new Shelf("cut-cards", ROUNDS_KEPT);

/** @param {string} key */
const mine = (key) => `${myId()}/${key}`;
/** @param {RoundId} id */
export const keyOfRound = ({ reference, epoch }) => mine(`${reference}@${epoch}`);

/** @param {RoundId} id */
export const keptLock = (id) => playedLocks.get(keyOfRound(id)) ?? watchedLocks.get(keyOfRound(id));

/**
 * Keeps a lock, and opens it unless it was kept just so before.
 * @param {RoundId} id
 * @param {string} tableId
 * @param {KeptLock} kept
 * @param {boolean} isPlayer
 */
export function keepLock(id, tableId, kept, isPlayer) {
  const earlier = keptLock(id);
  if (earlier && (earlier.share || !kept.share)) return;
  (isPlayer ? playedLocks : watchedLocks).put(keyOfRound(id), kept);
  openLocks.put(keyOfRound(id), { ...id, tableId, receipt: kept.receipt, keptAtMs: Date.now() });
}

/** Lists the player's open locks, oldest first. */
export const locksOpen = () => openLocks.entries(mine("")).flatMap(([, open]) => open ?? []);
/** @param {RoundId} id */
export const openLock = (id) => openLocks.get(keyOfRound(id));
/** @param {RoundId} id */
export const closeLock = (id) => openLocks.remove(keyOfRound(id));

/** @param {RoundId} id */
export function noteSharePromised(id) {
  const open = openLock(id);
  if (open) openLocks.put(keyOfRound(id), { ...open, isPromised: true });
}

/**
 * Returns the first cards that the player was given for a round, which may be these.
 * @param {RoundId} id
 * @param {string[]} cards
 */
export function firstCards(id, cards) {
  cardsGiven.putOnce(keyOfRound(id), cards);
  return cardsGiven.get(keyOfRound(id)) ?? cards;
}

/** @param {RoundId} id */
export const fateOf = (id) => fates.get(keyOfRound(id));
/** @param {RoundId} id @param {Fate} fate */
export const keepFate = (id, fate) => fates.putOnce(keyOfRound(id), fate);

/** Counts the rounds on record, and those that are not proven to hold the player's share. */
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
