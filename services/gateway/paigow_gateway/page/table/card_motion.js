/** Cards in motion: dragged by mouse or finger, and sliding to their new places. */

import { redraw } from "../ui/dom.js";

/** A press that moves less than this is a click. */
const DRAG_PIXELS = 10;
const SLIDE_MS = 160;

let wasDragged = false;

export const cardSlots = () => [
  .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("button.slot")),
];

/**
 * Whether this click only ends a drag, and so must select nothing. The keyboard's clicks have no
 * `detail`.
 * @param {MouseEvent} click
 */
export const isEndOfDrag = (click) => wasDragged && click.detail > 0;

/** @param {TouchEvent} touch */
function cancelWhileDragging(touch) {
  if (wasDragged && touch.cancelable) touch.preventDefault();
}

/**
 * Despite `touch-action: none`, Chromium turns a flick into an unseen fling, and spends the next
 * tap on stopping it. Not `ontouchmove`, which laptops with touch screens lack.
 * @param {HTMLElement} slot
 */
export function preventFlings(slot) {
  slot.addEventListener("touchmove", cancelWhileDragging, { passive: false });
}

/** @param {PointerEvent} press @param {(position: number) => void} drop */
export function dragCard(press, drop) {
  if (!press.isPrimary || press.button !== 0) return;
  const slot = /** @type {HTMLElement} */ (press.currentTarget);
  const face = /** @type {SVGElement} */ (slot.firstElementChild);
  const listening = new AbortController();
  wasDragged = false;

  /** @param {PointerEvent} pointer */
  const follow = ({ clientX, clientY }) => {
    const [x, y] = [clientX - press.clientX, clientY - press.clientY];
    wasDragged ||= Math.hypot(x, y) > DRAG_PIXELS;
    if (!wasDragged) return;
    slot.dataset.dragged = "";
    face.style.translate = `${x}px ${y}px`;
  };
  /** @param {PointerEvent} pointer */
  const release = ({ type, clientX, clientY }) => {
    listening.abort();
    delete slot.dataset.dragged;
    face.style.translate = "";
    const beneath = document.elementsFromPoint(clientX, clientY);
    const target = cardSlots().findIndex((other) => beneath.includes(other));
    // A shaky click that ends on its own card is still a click.
    if (cardSlots()[target] === slot) wasDragged = false;
    if (wasDragged && type === "pointerup" && target >= 0) drop(target);
    redraw();
  };
  slot.setPointerCapture(press.pointerId);
  slot.addEventListener("pointermove", follow, listening);
  slot.addEventListener("pointerup", release, listening);
  slot.addEventListener("pointercancel", release, listening);
}

/**
 * Slides each card to its place, from where it lay before.
 * @param {string[]} before
 * @param {string[]} after
 */
export function slideCards(before, after) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const slots = cardSlots();
  const lefts = slots.map((slot) => slot.getBoundingClientRect().left);
  slots.forEach((slot, at) => {
    const distance = lefts[before.indexOf(after[at])] - lefts[at];
    const path = { transform: [`translateX(${distance}px)`, "none"] };
    if (distance) slot.firstElementChild?.animate(path, { duration: SLIDE_MS, easing: "ease-out" });
  });
}
