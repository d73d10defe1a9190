/** The clocks that run against the player: a hand to set, a seat to take, or a seat to keep. */

import { isReconnecting } from "../net/calls.js";
import { msUntil, secondsUntil } from "../net/clock.js";
import { watchedTables } from "../table/visit.js";
import { t } from "../text/translate.js";

/** @import { TableState } from "../table/table_state.js" */
/** @typedef {{table: TableState, kind: "hand" | "offer" | "idle", untilMs: number}} Clock */

/** @param {TableState} table @returns {Clock | null} */
export function clockAt(table) {
  const { arrangement, mySeat, myWait, view } = table;
  if (table.isGivenUp) return null;
  if (arrangement?.isOpen) return { table, kind: "hand", untilMs: view.deadlineMs };
  if (myWait?.offeredSeat) return { table, kind: "offer", untilMs: myWait.offerUntilMs };
  if (mySeat?.idleUntilMs && !mySeat.leaving)
    return { table, kind: "idle", untilMs: mySeat.idleUntilMs };
  return null;
}

/** Lists them, the first to run out first. */
export function runningClocks() {
  const clocks = watchedTables().flatMap((table) => clockAt(table) ?? []);
  /** @param {Clock} clock */
  const msLeft = ({ untilMs, table }) => msUntil(untilMs, table.id);
  return clocks.sort((first, second) => msLeft(first) - msLeft(second));
}

/**
 * Whether it has run out. A page that is offline cannot be sure, since a server that was down starts
 * its clocks again.
 * @param {Clock} clock
 */
export function endOf({ untilMs, table }) {
  if (secondsUntil(untilMs, table.id)) return null;
  return isReconnecting() ? "maybeOver" : "over";
}

/**
 * Says what is wanted and how soon, as in "Your turn · 23 s".
 * @param {Clock} clock
 */
export function clockText(clock) {
  const { kind, untilMs, table } = clock;
  const end = endOf(clock);
  if (end) return t(`clock.${end}`);
  return `${t(`clock.${kind}`)} · ${t("seconds", { count: secondsUntil(untilMs, table.id) })}`;
}
