/**
 * The tables that this tab watches: the one that it shows, and each at which the player has a
 * place. Here is all that an update sets off.
 */

import { endLocksAt } from "../cut/open_locks.js";
import { witness } from "../fairness/evidence.js";
import { call, watch } from "../net/calls.js";
import { setClock } from "../net/clock.js";
import { mustPoll } from "../net/news.js";
import { ignoring, isRefusal } from "../net/refusal.js";
import { myId } from "../net/session.js";
import { tableTitle } from "../room/table_list.js";
import { followBalance } from "../room/wallet.js";
import { describeClock, followClock } from "../turn/warnings.js";
import { redraw } from "../ui/dom.js";
import { tendBots } from "./bots.js";
import { retryDeal } from "./dealing.js";
import { followMaintenance } from "./maintenance.js";
import { tellNews } from "./news.js";
import { TableState } from "./table_state.js";

/**
 * @typedef {object} Visit
 * @property {string} tableId
 * @property {AbortController} stop
 * @property {string} [title] if it was known before the watch began
 * @property {TableState} [table]
 * @property {import("../net/refusal.js").Refusal} [failure]
 */

/** Besides the one that is shown. A socket takes 32 calls at once, and a table may need three. */
export const MAX_PLACES_WATCHED = 8;

/** @type {Map<string, Visit>} */
const visits = new Map();
/** @type {Visit | undefined} */
let shown;
/** @type {(table: TableState, update: pb.WatchTableResponse) => void} */
let onUpdate = () => {};

export const currentTable = () => shown?.table;
export const visitFailure = () => shown?.failure;
/** @param {string} tableId */
export const isWatched = (tableId) => visits.has(tableId);

export const watchedTables = () =>
  [...visits.values()].flatMap(({ table, failure }) => (table && !failure ? table : []));

/** @param {typeof onUpdate} listener is given each update that has a view, once it is applied */
export function whenTablesChange(listener) {
  onUpdate = listener;
}

export function endVisits() {
  for (const here of visits.values()) end(here);
  shown = undefined;
}

/** @param {Visit} here */
function end(here) {
  here.stop.abort();
  visits.delete(here.tableId);
}

/**
 * Shows a table, or none. The one that was shown is still watched if the player has a place there.
 * @param {string | null} tableId
 */
export function visit(tableId) {
  const before = shown;
  if (before?.tableId === tableId && !before.failure) return;
  shown = undefined;
  if (before?.table) before.table.isShown = false;
  if (before?.failure) end(before);
  if (tableId) shown = visits.get(tableId) ?? begin(tableId);
  if (before && !before.failure) endUnlessNeeded(before);
  if (!shown?.table) return;
  shown.table.show();
  describeClock(shown.table);
}

/**
 * Watches a table at which the player is said to have a place, for as long as they do.
 * @param {string} tableId
 * @param {string} [title]
 */
export function watchPlace(tableId, title) {
  if (!visits.has(tableId) && countUnshown() < MAX_PLACES_WATCHED) begin(tableId, title);
}

const countUnshown = () => visits.size - (shown ? 1 : 0);

/** @param {Visit} here */
function endUnlessNeeded(here) {
  if (here === shown || here.stop.signal.aborted) return;
  // Until its first update, it is not known whether the player has a place there.
  const isOver = here.failure || (here.table && !here.table.hasPlace);
  if (isOver || countUnshown() > MAX_PLACES_WATCHED) end(here);
}

/** @param {string} tableId @param {string} [title] */
function begin(tableId, title) {
  /** @type {Visit} */
  const here = { tableId, title, stop: new AbortController() };
  visits.set(tableId, here);
  let askedAtMs = 0;
  const request = () => {
    askedAtMs = Date.now();
    return { tableId, afterSeq: here.table?.view.seq ?? 0 };
  };
  watch(
    "TableService/WatchTable",
    request,
    (update, isFirst) => receive(here, update, isFirst, askedAtMs),
    here.stop.signal,
  )
    .catch((error) => {
      if (!isRefusal(error)) throw error;
      here.failure = error;
      redraw();
    })
    .then(() => {
      if (here.table && !here.stop.signal.aborted) endLocksAt(here.table.id);
      endUnlessNeeded(here);
    });
  return here;
}

/**
 * @param {Visit} here
 * @param {pb.WatchTableResponse} update
 * @param {boolean} isFirst
 * @param {number} askedAtMs
 */
function receive(here, update, isFirst, askedAtMs) {
  setClock(here.tableId, update.nowMs);
  if (!here.table && update.view) here.table = firstState(here, update.view);
  const { table } = here;
  // Under other tables' names, a server could try locks that would never be followed up.
  if (!table || (update.view && update.view.tableId !== table.id)) return;
  witness(update);
  table.apply(update);
  table.cut.receive(update, isFirst, askedAtMs);
  if (table.isShown) followMaintenance(table);
  if (update.view) tellNews(table, update);
  followClock(table);
  if (!update.view) return;
  if (!table.view.rules.tournament) tendBots(table, isFirst);
  retryDeal(table);
  const round = table.lastRound;
  if (update.rounds.length && round?.hands.some((hand) => hand.playerId === myId())) {
    if (update.review) table.review = update.review;
    else fetchReview(table, round);
    if (mustPoll()) followBalance();
  }
  onUpdate(table, update);
  endUnlessNeeded(here);
}

/** @param {Visit} here @param {pb.TableView} view */
function firstState(here, view) {
  const table = new TableState(view);
  table.isShown = here === shown;
  if (view.rules.tournament) table.title = tableTitle(view);
  else if (here.title === undefined) fetchTitle(table);
  else table.title = here.title;
  return table;
}

/** @param {TableState} table */
function fetchTitle(table) {
  call("LobbyService/GetListing", { tableId: table.id })
    .then((answer) => (table.title = answer.table.title))
    .then(redraw, ignoring());
}

/** @param {TableState} table @param {pb.Round} round */
function fetchReview(table, round) {
  call("TableService/GetRound", { reference: round.reference })
    .then(({ review }) => {
      if (table.lastRound === round) table.review = review;
    })
    .then(redraw, ignoring());
}
