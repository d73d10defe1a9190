/** What only a screen reader says. */

import { h, redraw } from "./dom.js";

let announcement = "";

/** @param {string} text */
export function announce(text) {
  announcement = text;
  redraw();
}

export function announcementView() {
  return h("div.spoken", { role: "status" }, announcement);
}
