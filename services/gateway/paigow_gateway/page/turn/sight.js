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
/** The bar's height in turn.css. */
const BAR_PIXELS = 44;

let isClockInSight = true;
let isTopTaken = false;

export const sight = () => ({ isClockInSight, isTopTaken });

/** @param {string} selector */
function boxesOf(selector) {
  const found = [...document.querySelectorAll(`.table-screen ${selector}`)];
  return found.map((one) => one.getBoundingClientRect()).filter((box) => box.height > 0);
}

/** @param {DOMRect} box */
const isOnScreen = ({ top, bottom }) => top > -1 && bottom < innerHeight + 1;

/** @param {number} from the top of a strip across the screen, as high as the bar */
const holdsControls = (from) =>
  boxesOf(CONTROLS).some(({ top, bottom }) => bottom > from + 1 && top < from + BAR_PIXELS - 1);

/**
 * Measures the page, and has it drawn again if the bar should come, go or move.
 * @param {Clock[]} clocks
 */
export function measureSight(clocks) {
  const own = clocks.find(({ table }) => table.isShown);
  const inSight = !own || NEEDED[own.kind].every((part) => boxesOf(part).some(isOnScreen));
  const taken = clocks.length > 0 && holdsControls(0) && !holdsControls(innerHeight - BAR_PIXELS);
  if (inSight === isClockInSight && taken === isTopTaken) return;
  [isClockInSight, isTopTaken] = [inSight, taken];
  redraw();
}
