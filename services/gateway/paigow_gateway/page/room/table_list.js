/** The live list of public tables, and the tables at which the player sits, waits or is expected. */

import { call } from "../net/calls.js";
import { go, tableLink } from "../route.js";
import { amount, t } from "../text/translate.js";
import { callAt, myTables } from "../turn/places.js";
import { tournaments } from "../turn/tournaments.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { attempt, tellRefusal } from "../ui/notices.js";
import { watchLiveList } from "./live_list.js";
import { payTableName, stakesText } from "./options.js";
import { steadyList } from "./steady_lists.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { LiveList, Row } from "./live_list.js" */

/** @type {LiveList | null} */
let live = null;
/**
 * Those past the live list, as they were when asked for.
 * @type {pb.ListTablesResponse | null}
 */
let older = null;
let following = new AbortController();
const [steadyOwn, steadyPublic] = [steadyList(), steadyList()];

export function followTables() {
  following = new AbortController();
  watchLiveList((fresh) => (live = fresh), following.signal).catch(tellRefusal);
}

export function stopFollowingTables() {
  following.abort();
  [live, older] = [null, null];
}

/** @param {string} pageToken */
function showOlder(pageToken) {
  attempt("older tables", async () => {
    const page = await call("LobbyService/ListTables", { pageToken, pageSize: 100 });
    older = { ...page, tables: [...(older?.tables ?? []), ...page.tables] };
  });
}

/** @param {{tableId: string, title?: string, rules?: pb.TableRules}} listing */
export function tableTitle({ tableId, title, rules }) {
  const id = rules?.tournament?.tournamentId;
  if (id) return tournaments()?.knownTitle(id) || t("tournamentNamed", { id });
  return title || t("tableNamed", { id: tableId });
}

/** @param {Child} newTableButton */
export function tableLists(newTableButton) {
  const listed = [...(live?.tables ?? []), ...(older?.tables ?? [])];
  const tables = steadyPublic(
    listed.filter(({ tableId }, at) => listed.findIndex((one) => one.tableId === tableId) === at),
  );
  const { seated = [], waiting = [], invited = [] } = myTables() ?? {};
  const mine = steadyOwn([...seated, ...waiting, ...invited]);
  const nextToken = (older ?? live)?.nextPageToken;
  return [
    mine.length > 0 &&
      h(
        "section.my-tables",
        {},
        h("div.section-head", {}, h("h2", {}, t("room.yourTables"))),
        list(
          mine,
          (listing) => t(invited.some((one) => one === listing) ? "room.enter" : "room.return"),
          callAt,
        ),
      ),
    h(
      "section.all-tables",
      {},
      h("div.section-head", {}, h("h2", {}, t("room.tables")), newTableButton),
      tables.length > 0
        ? [list(tables, () => t("room.enter")), h("p.faint.wide-only", {}, t("room.doubleClick"))]
        : h("p.empty-list", {}, t(live ? "room.noTables" : "loading")),
      nextToken && button(t("more"), () => showOlder(nextToken)),
    ),
  ];
}

/**
 * @param {Row[]} listings
 * @param {(listing: Row) => string} verb
 * @param {(tableId: string) => Child} [news] shown in place of the number of seats taken
 */
function list(listings, verb, news) {
  return h(
    "ul.listings",
    {},
    listings.map((listing) => listingRow(listing, verb(listing), news?.(listing.tableId))),
  );
}

/** @param {Row} listing @param {string} verb @param {Child} news */
function listingRow(listing, verb, news) {
  const { tableId, rules, seated, waiting } = listing;
  const dots = Array.from({ length: rules.seats }, (_, at) =>
    h("i", { class: at < seated && "taken" }),
  );
  return h(
    "li.listing",
    { key: tableId, ondblclick: () => go(tableLink(tableId)) },
    h("bdi.listing-title", {}, tableTitle(listing)),
    tableTags(rules, listing.private),
    h(
      "span.occupancy",
      {},
      h("span.dots", { "aria-hidden": true }, dots),
      news || [
        t("room.seated", { seated, seats: rules.seats }),
        waiting > 0 && ` · ${t("room.waiting", { count: waiting })}`,
      ],
    ),
    h(
      "a.button",
      { href: tableLink(tableId), "aria-label": `${verb}: ${tableTitle(listing)}` },
      verb,
    ),
  );
}

/**
 * Shows a table's rules as tags.
 * @param {pb.TableRules} rules
 * @param {boolean} isPrivate
 */
export function tableTags(rules, isPrivate, waiting = 0) {
  return h(
    "span.tags",
    {},
    h(
      "span.tag",
      {},
      t(rules.tournament ? "tag.points" : "tag.stakes", { stakes: stakesText(rules) }),
    ),
    h("span.tag", {}, payTableName(rules.payTable)),
    h("span.tag", {}, t("seconds", { count: amount(rules.timeLimitMs / 1000) })),
    rules.hints && h("span.tag.notable", {}, t("tag.hints")),
    isPrivate && h("span.tag.notable", {}, icon("lock"), t("tag.private")),
    waiting > 0 && h("span.tag.notable", {}, t("room.waiting", { count: waiting })),
  );
}
