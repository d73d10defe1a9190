/**
 * Keeps a keyboard's place when a draw removes what had the focus. Views steer it by attributes:
 *
 * - `data-focus`: elements with the same value stand for one thing, and the focus follows it.
 * - `data-next`: where the keyboard is needed next.
 * - `data-commits`: it stakes chips, so only a focus that was lost inside `data-play` may land on
 *   it. Anywhere else, a second Enter would be a bet that nobody meant.
 */

import { noteFocusMoved } from "./stray_presses.js";

/**
 * @typedef {object} Place
 * @property {HTMLElement} element
 * @property {HTMLElement[]} ancestors nearest first, since a removed element forgets them
 */

/** @type {Place | null} */
let lost = null;
/**
 * The part of the page that holds a lost focus until there is somewhere better.
 * @type {HTMLElement | null}
 */
let shelter = null;

/** @param {Element} root @param {() => void} draw */
export function keepingFocus(root, draw) {
  const before = focusedPlace(root);
  draw();
  if (before && before.element !== document.activeElement) lost = before;
  if (!lost) return;
  const isAdrift = [document.body, shelter].some((held) => held === document.activeElement);
  if (!isAdrift || recover(root, lost)) lost = null;
}

/** @param {Element} root @returns {Place | null} */
function focusedPlace(root) {
  const element = /** @type {HTMLElement | null} */ (root.querySelector(":focus-visible"));
  if (!element) return null;
  const ancestors = [];
  for (let up = element.parentElement; up && up !== root; up = up.parentElement) ancestors.push(up);
  return { element, ancestors };
}

/**
 * Returns false while the focus has no lasting place.
 * @param {Element} root
 * @param {Place} place
 */
function recover(root, { element, ancestors }) {
  const standing = ancestors.filter((ancestor) => ancestor.isConnected);
  // An element that was only moved has lost the focus too.
  if (element.isConnected && focus(element)) return true;
  const wasPlaying = standing.some((ancestor) => "play" in ancestor.dataset);
  const next = root.querySelector(wasPlaying ? "[data-next]" : "[data-next]:not([data-commits])");
  if (focus(twinOf(element, standing), { preventScroll: false }) || focus(next)) {
    noteFocusMoved();
    return true;
  }
  // The next Tab then goes on from where the player was, and not from the top.
  if (!wasPlaying && document.activeElement !== shelter)
    [...standing, root.querySelector("main")].some(takeShelter);
  return false;
}

/**
 * Returns the nearest element that stands for the same thing.
 * @param {HTMLElement} element
 * @param {HTMLElement[]} ancestors
 */
function twinOf({ dataset }, ancestors) {
  if (!dataset.focus) return null;
  const twin = `[data-focus="${CSS.escape(dataset.focus)}"]`;
  return ancestors.map((ancestor) => ancestor.querySelector(twin)).find(Boolean);
}

/** @param {HTMLElement | null} part */
function takeShelter(part) {
  if (!part?.offsetHeight || part.matches("a, button")) return false;
  if (!part.hasAttribute("tabindex")) {
    part.tabIndex = -1;
    part.addEventListener("blur", () => part.removeAttribute("tabindex"), { once: true });
  }
  shelter = part;
  return focus(part);
}

/**
 * Returns whether it took the focus, which nothing disabled or behind a dialog does.
 * @param {Element | null | undefined} element
 */
function focus(element, options = { preventScroll: true }) {
  if (element instanceof HTMLElement) element.focus(options);
  return Boolean(element) && element === document.activeElement;
}
