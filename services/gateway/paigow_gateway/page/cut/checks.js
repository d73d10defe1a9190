/** Holds a showdown to the lock that this browser kept. Both are read from their signed bytes. */

import { commitmentOf } from "../fairness/entropy.js";
import { same } from "../fairness/round_checks.js";
import { signedLock, signedShowdown } from "../fairness/signed_events.js";
import { cutCommitmentOf } from "./shares.js";

/** @import { SignedLock } from "../fairness/signed_events.js" */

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
