/** What the player can see of the table on the screen, measured after each draw and each scroll. */

import { redraw } from "../ui/dom.js";

/** @import { Clock } from "./clocks.js" */

/** What shows each kind of clock, and what the player needs in order to stop it. */
const NEEDED = {
  hand: ["[role=timer]", ".dock .slots"],
  offer: [".dock .prompt", ".dock .actions"],
  idle: [".dock .prompt", ".dock .actions"],
};
const CONTROLS = ".stage :is(a, button:enabled, input, [role=timer])";
/** The bar is as high as the header, and at most this. */
const BAR_PIXELS = 44;

/** `margin` is the part of the window that a phone's keyboard or a pinch hides, as CSS. */
let measured = { isClockInSight: true, isTopTaken: false, margin: "0" };

export const sight = () => measured;

/** @param {string} selector */
function boxesOf(selector) {
  const found = [...document.querySelectorAll(`.table-screen ${selector}`)];
  return found.map((one) => one.getBoundingClientRect()).filter((box) => box.height > 0);
}

/** Returns the part of the window that can be seen, from the same corner as `boxesOf`. */
function seenBox() {
  const { offsetLeft, offsetTop, width, height } = /** @type {VisualViewport} */ (visualViewport);
  return new DOMRect(offsetLeft, offsetTop, width, height);
}

/** @param {number} from the top of a strip across the screen @param {number} to its bottom */
const holdsControls = (from, to) =>
  boxesOf(CONTROLS).some(({ top, bottom }) => bottom > from + 1 && top < to - 1);

/**
 * Measures the page, and has it drawn again if the bar should come, go or move.
 * @param {Clock[]} clocks
 */
export function measureSight(clocks) {
  if (!clocks.length) return;
  const { top, right, bottom, left } = seenBox();
  const isSeen = (/** @type {DOMRect} */ box) =>
    box.top > top - 1 && box.bottom < bottom + 1 && box.left > left - 1 && box.right < right + 1;
  const own = clocks.find(({ table }) => table.isShown);
  const hidden = [top, document.body.clientWidth - right, innerHeight - bottom, left];
  const bar = Math.min(BAR_PIXELS, document.querySelector(".top-bar")?.clientHeight ?? Infinity);
  const now = {
    isClockInSight: !own || NEEDED[own.kind].every((part) => boxesOf(part).some(isSeen)),
    isTopTaken: holdsControls(top, top + bar) && !holdsControls(bottom - bar, bottom),
    margin: hidden.map((pixels) => `${Math.max(0, Math.round(pixels))}px`).join(" "),
  };
  if (JSON.stringify(now) === JSON.stringify(measured)) return;
  measured = now;
  redraw();
}
