/** Buttons, forms and tables, made one way everywhere. */

import { signed } from "../text/translate.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { attempt, press } from "./notices.js";

/** @import { Child, Props } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/** @param {Child} label @param {() => unknown} onclick @param {Props} [props] */
export function button(label, onclick, props = {}) {
  const handle = (/** @type {{currentTarget: Element}} */ click) =>
    press(click.currentTarget, onclick);
  return h("button", { type: "button", onclick: handle, ...props }, label);
}

/**
 * Makes a button with an icon, whose label shows only where there is room.
 * @param {IconName} which
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} [props]
 */
export function toolButton(which, label, onclick, props = {}) {
  return button([icon(which), h("span.wide-only", {}, label)], onclick, {
    class: "tool",
    ...props,
  });
}

/**
 * @param {IconName} which
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} [props]
 */
export function iconButton(which, label, onclick, props = {}) {
  return button(icon(which), onclick, {
    class: "tool",
    "aria-label": label,
    title: label,
    ...props,
  });
}

/**
 * @param {string} what names the form
 * @param {(values: Record<string, string>, element: HTMLFormElement) => Promise<unknown>} send
 * @param {Child[]} children
 */
export function form(what, send, ...children) {
  const onsubmit = (/** @type {SubmitEvent} */ submission) => {
    submission.preventDefault();
    const element = /** @type {HTMLFormElement} */ (submission.currentTarget);
    const values = /** @type {Record<string, string>} */ (
      Object.fromEntries(new FormData(element))
    );
    press(element.querySelector("[type=submit]"), () => attempt(what, () => send(values, element)));
  };
  return h(`form.${what}`, { onsubmit }, children);
}

/** @param {string} label @param {Props} props */
export function field(label, props) {
  return h("label.field", { key: props.name }, h("span", {}, label), h("input", props));
}

/**
 * @param {string} label
 * @param {string} key
 * @param {[string | number, string][]} options
 * @param {string | number} [chosen]
 */
export function choice(label, key, options, chosen) {
  const items = options.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return h("label.field", { key }, h("span", {}, label), h("select", { name: key }, items));
}

/** @param {string} label @param {string} key */
export function checkbox(label, key) {
  return h("label.checkbox", { key }, h("input", { type: "checkbox", name: key }), label);
}

/** @param {string} label */
export function submitButton(label) {
  return h("button.primary", { type: "submit" }, label);
}

/**
 * Makes a table in which the first cell of each row is its heading.
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @param {(string | number)[]} [keys] of the rows, so that the focus stays on one as others arrive
 */
export function grid(headings, rows, keys = []) {
  const row = (/** @type {Child[]} */ [first, ...rest], /** @type {number} */ at) =>
    h(
      "tr",
      { key: keys[at] },
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    );
  return h(
    "table.grid",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h("tbody", {}, rows.map(row)),
  );
}

/**
 * Shows chips won or lost.
 * @param {number} chips
 */
export function gain(chips) {
  return h("span.gain", { class: chips > 0 ? "won" : chips < 0 ? "lost" : "even" }, signed(chips));
}
