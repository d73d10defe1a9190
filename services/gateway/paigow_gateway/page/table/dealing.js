/**
 * The bet and the deal. Clicking Deal while the table still waits says that this player is ready,
 * and deals as soon as the table allows it.
 */

import { command } from "../net/calls.js";
import { msUntil } from "../net/clock.js";
import { ignoring, isRefusal } from "../net/refusal.js";
import { attempt } from "../ui/notices.js";
import { noteMaintenance } from "./maintenance.js";

/** @import { TableState } from "./table_state.js" */

/** Someone else dealt first, which is as good. */
const ALREADY_DEALT = ["ROUND_IN_PROGRESS", "STALE_ROUND"];
const MARGIN_MS = 50;

/** @type {{table: TableState, round: number, bet: number} | null} */
let wish = null;
let timer = 0;
let betIsSet = Promise.resolve(true);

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
  const result = betIsSet.then(() => attempt("bet", send)).then(() => accepted);
  betIsSet = result;
  result.then(() => {
    if (betIsSet === result) betIsSet = Promise.resolve(true);
  });
  return result;
}

/**
 * Whether the player has asked to deal. A change of the bet cancels that.
 * @param {TableState} table
 */
export function isWaitingToDeal(table) {
  const { round, bet, enoughPlayers } = table.view;
  return (
    wish?.table === table &&
    wish.round === round &&
    wish.bet === bet &&
    enoughPlayers &&
    !table.isLocked &&
    Boolean(table.mySeat)
  );
}

/** @param {TableState} table */
export function deal(table) {
  const { round } = table.view;
  attempt("deal", async () => {
    // Leaving the bet's box to click Deal sends the bet, which must come first.
    if (!(await betIsSet)) return;
    table.cut.playerActs();
    try {
      await command("TableService/Deal", { tableId: table.id, round: round + 1 });
    } catch (error) {
      if (isRefusal(error, "MAINTENANCE")) {
        wish = null;
        return noteMaintenance(true);
      }
      if (!isRefusal(error, "TOO_SOON")) return ignoring(...ALREADY_DEALT)(error);
      wish = { table, round, bet: table.view.bet };
      if (!table.mySeat?.ready) await command("TableService/Ready", { tableId: table.id, round });
      retryDeal(table);
    }
  });
}

/**
 * Schedules the deal that the player is waiting for. Call it after each change of the table.
 * @param {TableState} table
 */
export function retryDeal(table) {
  clearTimeout(timer);
  if (!isWaitingToDeal(table)) {
    wish = null;
    return;
  }
  timer = setTimeout(
    () => {
      if (isWaitingToDeal(table)) deal(table);
    },
    msUntil(table.view.dealAfterMs) + MARGIN_MS,
  );
}
