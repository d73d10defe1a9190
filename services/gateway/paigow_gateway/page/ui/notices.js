/** Brief messages, shown for a few seconds. */

import { ABANDONED, Refusal } from "../net/refusal.js";
import { refusalText } from "../text/translate.js";
import { h, redraw } from "./dom.js";

const SHOWN_MS = 6000;
/** @type {{text: string, isError: boolean} | null} */
let notice = null;
let timer = 0;
/** @type {Set<string>} */
const running = new Set();
/** @type {Element | null} */
let pressed = null;

/** @param {string} text */
export function notify(text, isError = false) {
  notice = { text, isError };
  clearTimeout(timer);
  timer = setTimeout(clearNotice, SHOWN_MS);
  redraw();
}

export function clearNotice() {
  notice = null;
  redraw();
}

/**
 * Runs a control's handler. The control shows as busy for as long as an attempt that it starts.
 * @param {Element | null} control
 * @param {() => unknown} handler
 */
export function press(control, handler) {
  pressed = control;
  try {
    handler();
  } finally {
    pressed = null;
  }
}

/**
 * Does what the player asked, and tells them if it is refused. A second click on the same thing
 * does nothing while the first is under way.
 * @param {string} what
 * @param {() => Promise<unknown>} work
 */
export async function attempt(what, work) {
  if (running.has(what)) return;
  running.add(what);
  const control = pressed;
  control?.setAttribute("aria-busy", "true");
  if (notice?.isError) clearNotice();
  try {
    await work();
  } catch (error) {
    tellRefusal(error);
  } finally {
    running.delete(what);
    control?.removeAttribute("aria-busy");
    redraw();
  }
}

/** @param {unknown} error */
export function tellRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
  if (error.reason !== ABANDONED) notify(refusalText(error), true);
}

/** @param {string} what */
export const isRunning = (what) => running.has(what);

/** Keeps a notice below the header, and below whichever bars are under that. */
function placeNotice() {
  if (!notice) return;
  const top = document.querySelector("main")?.getBoundingClientRect().top ?? 0;
  /** @type {HTMLElement | null} */
  const place = document.querySelector(".notices");
  place?.style.setProperty("--bars-end", `${top}px`);
}

window.addEventListener("scroll", placeNotice);
window.addEventListener("resize", placeNotice);

export function noticeView() {
  const kind = notice?.isError ? "error" : "";
  return h(
    "div.notices",
    { role: "alert", after: placeNotice },
    notice && h("p.notice", { class: kind }, notice.text),
  );
}
