/** The server's time, so that a countdown is right on a device whose own clock is not. */

import { redraw } from "../ui/dom.js";

let aheadMs = 0;
let tick = 0;
/** When the next draw is due, by `performance.now()`. */
let tickAt = Infinity;

/** @param {number} serverMs */
export function setClock(serverMs) {
  aheadMs = serverMs - Date.now();
}

/** @param {number} momentMs */
export const msUntil = (momentMs) => Math.max(0, momentMs - Date.now() - aheadMs);

/**
 * Returns the seconds left, and has the view drawn again when the number changes.
 * @param {number} momentMs
 */
export function secondsUntil(momentMs) {
  const left = msUntil(momentMs);
  if (left > 0) redrawWithin((left % 1000) + 10);
  return Math.ceil(left / 1000);
}

/**
 * Keeps the earliest wish, since each countdown asks again at every draw.
 * @param {number} delayMs
 */
function redrawWithin(delayMs) {
  if (performance.now() + delayMs >= tickAt) return;
  clearTimeout(tick);
  tickAt = performance.now() + delayMs;
  tick = setTimeout(() => {
    tickAt = Infinity;
    redraw();
  }, delayMs);
}
