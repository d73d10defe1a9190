/** The player's part in a shuffle that is not cut: a random value that the next Submit reveals. */

import { Shelf } from "../storage.js";
import { fromBase64, randomBytes, toBase64 } from "./bytes.js";
import { sha256 } from "./sha256.js";

const ENTROPY_BYTES = 32;

/**
 * Values by their commitments.
 * @type {Shelf<string>}
 */
const pouch = new Shelf("entropy", 200);

/** @param {string} value */
export const commitmentOf = (value) => toBase64(sha256(fromBase64(value)));

export function commitEntropy() {
  const value = toBase64(randomBytes(ENTROPY_BYTES));
  const commitment = commitmentOf(value);
  pouch.put(commitment, value);
  return commitment;
}

/**
 * Returns the committed value, which is empty if the commitment was made on another device.
 * @param {string} commitment
 */
export const revealEntropy = (commitment) => pouch.get(commitment) ?? "";
