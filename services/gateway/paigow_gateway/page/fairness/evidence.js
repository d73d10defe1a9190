/**
 * What this browser saw and sent, kept so that a round can be checked against something other
 * than the server's own account of it. The first record of each fact stands.
 */

import { myId } from "../net/session.js";
import { Shelf } from "../storage.js";

export const ROUNDS_KEPT = 500;

/** @type {Shelf<{hash: string, beforeDeal: boolean, afterReset?: boolean}>} */
const seedHashes = new Shelf("seed-hash", 2 * ROUNDS_KEPT);
/** @type {Shelf<string>} */
const contributions = new Shelf("contribution", ROUNDS_KEPT);
/** @type {Shelf<string[]>} */
const dealtCards = new Shelf("dealt", ROUNDS_KEPT);
/** @type {Shelf<{low: string[], receipt: pb.Receipt}>} */
const submissions = new Shelf("submission", ROUNDS_KEPT);
/** @type {Shelf<pb.Receipt>} */
const showdowns = new Shelf("showdown", ROUNDS_KEPT);
/** @type {Shelf<string>} */
const epochs = new Shelf("epoch", ROUNDS_KEPT);

/** @param {string} tableId @param {number} round */
export const referenceOf = (tableId, round) => `${tableId}-${round}`;

/** @param {string} reference */
const mine = (reference) => `${myId()}/${reference}`;

/** @param {pb.WatchTableResponse} update */
export function witness({ view, events, hand, rounds, epoch: watchEpoch }) {
  if (!view) return;
  const current = referenceOf(view.tableId, view.round);
  const next = referenceOf(view.tableId, view.round + 1);
  const promised = { hash: view.nextSeedHash, beforeDeal: true };
  const epoch =
    watchEpoch ||
    (rounds.at(-1)?.receipt.epoch ?? events.find((e) => e.dealerReset)?.dealerReset?.epoch);
  const lostEpoch = epochs.get(view.tableId);
  if (epoch && epoch !== lostEpoch) {
    epochs.put(view.tableId, epoch);
    if (lostEpoch) {
      setAside(view.tableId, view.seedHash ? view.round : view.round + 1, lostEpoch);
      seedHashes.put(next, { ...promised, afterReset: true });
    }
  }
  // The log itself voids the old commitments. The check of that round says so.
  if (
    events.some((one) => one.dealerReset) &&
    !view.seedHash &&
    seedHashes.get(next)?.hash !== promised.hash
  ) {
    seedHashes.put(next, { ...promised, afterReset: true });
  }
  seedHashes.putOnce(next, promised);
  if (view.seedHash) seedHashes.putOnce(current, { hash: view.seedHash, beforeDeal: false });
  if (hand) dealtCards.putOnce(mine(current), hand.cards);
  for (const round of rounds) {
    if (round.hands.some((played) => played.playerId === myId())) {
      showdowns.putOnce(mine(round.reference), round.receipt);
    }
  }
}

/**
 * Sets aside the rounds that a restore lost, since their numbers are used again. Their receipts
 * stay for download.
 * @param {string} tableId
 * @param {number} firstRound
 * @param {string} lostEpoch
 */
function setAside(tableId, firstRound, lostEpoch) {
  /** @param {Shelf<any>} shelf @param {string} start @param {boolean} isKept */
  const clear = (shelf, start, isKept) => {
    for (const [key, item] of shelf.entries(start)) {
      if (!(Number(key.slice(start.length)) >= firstRound)) continue;
      shelf.remove(key);
      if (isKept) shelf.put(`${key}@${lostEpoch}`, item);
    }
  };
  clear(seedHashes, `${tableId}-`, false);
  for (const shelf of [contributions, dealtCards]) clear(shelf, mine(`${tableId}-`), false);
  for (const shelf of [submissions, showdowns]) clear(shelf, mine(`${tableId}-`), true);
}

/**
 * Keeps what the player submitted. A value revealed in one round goes into the next one's shuffle.
 * @param {{tableId: string, round: number, low: string[], entropy: string}} accepted
 * @param {pb.Receipt} receipt
 */
export function keepSubmission({ tableId, round, low, entropy }, receipt) {
  submissions.putOnce(mine(referenceOf(tableId, round)), { low, receipt });
  if (entropy) contributions.putOnce(mine(referenceOf(tableId, round + 1)), entropy);
}

/** @param {string} reference */
export function evidenceOf(reference) {
  const seedHash = seedHashes.get(reference);
  return {
    playerId: myId(),
    seedHash,
    entropy: seedHash?.afterReset ? undefined : contributions.get(mine(reference)),
    cards: dealtCards.get(mine(reference)),
    submission: submissions.get(mine(reference)),
    showdown: showdowns.get(mine(reference)),
  };
}

/** Lists the rounds for which this player has a receipt, oldest first. */
export function referencesKept() {
  const keys = [...submissions.entries(mine("")), ...showdowns.entries(mine(""))];
  return [...new Set(keys.map(([key]) => key.slice(mine("").length)))];
}
