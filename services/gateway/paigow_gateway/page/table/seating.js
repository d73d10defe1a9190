/** Sitting down, waiting, topping up and leaving. */

import { askForSeat } from "../cut/committing.js";
import { command } from "../net/calls.js";
import { nameOf } from "../net/names.js";
import { ignoring } from "../net/refusal.js";
import { fetchBalance, followBalance, knownBalance, refillButton } from "../room/wallet.js";
import { t } from "../text/translate.js";
import { button, field, form, submitButton } from "../ui/controls.js";
import { dialogCloser, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { canDismiss, dismissBot } from "./bots.js";
import { watchPlace } from "./visit.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { TableState } from "./table_state.js" */

/** @param {string} tableId @param {{seat?: number, buyIn?: number}} [wishes] */
export async function takeSeat(tableId, wishes) {
  await askForSeat("TableService/Sit", { tableId, ...wishes });
  // The player may have turned away before the table showed them in the seat.
  watchPlace(tableId);
}

/** @param {TableState} table @param {number} [seat] */
export function sit(table, seat) {
  attempt("sit", () => takeSeat(table.id, { seat }));
}

/**
 * @param {TableState} table
 * @param {"Stand" | "SitOut" | "JoinWaitingList" | "LeaveWaitingList"} action
 * @param {object} [fields]
 */
export function act(table, action, fields) {
  const close = dialogCloser();
  attempt(`${action} ${table.id}`, async () => {
    if (action === "SitOut") table.cut.playerActs();
    await command(`TableService/${action}`, { tableId: table.id, ...fields });
    if (action === "JoinWaitingList") watchPlace(table.id);
    close();
    followBalance();
  });
}

/**
 * @param {string} title
 * @param {number} suggested
 * @param {(chips: number) => Promise<unknown>} buy
 * @param {() => Child} [obstacle] shown in place of the form, while there is one
 */
function askForChips(title, suggested, buy, obstacle) {
  const send = async (/** @type {Record<string, string>} */ { chips }) => {
    await buy(Number(chips));
    close();
  };
  let [value, isTyped] = [suggested, false];
  fetchBalance().catch(ignoring());
  const close = openDialog(title, () => {
    const { wallet, stacks = 0, escrow = 0 } = knownBalance() ?? {};
    const atTables = stacks + escrow > 0 && ` ${t("chips.atTables", { chips: stacks + escrow })}`;
    if (!isTyped) value = Math.max(1, Math.min(wallet ?? suggested, suggested));
    return (
      obstacle?.() ||
      form(
        "chips",
        send,
        h("p", {}, wallet === undefined ? t("loading") : t("chips.inWallet", { wallet }), atTables),
        refillButton(),
        field(t("chips.amount"), {
          name: "chips",
          type: "number",
          inputmode: "numeric",
          min: 1,
          value,
          required: true,
          autofocus: true,
          oninput: () => (isTyped = true),
        }),
        submitButton(title),
      )
    );
  });
}

/** @param {TableState} table */
export function openBuyIn(table) {
  askForChips(t("sit"), table.view.defaultBuyIn, (buyIn) => takeSeat(table.id, { buyIn }));
}

/** @param {TableState} table */
export function openTopUp(table) {
  const short = table.view.defaultBuyIn - (table.mySeat?.stack ?? 0);
  const topUp = (/** @type {number} */ amount) =>
    command("TableService/TopUp", { tableId: table.id, amount });
  askForChips(t("topUp"), Math.max(short, table.view.rules.maxBet), topUp, () => seatGoing(table));
}

/**
 * Says why nothing more can be done with the seat, which may go while a dialog is open.
 * @param {TableState} table
 */
function seatGoing({ mySeat }) {
  if (mySeat && !mySeat.leaving) return null;
  return h("p", { role: "status" }, t(mySeat ? "prompt.leaving" : "seat.gone"));
}

/** @param {TableState} table */
export function openSeatMenu(table) {
  openDialog(t("yourSeat"), () => {
    const sittingOut = table.mySeat?.sittingOut;
    const bots = table.view.seats.filter(
      (seat) => !seat.leaving && canDismiss(table, seat.playerId),
    );
    return (
      seatGoing(table) ??
      h(
        "div.menu",
        {},
        button(t("topUp"), () => openTopUp(table)),
        button(t(sittingOut ? "sitIn" : "sitOut"), () =>
          act(table, "SitOut", { sittingOut: !sittingOut }),
        ),
        bots.map(({ playerId }) =>
          button(t("bots.dismiss", { name: nameOf(playerId) }), () => dismissBot(table, playerId), {
            key: playerId,
          }),
        ),
        button(t("stand"), () => act(table, "Stand")),
        table.arrangement?.isOpen && h("p.faint", {}, t("stand.inRound")),
      )
    );
  });
}
