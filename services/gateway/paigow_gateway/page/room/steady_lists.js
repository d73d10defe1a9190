/** Keeps the room's lists from moving under a pointer that is aimed at one of their rows. */

import { redraw } from "../ui/dom.js";

/** @import { Row } from "./live_list.js" */

/** Longer than any system's double-click. */
const HOLD_MS = 1500;

let isHeld = false;
let timer = 0;

/** @param {Event} happening */
function holdIfAimed({ target }) {
  if (!(target instanceof Element) || !target.closest(".listing")) return;
  isHeld = true;
  clearTimeout(timer);
  timer = setTimeout(release, HOLD_MS);
}

function release() {
  isHeld = false;
  redraw();
}

document.addEventListener("pointermove", holdIfAimed);
document.addEventListener("pointerdown", holdIfAimed);
window.addEventListener("hashchange", release);

/**
 * Returns a function that passes a list of tables through. While the lists are held, it gives the
 * rows that it gave last, in their order, each as fresh as it can be had.
 */
export function steadyList() {
  /** @type {Row[]} */
  let shown = [];
  return (/** @type {Row[]} */ fresh) => {
    const update = (/** @type {Row} */ old) =>
      fresh.find(({ tableId }) => tableId === old.tableId) ?? old;
    return (shown = isHeld ? shown.map(update) : fresh);
  };
}
