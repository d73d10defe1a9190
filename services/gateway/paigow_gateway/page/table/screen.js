/** The table's screen: its bar, the felt, the player's own cards, and the panel beside them. */

import { openNewTable } from "../room/new_table.js";
import { tableTags, tableTitle } from "../room/table_list.js";
import { ROOM, route } from "../route.js";
import { refusalText, t } from "../text/translate.js";
import { button, toolButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { screenOnDemand } from "../ui/on_demand.js";
import { openAddBot } from "./bots.js";
import { chatView } from "./chat.js";
import { dockView } from "./dock.js";
import { feltView } from "./felt.js";
import { openInvitation } from "./invitation.js";
import { openPastRounds } from "./past_rounds.js";
import { openSeatMenu } from "./seating.js";
import { showdownView } from "./showdown.js";
import { currentTable, visitFailure } from "./visit.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { TableState } from "./table_state.js" */

export function tableScreen() {
  const [table, failure] = [currentTable(), visitFailure()];
  if (route().place === "table" && failure) return deadEnd(refusalText(failure));
  if (table?.id !== route().code.toUpperCase())
    return h("main.dead-end", {}, h("h1", {}, t("loading")));
  if (table.view.rules.tournament)
    return screenOnDemand("tournaments", (parts) => parts.tableScreen(table));
  return tableFrame(table, tableBar(table), [feltView(table), dockView(table)]);
}

/** @param {TableState} table @param {Child} bar @param {Child} play */
export function tableFrame(table, bar, play) {
  return h(
    "main.table-screen",
    { key: table.id },
    h("div.stage", {}, bar, h("div.play", { "data-play": true }, play)),
    h("div.panel", {}, lastRoundView(table), chatView(table)),
  );
}

/** @param {string} why */
function deadEnd(why) {
  return h(
    "main.dead-end",
    {},
    h("h1", {}, why),
    h(
      "div.buttons",
      {},
      h("a.button.primary", { href: ROOM }, t("otherTables")),
      button(t("newTable"), openNewTable),
    ),
  );
}

/** @param {TableState} table */
function tableBar(table) {
  const { mySeat, view } = table;
  return h(
    "div.table-bar",
    {},
    h(
      "a.tool",
      { href: ROOM, "aria-label": t("otherTables"), title: t("otherTables") },
      icon("back"),
    ),
    h("h1", {}, h("bdi", {}, tableTitle({ tableId: table.id, title: table.title }))),
    tableTags(view.rules, view.private, view.waiting.length),
    h(
      "div.table-tools",
      {},
      mySeat &&
        table.hasFreeSeat &&
        toolButton("bot", t("bots.add"), () => openAddBot(table), { key: "bot" }),
      toolButton("friends", t("invite"), () => openInvitation(table.id), { key: "invite" }),
      toolButton("clock", t("pastRounds"), () => openPastRounds(table.id), { key: "past" }),
      mySeat && toolButton("more", t("yourSeat"), () => openSeatMenu(table), { key: "seat" }),
    ),
  );
}

/** @param {TableState} table */
function lastRoundView({ lastRound, shownRound, review }) {
  const heading = t(shownRound || !lastRound ? "showdown" : "lastRound");
  return h(
    "section.last-round",
    { key: lastRound?.reference, "aria-label": heading, tabindex: 0 },
    h("h2", {}, heading),
    lastRound ? showdownView(lastRound, review) : h("p.faint", {}, t("showdown.none")),
  );
}
