/** Watches the first hundred public tables, and hears when the player's own tables change. */

import { watch } from "../net/calls.js";
import { UNKNOWN_WATCH } from "../net/news.js";
import { ignoring } from "../net/refusal.js";
import { refreshMyTables } from "../turn/places.js";

/**
 * @typedef {Omit<pb.Listing, "bet" | "closed" | "invitation">} Row
 * @typedef {{tables: Row[], nextPageToken: string}} LiveList
 */

/**
 * @param {(list: LiveList) => void} show
 * @param {AbortSignal} signal
 */
export async function watchLiveList(show, signal) {
  /** @type {LiveList} */
  let list;
  const onChanges = (/** @type {RoomChanges} */ changes, /** @type {boolean} */ isFirst) => {
    show((list = changed(isFirst ? { tables: [], nextPageToken: "" } : list, changes)));
    if (isFirst || changes.myTablesChanged) refreshMyTables();
  };
  await watch("Gateway/WatchRoom", () => ({}), onChanges, signal).catch(ignoring(...UNKNOWN_WATCH));

  // While an upgrade rolls, the server may have only the whole list.
  const onWhole = (/** @type {pb.WatchTablesResponse} */ update) => {
    if (!update.heartbeat) show(update);
    // Private tables are in no live list, so heartbeats prompt this too.
    refreshMyTables();
  };
  await watch("LobbyService/WatchTables", () => ({}), onWhole, signal);
}

/** @param {LiveList} list @param {RoomChanges} changes @returns {LiveList} */
function changed(list, { removed = [], added = [], counts = {}, rules = [], nextPageToken }) {
  const tables = list.tables
    .filter(({ tableId }) => !removed.includes(tableId))
    .map((row) => {
      const [seated, waiting] = counts[row.tableId] ?? [row.seated, row.waiting];
      return { ...row, seated, waiting };
    });
  for (const [place, tableId, title, kind, seated, waiting] of added) {
    tables.splice(place, 0, {
      tableId,
      title,
      rules: rules[kind],
      private: false,
      seated,
      waiting,
    });
  }
  return { tables, nextPageToken: nextPageToken ?? list.nextPageToken };
}
