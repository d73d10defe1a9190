/** Checks a lock, and holds a showdown to it. Both are read from their signed bytes. */

import { commitmentOf } from "../fairness/entropy.js";
import { same } from "../fairness/round_checks.js";
import { SHUFFLE_VERSION } from "../fairness/shuffle.js";
import { signedLock, signedShowdown } from "../fairness/signed_events.js";
import { RULES_VERSION } from "../rules/payout.js";
import { cutCommitmentOf } from "./shares.js";

/** @import { SignedLock } from "../fairness/signed_events.js" */

/**
 * Whether the players are distinct, and the cutters are some of them, in order. Any other cutter
 * would be a share that the server could put in or leave out, to choose among decks.
 * @param {SignedLock} lock
 */
export function hasFairCutters(lock) {
  const [players, cutters] = [lock.players, lock.cutters].map((all) => all.map((p) => p.playerId));
  const inOrder = players.filter((player) => cutters.includes(player));
  return new Set(players).size === players.length && same(cutters, inOrder);
}

/** @param {SignedLock["terms"]} terms */
export const isCheckable = ({ shuffleVersion, rulesVersion }) =>
  shuffleVersion === SHUFFLE_VERSION && rulesVersion === RULES_VERSION;

/** @param {pb.Receipt} showdownReceipt @param {pb.Receipt} lockReceipt */
export function keepsToLock(showdownReceipt, lockReceipt) {
  const [showdown, lock] = [signedShowdown(showdownReceipt), signedLock(lockReceipt)];
  if (!showdown || !lock) return false;
  const players = showdown.hands.map(({ playerId, seat }) => ({ playerId, seat }));
  const before = showdown.entropy.slice(0, lock.entropy.length);
  return (
    same(
      [showdown.tableId, showdown.round, showdown.terms, players, commitmentOf(showdown.seed)],
      [lock.tableId, lock.round, lock.terms, lock.players, lock.seedHash],
    ) &&
    same(before, lock.entropy) &&
    areSharesOf(showdown.entropy.slice(before.length), lock)
  );
}

/**
 * Whether each is the share of a different cutter, in the lock's order. Some may be missing.
 * @param {pb.Entropy[]} shares
 * @param {SignedLock} lock
 */
function areSharesOf(shares, { cutters }) {
  let next = 0;
  return shares.every(({ playerId, value }) => {
    const commitment = cutCommitmentOf(value);
    const found = cutters.findIndex(
      (cutter, at) =>
        at >= next && cutter.playerId === playerId && cutter.commitment === commitment,
    );
    next = found + 1;
    return found >= 0;
  });
}
