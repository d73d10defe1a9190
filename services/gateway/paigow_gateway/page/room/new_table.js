/** The form that opens a table. */

import { command } from "../net/calls.js";
import { go, tableLink } from "../route.js";
import { t } from "../text/translate.js";
import { refreshMyTables } from "../turn/places.js";
import { checkbox, choice, field, form, submitButton } from "../ui/controls.js";
import { openLoadingDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { gameOptions, payTableName, stakesText } from "./options.js";

const SEATS = [2, 3, 4, 5, 6, 7];
const TIME_LIMITS_MS = [20_000, 30_000, 60_000, 120_000, 300_000];

/** @param {Record<string, string>} values @param {HTMLFormElement} element */
async function create(values, element) {
  const ticked = {
    private: "private" in values,
    hints: "hints" in values,
    noWaits: "noWaits" in values,
  };
  const { table } = await command("LobbyService/CreateTable", { ...values, ...ticked });
  // A player who gave up waiting may be typing elsewhere. They find the table in the room's lists.
  if (element.isConnected) go(tableLink(table.tableId));
  else await refreshMyTables();
}

export function openNewTable() {
  openLoadingDialog(t("newTable"), gameOptions, newTableForm);
}

/** @param {pb.GetGameOptionsResponse} options */
function newTableForm({ stakes, payTables, defaultSeats, defaultTimeLimitMs }) {
  const limits = [...new Set([...TIME_LIMITS_MS, defaultTimeLimitMs])].sort((a, b) => a - b);
  return form(
    "new-table",
    create,
    field(t("newTable.title"), { name: "title", autocomplete: "off" }),
    h(
      "div.two-columns",
      {},
      choice(
        t("newTable.stakes"),
        "stake",
        stakes.map((stake) => [stake.name, stakesText(stake)]),
      ),
      choice(
        t("payTable"),
        "payTable",
        payTables.map((one) => [one.name, payTableName(one)]),
      ),
      choice(
        t("newTable.seats"),
        "seats",
        SEATS.map((count) => [count, String(count)]),
        defaultSeats,
      ),
      choice(
        t("newTable.timeLimit"),
        "timeLimitMs",
        limits.map((ms) => [ms, t("seconds", { count: ms / 1000 })]),
        defaultTimeLimitMs,
      ),
    ),
    checkbox(t("newTable.private"), "private"),
    checkbox(t("newTable.hints"), "hints"),
    checkbox(t("newTable.noWaits"), "noWaits"),
    submitButton(t("newTable.open")),
  );
}
