/**
 * What only a screen reader says. Each line is a new node, so the same words are spoken again. A
 * modal dialog makes the rest of the page inert, so it has a live region of its own.
 */

import { h, redraw } from "./dom.js";

/** A live region speaks only of what is added once it is on the page, and a dialog may be opening. */
const SETTLE_MS = 100;
const LINES_KEPT = 6;

/** @type {string[]} */
let unspoken = [];
/** @type {{key: number, text: string, dialog: Element | null}[]} */
let lines = [];
let spoken = 0;

const openDialog = () => document.querySelector("dialog[open]");

/** @param {string} text */
export function announce(text) {
  if (!unspoken.length) setTimeout(speak, SETTLE_MS);
  unspoken = [...unspoken, text].slice(-LINES_KEPT);
}

/** The lines hold a player's cards, which the tab's next player must not find. */
export function forgetAnnouncements() {
  [unspoken, lines] = [[], []];
}

function speak() {
  const fresh = unspoken.splice(0).map((text) => ({ key: ++spoken, text, dialog: openDialog() }));
  lines = [...lines, ...fresh].slice(-LINES_KEPT);
  redraw();
}

/** @param {"page" | "dialog"} where */
export function announcementView(where) {
  const here = lines.filter(({ dialog }) =>
    where === "page" ? !dialog : dialog && dialog === openDialog(),
  );
  return h(
    "div.spoken",
    { role: "status", "aria-atomic": false },
    here.map(({ key, text }) => h("p", { key }, text)),
  );
}
