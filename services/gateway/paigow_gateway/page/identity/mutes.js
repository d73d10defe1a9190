/** Muting someone hides their chat in this browser alone. */

import { recall, remember } from "../storage.js";

const MUTED_KEPT = 200;

/** @type {string[]} */
let muted = recall("muted") ?? [];

/** @param {string} playerId */
export const isMuted = (playerId) => muted.includes(playerId);

/** @param {string} playerId */
export function toggleMute(playerId) {
  muted = isMuted(playerId)
    ? muted.filter((id) => id !== playerId)
    : [...muted, playerId].slice(-MUTED_KEPT);
  remember("muted", muted);
}
