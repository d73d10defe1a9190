/** Drops a click or a key that was meant for something else than what has just taken its place. */

/** Longer than a double press or a reaction, and shorter than reading a result. */
const SETTLE_MS = 800;

/** @type {{x: number, y: number, thing: Element | null} | null} */
let lastClick = null;
let isStrayClick = false;
/** @type {{element: Element | null, atMs: number} | null} */
let landing = null;

/** Call it when the page, and not the player, has moved the focus. */
export function noteFocusMoved() {
  landing = { element: document.activeElement, atMs: Date.now() };
}

/** @param {number} x @param {number} y */
function thingAt(x, y) {
  const hit = document.elementFromPoint(x, y);
  return hit?.closest("a, button, label, li") ?? hit;
}

/** @param {Event} press */
function drop(press) {
  press.preventDefault();
  press.stopPropagation();
}

/**
 * It looks where the first click fell, since a phone counts quick taps on two neighbouring cards as
 * a double-click too.
 * @param {MouseEvent} click
 */
function judgeClick({ detail, clientX: x, clientY: y }) {
  isStrayClick = detail > 1 && !!lastClick && thingAt(lastClick.x, lastClick.y) !== lastClick.thing;
  if (!isStrayClick) lastClick = { x, y, thing: thingAt(x, y) };
}

/** @param {MouseEvent} click */
function dropStrayClick(click) {
  if (isStrayClick && click.detail > 1) drop(click);
}

/** @param {KeyboardEvent} press */
function dropStrayKey(press) {
  if (!["Enter", " "].includes(press.key) || press.target !== landing?.element) return;
  if (press.repeat || Math.abs(Date.now() - landing.atMs) < SETTLE_MS) drop(press);
  else landing = null;
}

document.addEventListener("mousedown", judgeClick, true);
for (const kind of /** @type {const} */ (["mousedown", "click", "dblclick"]))
  document.addEventListener(kind, dropStrayClick, true);
document.addEventListener("keydown", dropStrayKey, true);
// Whoever types into a box has seen it.
document.addEventListener("input", () => (landing = null), true);
