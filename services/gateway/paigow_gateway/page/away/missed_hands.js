/** Notes each hand that was set for the player, also in rounds that no tab was open for. */

import { referenceOf } from "../fairness/evidence.js";
import { call } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { myId } from "../net/session.js";
import { Shelf } from "../storage.js";
import { keepNote } from "./notes.js";

/** @import { TableState } from "../table/table_state.js" */

/** Two missed hands cost the seat, and a round may have been under way without the player. */
const ROUNDS_LOOKED_UP = 3;

/**
 * By player and table, while they have a seat: the last round whose end this browser knows.
 * @type {Shelf<number>}
 */
const lastRounds = new Shelf("away-round", 50);

/** @param {string} tableId */
const keyOf = (tableId) => `${myId()}/${tableId}`;

/**
 * Call it after each update that has a view.
 * @param {TableState} table
 * @param {pb.WatchTableResponse} update
 */
export function followHands(table, { snapshot, rounds }) {
  const finished = table.view.round - Number(table.isSetting);
  const before = table.view.rules.tournament?.roundsBefore;
  for (const round of rounds) {
    // One who stands up at the table sees the showdown, and expects what it says.
    const isUnseen = !snapshot && !table.isShown;
    noteHand(round, table.title, isUnseen, table.sentRound === round.number, before);
  }
  if (snapshot) lookUpMissedHands(table.id, table.title, finished, before);
  const key = keyOf(table.id);
  const known = table.mySeat ? finished : undefined;
  if (known === lastRounds.get(key)) return;
  if (known === undefined) lastRounds.remove(key);
  else lastRounds.put(key, known);
}

/**
 * Fetches the first rounds that were played since this browser last had the player at a table.
 * @param {string} tableId
 * @param {string} title
 * @param {number} [finished] the table's last round, if that is known
 * @param {number} [before] at a tournament's table, the rounds of the earlier stages
 */
export async function lookUpMissedHands(tableId, title, finished = Infinity, before) {
  const [playerId, key] = [myId(), keyOf(tableId)];
  const known = lastRounds.get(key);
  if (known === undefined) return;
  lastRounds.remove(key);
  const last = Math.min(finished, known + ROUNDS_LOOKED_UP);
  for (let number = known + 1; number <= last; number++) {
    const reference = referenceOf(tableId, number);
    const answer = await call("TableService/GetRound", { reference }).catch(ignoring());
    if (playerId !== myId()) return;
    if (answer) noteHand(answer.round, title, true, false, before);
  }
}

/**
 * @param {pb.Round} round
 * @param {string} title
 * @param {boolean} isUnseen
 * @param {boolean} wasSent
 * @param {number} [before]
 */
function noteHand({ tableId, number, atMs, hands }, title, isUnseen, wasSent, before) {
  const own = hands.find(({ playerId }) => playerId === myId());
  if (own?.setBy === "SET_BY_TIME_LIMIT" || (own?.setBy === "SET_BY_LEAVING" && isUnseen)) {
    const hand = { round: number, setBy: own.setBy, chips: own.chips, wasSent, before };
    keepNote(`round-${number}`, { tableId, title, atMs, hand });
  }
}
