/** The open tables, private ones too, and one table as it stands. Neither shows cards or chat. */

import { amount } from "../../text/translate.js";
import { h } from "../../ui/dom.js";
import { Fetched, Paged } from "../net/fetched.js";
import { call, keepsOrder } from "../net/session.js";
import { actButton } from "../parts/asking.js";
import { nameOf, playerLink } from "../parts/players.js";
import { roundButton } from "../parts/rounds.js";
import { say, sayOr } from "../text/words.js";

const LIVE_MS = 3000;

export const fetchTables = (playerId = "") =>
  new Paged(async (pageToken) => {
    const page = await call("LobbyAdminService/SearchTables", {
      playerId,
      pageToken,
      pageSize: 50,
    });
    return [page.tables, page.nextPageToken];
  });

/** @returns {import("../main.js").Screen} */
export function tablesScreen() {
  const tables = fetchTables();
  return {
    everyMs: LIVE_MS,
    reload: () => tables.reload(),
    view: () => [h("h1", {}, say("tables")), tables.list(listingView, say("tables.none"))],
  };
}

/** @param {pb.Listing} listing */
export function listingView({ tableId, title, rules, seated, bet, private: isPrivate }) {
  return h(
    "li.item",
    { key: tableId },
    h(
      "p.row",
      {},
      h("a", { href: `#/table/${tableId}` }, tableId),
      h("bdi", {}, title),
      isPrivate && h("span.tag", {}, say("tables.private")),
    ),
    h(
      "p.faint",
      {},
      say("tables.seated", { seated, seats: rules.seats }),
      " · ",
      say("bet", { bet }),
    ),
  );
}

/** @param {string} tableId @returns {import("../main.js").Screen} */
export function tableScreen(tableId) {
  const table = new Fetched(() => call("TableAdminService/InspectTable", { tableId }));
  return {
    everyMs: LIVE_MS,
    reload: () => table.reload(),
    view: () => [h("h1", {}, say("table", { id: tableId })), table.view(tableView)],
  };
}

/** @param {pb.InspectTableResponse} inspected */
function tableView({ view, closing }) {
  const { tableId, phase, bet } = view;
  const tournamentId = view.rules.tournament?.tournamentId;
  const mayClose = phase !== "PHASE_CLOSED" && !closing && !tournamentId;
  const lastRound = view.round - (phase === "PHASE_SETTING" ? 1 : 0);
  const present = [...view.seats.filter((seat) => seat.playerId), ...view.waiting];
  const placeView = (/** @type {pb.SeatView | pb.WaiterView} */ place) =>
    h(
      "li.item",
      { key: place.playerId },
      h(
        "div.row.apart",
        {},
        h(
          "p",
          {},
          playerLink(place.playerId),
          " ",
          h("span.faint", {}, "stack" in place ? amount(place.stack) : say("table.waiting")),
        ),
        keepsOrder() && removeButton(tableId, place.playerId),
      ),
    );
  return [
    h("p.state", {}, closing ? say("table.closing") : sayOr(phase), " · ", say("bet", { bet })),
    tournamentId &&
      h("p", {}, h("a", { href: `#/tournament/${tournamentId}` }, say("table.tournament"))),
    lastRound > 0 && h("p.row", {}, say("table.lastRound"), roundButton(`${tableId}-${lastRound}`)),
    h("ul.items", {}, present.map(placeView)),
    keepsOrder() &&
      mayClose &&
      h(
        "div.buttons",
        {},
        actButton(say("do.close"), {
          about: tableId,
          isGrave: true,
          explained: say("do.close.explained"),
          send: (_, common) => call("TableAdminService/CloseTable", { tableId, ...common }),
        }),
      ),
  ];
}

/** @param {string} tableId @param {string} playerId */
function removeButton(tableId, playerId) {
  return actButton(say("do.remove"), {
    about: nameOf(playerId),
    send: (_, common) => call("TableAdminService/RemovePlayer", { tableId, playerId, ...common }),
  });
}
