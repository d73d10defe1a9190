/** The small box at the bottom left, where seat 1 sets the bet, and the link to its limits. */

import { payTableView } from "../room/rules.js";
import { t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { setBet } from "./dealing.js";

/** @import { TableState } from "./table_state.js" */

/**
 * What is being typed. With none, the box shows the bet that is in force.
 * @type {{box: HTMLInputElement} | null}
 */
let draft = null;

/** @param {TableState} table */
export function betBox(table) {
  const { bet, rules } = table.view;
  const onchange = async (/** @type {{target: HTMLInputElement}} */ { target }) => {
    if (target.readOnly) return;
    const sent = draft;
    const isWhole = Number.isSafeInteger(target.valueAsNumber);
    // The server refuses 0, and its answer names the limits.
    const isAccepted = await setBet(table, isWhole ? target.valueAsNumber : 0);
    if (!isAccepted && draft === sent) draft = null;
    redraw();
  };
  const after = (/** @type {HTMLInputElement} */ input) => {
    const isInForce = input.value === String(bet);
    if (isInForce || input.readOnly || draft?.box !== input) draft = null;
    if (!isInForce && !draft) input.value = String(bet);
  };
  const box = h("input", {
    type: "number",
    inputmode: "numeric",
    name: "bet",
    min: rules.minBet,
    max: rules.maxBet,
    readonly: table.mySeat?.number !== 1 || table.isSetting || table.isLocked,
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => (draft = { box: target }),
    onchange,
    onblur: () => (draft = null),
    after,
  });
  return h(
    "div.bet-box",
    {},
    h("label", {}, h("span", {}, t("bet")), box),
    button(t("bet.limits"), () => openLimits(rules), { class: "link" }),
  );
}

/** @param {pb.TableRules} rules */
function openLimits({ minBet, maxBet, payTable }) {
  openDialog(t("bet.limitsTitle"), () => [
    h("p", {}, h("strong", {}, t("bet.range", { min: minBet, max: maxBet }))),
    h("p", {}, t("bet.who")),
    h("p", {}, t("bet.cover")),
    payTableView(payTable),
  ]);
}
