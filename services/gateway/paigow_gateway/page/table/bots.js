/**
 * Bots that the gateway plays. It gives a sealed ticket for each, which this browser hands back
 * after a reconnection, so that a gateway that has restarted can carry them on.
 */

import { call, callOnce } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { Shelf } from "../storage.js";
import { t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { dialogCloser, openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";

/** @import { TableState } from "./table_state.js" */

const STRENGTHS = /** @type {const} */ (["beginner", "house", "expert"]);

/**
 * By table and bot.
 * @type {Shelf<string>}
 */
const tickets = new Shelf("bot", 100);
/** @type {WeakMap<TableState, string>} */
const lastTended = new WeakMap();

/** @param {string} tableId @param {{tickets: Record<string, string>}} answer */
function keepTickets(tableId, answer) {
  for (const [playerId, ticket] of Object.entries(answer.tickets))
    tickets.put(`${tableId}/${playerId}`, ticket);
  redraw();
}

/** @param {string} tableId @param {string} strength */
export async function addBot(tableId, strength) {
  keepTickets(tableId, await callOnce("Gateway/AddBot", { tableId, strength }));
}

/** @param {TableState} table @param {boolean} hasReconnected */
export function tendBots(table, hasReconnected) {
  const bots = table.view.seats
    .filter((seat) => seat.bot && !seat.arriving)
    .map((seat) => `${table.id}/${seat.playerId}`);
  // The round is part of it, so that a call that failed or came too early is made up for.
  const situation = table.mySeat && bots.length ? `${table.view.round} ${bots}` : "";
  if (situation && (hasReconnected || situation !== lastTended.get(table))) {
    const held = bots.flatMap((key) => tickets.get(key) ?? []);
    call("Gateway/TendBots", { tableId: table.id, tickets: held }).then(
      (answer) => keepTickets(table.id, answer),
      ignoring(),
    );
  }
  lastTended.set(table, situation);
}

/** @param {TableState} table @param {string} playerId */
export const canDismiss = (table, playerId) => tickets.get(`${table.id}/${playerId}`) !== undefined;

/** @param {TableState} table @param {string} playerId */
export function dismissBot(table, playerId) {
  attempt(`dismiss ${playerId}`, () =>
    call("Gateway/DismissBot", { tableId: table.id, playerId }).then(dialogCloser()),
  );
}

/** @param {TableState} table */
export function openAddBot(table) {
  const option = (/** @type {typeof STRENGTHS[number]} */ strength, /** @type {number} */ at) =>
    button(
      [
        h("span.stars", { "aria-hidden": true }, "★".repeat(at + 1)),
        h("strong", {}, t(`bots.${strength}`)),
        h("span", {}, t(`bots.${strength}.detail`)),
      ],
      () => attempt("add a bot", () => addBot(table.id, strength).then(dialogCloser())),
      { class: "way" },
    );
  openDialog(t("bots.add"), () => [
    h("div.menu", {}, STRENGTHS.map(option)),
    h("p.faint", {}, t("bots.about")),
  ]);
}
