/** One modal dialog at a time. The browser's own element holds the focus and closes on Escape. */

import { t } from "../text/translate.js";
import { iconButton } from "./controls.js";
import { h, redraw } from "./dom.js";
import { clearNotice, noticeView } from "./notices.js";

/** @import { Child } from "./dom.js" */

/** @type {{key: number, title: string, body: () => Child} | null} */
let current = null;
let opened = 0;

/** @param {string} title @param {() => Child} body */
export function openDialog(title, body) {
  closeDialog();
  clearNotice();
  current = { key: ++opened, title, body };
}

export function closeDialog() {
  // Closing it before it is removed returns the focus to what opened it.
  document.querySelector("dialog")?.close();
  current = null;
  redraw();
}

/**
 * Shows the open dialog. It covers the page, so notices move into it.
 * @param {Child} urgent what must stay in sight and in reach meanwhile
 */
export function dialogView(urgent) {
  if (!current) return noticeView();
  const { key, title, body } = current;
  return h(
    "dialog",
    {
      key,
      "aria-labelledby": "dialog-title",
      after: (/** @type {HTMLDialogElement} */ dialog) => dialog.open || dialog.showModal(),
      oncancel: closeDialog,
      onpointerdown: (/** @type {Event} */ press) => {
        if (press.target === press.currentTarget) closeDialog();
      },
    },
    h(
      "div.dialog-head",
      {},
      h("h2", { id: "dialog-title" }, title),
      iconButton("close", t("close"), closeDialog),
    ),
    urgent,
    h("div.dialog-body", { tabindex: 0, role: "group", "aria-labelledby": "dialog-title" }, body()),
    noticeView(),
  );
}
