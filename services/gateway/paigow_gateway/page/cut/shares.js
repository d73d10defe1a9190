/**
 * The player's shares of the cut. They are kept apart from the values that Submit reveals, or a
 * server could ask for one there, before the lock.
 */

import { fromBase64, randomBytes, toBase64 } from "../fairness/bytes.js";
import { sha256 } from "../fairness/sha256.js";
import { myId } from "../net/session.js";
import { Shelf } from "../storage.js";

const SHARE_BYTES = 32;
const LABEL = new TextEncoder().encode("paigow cut v1\0");

/**
 * By player and commitment. `spentBy` names the one lock that a share may answer.
 * @type {Shelf<{value: string, spentBy?: string}>}
 */
const shares = new Shelf("cut-share", 500);

/** @param {string} value */
export const cutCommitmentOf = (value) => toBase64(sha256([...LABEL, ...fromBase64(value)]));

/** Draws a share and keeps it. Returns its commitment. */
export function commitShare() {
  const value = toBase64(randomBytes(SHARE_BYTES));
  const commitment = cutCommitmentOf(value);
  shares.put(`${myId()}/${commitment}`, { value });
  return commitment;
}

/** @param {string} commitment */
export const ownShare = (commitment, playerId = myId()) => shares.get(`${playerId}/${commitment}`);

/** @param {string} value @param {string} spentBy */
export function spendShare(value, spentBy) {
  shares.put(`${myId()}/${cutCommitmentOf(value)}`, { value, spentBy });
}
