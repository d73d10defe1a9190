/** The room: the quick ways to a game, and the tables. */

import { club } from "../club/club.js";
import { askForSeat } from "../cut/committing.js";
import { command } from "../net/calls.js";
import { Refusal } from "../net/refusal.js";
import { me } from "../net/session.js";
import { go, RULES, tableLink } from "../route.js";
import { addBot } from "../table/bots.js";
import { openInvitation } from "../table/invitation.js";
import { takeSeat } from "../table/seating.js";
import { t } from "../text/translate.js";
import { myTables } from "../turn/places.js";
import { tournaments } from "../turn/tournaments.js";
import { button } from "../ui/controls.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { attempt, isRunning, notify } from "../ui/notices.js";
import { openNewTable } from "./new_table.js";
import { sideLinks } from "./side_screens.js";
import { tableLists, tableTitle } from "./table_list.js";
import { fetchBalance, knownBalance, refillButton } from "./wallet.js";

/** @typedef {"bots" | "quick" | "friends"} Way */

const PRACTICE_BOTS = ["beginner", "house", "expert"];

/** @param {object} options */
async function sitAtNewTable(options) {
  // Found out only at the seat, this would leave an empty table behind.
  if (!(await fetchBalance()).wallet) throw new Refusal("NOT_ENOUGH_CHIPS", { wallet: "0" });
  const { table } = await command("LobbyService/CreateTable", options);
  await takeSeat(table.tableId);
  const arrived = new Promise((resolve) =>
    window.addEventListener("hashchange", resolve, { once: true }),
  );
  go(tableLink(table.tableId));
  await arrived;
  return table;
}

async function playAgainstBots() {
  const { tableId, rules } = await sitAtNewTable({ private: true });
  for (const strength of PRACTICE_BOTS.slice(0, rules.seats - 1)) await addBot(tableId, strength);
}

async function playWithFriends() {
  openInvitation((await sitAtNewTable({ private: true })).tableId);
}

async function quickSeat() {
  const { table, alreadySeated } = await askForSeat("LobbyService/QuickSeat");
  go(tableLink(table.tableId));
  if (alreadySeated) notify(t("room.sameSeat"));
}

/**
 * Asks first, if the way would take another seat and buy in again.
 * @param {Way} way
 * @param {() => Promise<void>} start
 */
function begin(way, start) {
  const seated = myTables()?.seated ?? [];
  const leadsBack =
    way === "quick" && seated.some((listing) => !listing.private && !listing.rules.tournament);
  if (!seated.length || leadsBack) return attempt("start", start);
  const goOn = () => {
    closeDialog();
    attempt("start", start);
  };
  const back = (/** @type {pb.Listing} */ listing) =>
    h(
      "a.button.primary",
      { href: tableLink(listing.tableId), key: listing.tableId },
      h("bdi", {}, `${t("room.return")}: ${tableTitle(listing)}`),
    );
  return openDialog(t(`room.${way}`), () => [
    h("p", {}, t("room.hasSeat")),
    h("div.menu", {}, seated.map(back), button(t("room.anotherSeat"), goOn)),
  ]);
}

/**
 * @param {import("../ui/icons.js").IconName} picture
 * @param {Way} way
 * @param {() => Promise<void>} start
 */
function wayToPlay(picture, way, start) {
  const label = [
    icon(picture),
    h("strong", {}, t(`room.${way}`)),
    h("span", {}, t(`room.${way}.detail`)),
  ];
  return button(label, () => begin(way, start), {
    class: "way",
    "aria-busy": isRunning("start"),
  });
}

export function roomView() {
  const balance = knownBalance();
  return h(
    "main.room",
    {},
    h("h1", {}, t("room.greeting", { name: me()?.name ?? "" })),
    refillButton(),
    balance?.total === 0 && !balance.canRefill && h("p.summary", {}, t("room.noChips")),
    h(
      "div.ways",
      {},
      wayToPlay("bot", "bots", playAgainstBots),
      wayToPlay("bolt", "quick", quickSeat),
      wayToPlay("friends", "friends", playWithFriends),
    ),
    sideLinks(),
    tournaments()?.entriesView(),
    tableLists(button([icon("plus"), t("newTable")], openNewTable)),
    club().houseRules && h("p", {}, h("a", { href: RULES }, t("club.houseRules"))),
  );
}
