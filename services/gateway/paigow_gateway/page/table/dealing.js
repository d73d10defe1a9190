/**
 * The bet and the deal. Clicking Deal while the table still waits says that this player is ready,
 * and deals as soon as the table allows it.
 */

import { command } from "../net/calls.js";
import { msUntil } from "../net/clock.js";
import { ignoring, isRefusal } from "../net/refusal.js";
import { attempt } from "../ui/notices.js";
import { noteMaintenance } from "./maintenance.js";
import { watchedTables } from "./visit.js";

/** @import { TableState } from "./table_state.js" */

/** Someone else dealt first, which is as good. */
const ALREADY_DEALT = ["ROUND_IN_PROGRESS", "STALE_ROUND"];
const MARGIN_MS = 50;

/** @type {WeakMap<TableState, {round: number, bet: number}>} */
const wishes = new WeakMap();
/** @type {WeakMap<TableState, number>} */
const timers = new WeakMap();
/**
 * The last bet that is still on its way, and whether it is accepted.
 * @type {WeakMap<TableState, Promise<boolean>>}
 */
const betsSent = new WeakMap();

/**
 * @param {TableState} table
 * @param {number} bet
 * @returns {Promise<boolean>} whether it was accepted
 */
export function setBet(table, bet) {
  let accepted = false;
  const send = async () => {
    table.cut.playerActs();
    await command("TableService/SetBet", { tableId: table.id, bet });
    accepted = true;
  };
  const result = Promise.resolve(betsSent.get(table))
    .then(() => attempt(`bet ${table.id}`, send))
    .then(() => accepted);
  betsSent.set(table, result);
  result.then(() => {
    if (betsSent.get(table) === result) betsSent.delete(table);
  });
  return result;
}

/**
 * Whether the player has asked to deal. A change of the bet cancels that.
 * @param {TableState} table
 */
export function isWaitingToDeal(table) {
  const { round, bet, enoughPlayers } = table.view;
  const wish = wishes.get(table);
  return (
    wish?.round === round &&
    wish.bet === bet &&
    enoughPlayers &&
    !table.isLocked &&
    Boolean(table.mySeat)
  );
}

/** @param {TableState} table */
export function deal(table) {
  const { round } = table.view;
  attempt(`deal ${table.id}`, async () => {
    // Leaving the bet's box to click Deal sends the bet, which must come first.
    if ((await betsSent.get(table)) === false) return;
    table.cut.playerActs();
    if (mustWaitForOthers(table)) return wishToDeal(table, round);
    try {
      await command("TableService/Deal", { tableId: table.id, round: round + 1 });
    } catch (error) {
      if (isRefusal(error, "MAINTENANCE")) {
        wishes.delete(table);
        return noteMaintenance(true);
      }
      if (!isRefusal(error, "TOO_SOON")) return ignoring(...ALREADY_DEALT)(error);
      await wishToDeal(table, round);
    }
  });
}

/**
 * Foresees a refusal as TOO_SOON, which would cost the server as much as a move.
 * @param {TableState} table
 */
function mustWaitForOthers(table) {
  const { seats, dealAfterMs } = table.view;
  const isAwaited = (/** @type {pb.SeatView} */ seat) => seat.playerId && !seat.ready;
  return (
    msUntil(dealAfterMs, table.id) > 0 &&
    seats.some((seat) => isAwaited(seat) && seat !== table.mySeat)
  );
}

/** @param {TableState} table @param {number} round */
async function wishToDeal(table, round) {
  wishes.set(table, { round, bet: table.view.bet });
  if (!table.mySeat?.ready) await command("TableService/Ready", { tableId: table.id, round });
  retryDeal(table);
}

/**
 * Schedules the deal that the player is waiting for. Call it after each change of the table.
 * @param {TableState} table
 */
export function retryDeal(table) {
  clearTimeout(timers.get(table));
  if (!isWaitingToDeal(table)) {
    wishes.delete(table);
    return;
  }
  const timer = setTimeout(
    () => {
      // The timer outlives the watch when the tab turns to another player.
      if (isWaitingToDeal(table) && watchedTables().includes(table)) deal(table);
    },
    msUntil(table.view.dealAfterMs, table.id) + MARGIN_MS,
  );
  timers.set(table, timer);
}
