/** The one table that this tab watches, and all that an update sets off. */

import { endLocksAt } from "../cut/open_locks.js";
import { witness } from "../fairness/evidence.js";
import { call, watch } from "../net/calls.js";
import { setClock } from "../net/clock.js";
import { ignoring, isRefusal } from "../net/refusal.js";
import { myId } from "../net/session.js";
import { followBalance } from "../room/wallet.js";
import { redraw } from "../ui/dom.js";
import { tendBots } from "./bots.js";
import { retryDeal } from "./dealing.js";
import { followMaintenance } from "./maintenance.js";
import { tellNews } from "./news.js";
import { TableState } from "./table_state.js";

/**
 * @typedef {{tableId: string, stop: AbortController, table?: TableState, failure?:
 * import("../net/refusal.js").Refusal}} Visit
 */

/** @type {Visit | null} */
let current = null;

export const currentTable = () => current?.table;
export const visitFailure = () => current?.failure;

export function endVisit() {
  current?.stop.abort();
  current = null;
}

/** @param {string} tableId */
export function visit(tableId) {
  if (current?.tableId === tableId && !current.failure) return;
  endVisit();
  /** @type {Visit} */
  const here = (current = { tableId, stop: new AbortController() });
  let askedAtMs = 0;
  const request = () => {
    askedAtMs = Date.now();
    return { tableId, afterSeq: here.table?.view.seq ?? 0, withSplits: true };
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
    });
}

/**
 * @param {Visit} here
 * @param {pb.WatchTableResponse} update
 * @param {boolean} isFirst
 * @param {number} askedAtMs
 */
function receive(here, update, isFirst, askedAtMs) {
  setClock(update.nowMs);
  if (!here.table && update.view) fetchTitle((here.table = new TableState(update.view)));
  const { table } = here;
  // Under other tables' names, a server could try locks that would never be followed up.
  if (!table || (update.view && update.view.tableId !== table.id)) return;
  witness(update);
  table.apply(update);
  table.cut.receive(update, isFirst, askedAtMs);
  followMaintenance(table);
  if (!update.view) return;
  tellNews(table, update);
  tendBots(table, isFirst);
  retryDeal(table);
  const round = table.lastRound;
  if (update.rounds.length && round?.hands.some((hand) => hand.playerId === myId())) {
    fetchReview(table, round);
    followBalance();
  }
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
