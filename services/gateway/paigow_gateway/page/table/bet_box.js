/** The small box at the bottom left, where seat 1 sets the bet, and the link to its limits. */

import { payTableView } from "../room/rules.js";
import { t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { setBet } from "./dealing.js";

/** @import { TableState } from "./table_state.js" */

/** @param {TableState} table */
export function betBox(table) {
  const { bet, rules } = table.view;
  const onchange = async (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const isWhole = Number.isSafeInteger(target.valueAsNumber);
    // The server refuses 0, and its answer names the limits.
    if (!(await setBet(table, isWhole ? target.valueAsNumber : 0)))
      target.value = String(table.view.bet);
  };
  const box = h("input", {
    type: "number",
    inputmode: "numeric",
    name: "bet",
    min: rules.minBet,
    max: rules.maxBet,
    value: bet,
    readonly: table.mySeat?.number !== 1 || table.isSetting || table.isLocked,
    onchange,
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
