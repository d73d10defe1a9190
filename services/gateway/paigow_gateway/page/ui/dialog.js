/** One modal dialog at a time. The browser's own element holds the focus and closes on Escape. */

import { t } from "../text/translate.js";
import { iconButton } from "./controls.js";
import { h, redraw } from "./dom.js";
import { Loading } from "./loading.js";
import { clearNotice, noticeView } from "./notices.js";
import { noteFocusMoved } from "./stray_presses.js";

/** @import { Child } from "./dom.js" */

/** @type {{key: number, title: string | (() => string), body: () => Child} | null} */
let current = null;
let opened = 0;
let isFocusDue = false;

/**
 * Call it at the player's own act, and never after a wait, when they may be typing in another.
 * Returns a function that closes this dialog, and not one that has replaced it.
 * @param {string | (() => string)} title
 * @param {() => Child} body
 */
export function openDialog(title, body) {
  closeDialog();
  clearNotice();
  current = { key: ++opened, title, body };
  return dialogCloser();
}

/**
 * Opens a dialog at once, and fills it when `load` has answered.
 * @template T
 * @param {string} title
 * @param {() => Promise<T>} load
 * @param {(loaded: T) => Child} body
 */
export function openLoadingDialog(title, load, body) {
  const loading = new Loading();
  /** @type {() => Child} */
  let view = () => loading.view();
  const closeThis = openDialog(title, () => view());
  const own = current;
  loading.run(async () => {
    const loaded = await load();
    view = () => body(loaded);
    isFocusDue ||= current === own;
  });
  return closeThis;
}

/** Returns a function that closes the dialog that is open now, if it still is by then. */
export function dialogCloser() {
  const own = current;
  return () => {
    if (own && current === own) closeDialog();
  };
}

export function closeDialog() {
  // Closing it before it is removed returns the focus to what opened it.
  document.querySelector("dialog")?.close();
  if (current) noteFocusMoved();
  current = null;
  redraw();
}

/** @param {HTMLDialogElement} dialog */
function show(dialog) {
  const before = document.activeElement;
  if (!dialog.open) dialog.showModal();
  // The browser looks for `autofocus` only as the dialog opens.
  if (isFocusDue) /** @type {HTMLElement | null} */ (dialog.querySelector("[autofocus]"))?.focus();
  isFocusDue = false;
  if (document.activeElement !== before) noteFocusMoved();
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
      after: show,
      oncancel: closeDialog,
      onmousedown: (/** @type {Event} */ press) => {
        if (press.target === press.currentTarget) closeDialog();
      },
    },
    h(
      "div.dialog-head",
      {},
      h("h2", { id: "dialog-title" }, typeof title === "string" ? title : title()),
      iconButton("close", t("close"), closeDialog),
    ),
    urgent,
    h("div.dialog-body", { tabindex: 0, role: "group", "aria-labelledby": "dialog-title" }, body()),
    noticeView(),
  );
}
