/** Finds the tables at which the player sits or waits, and has each of them watched. */

import { noteLostPlace } from "../away/lost_places.js";
import { lookUpMissedHands } from "../away/missed_hands.js";
import { keptPlayer } from "../identity/kept_players.js";
import { call } from "../net/calls.js";
import { afterGapInNews, mustPoll } from "../net/news.js";
import { ignoring } from "../net/refusal.js";
import { mayPlay, myId } from "../net/session.js";
import { isWatched, MAX_PLACES_WATCHED, watchedTables, watchPlace } from "../table/visit.js";
import { h, redraw } from "../ui/dom.js";
import { clockAt, clockText } from "./clocks.js";
import { followTournaments } from "./tournaments.js";

/** @import { TableState } from "../table/table_state.js" */

/** The directory trails the tables by a moment, so a change is looked for more than once. */
const LOOK_AFTER_MS = [200, 1000, 3000, 10_000];
const RETRY_MS = 10_000;
/** What is older than this when a player first signs in here was for another device to tell. */
const NEWS_BEFORE_SIGN_IN_MS = 24 * 3_600_000;

/** @type {{playerId: string, answer: pb.ListMyTablesResponse} | null} */
let known = null;
/** @type {Promise<void> | null} */
let asking = null;
let isWantedAgain = false;
let retryTimer = 0;
let wasOffline = false;
/**
 * By player and table. It outlives a watch, since a directory that trails has a table watched again.
 * @type {Map<string, Place>}
 */
const placesSeen = new Map();

/** @typedef {"seated" | "waiting" | "none"} Place */

export const myTables = () => (known?.playerId === myId() ? known.answer : null);

/**
 * Asks the lobby for the player's tables. Calls that come meanwhile share one more question.
 * @returns {Promise<void>}
 */
export function refreshMyTables() {
  isWantedAgain = true;
  return (asking ??= askWhileWanted().finally(() => (asking = null)));
}

async function askWhileWanted() {
  while (isWantedAgain && mayPlay()) {
    isWantedAgain = false;
    clearTimeout(retryTimer);
    const playerId = myId();
    const answer = await call("LobbyService/ListMyTables").catch(ignoring());
    if (!answer) retryTimer = setTimeout(refreshMyTables, RETRY_MS);
    else if (playerId === myId()) learn(answer);
  }
}

/** @param {pb.ListMyTablesResponse} answer */
function learn(answer) {
  // While an upgrade rolls, the gateway may be one that does not know the last two lists.
  known = { playerId: myId(), answer: Object.assign({ invited: [], lost: [] }, answer) };
  for (const { tableId, title } of listedPlaces()) watchPlace(tableId, title);
  const newsSince = (keptPlayer(myId())?.addedAt ?? 0) - NEWS_BEFORE_SIGN_IN_MS;
  for (const { table, event } of known.answer.lost) {
    if (event.atMs > newsSince) noteLostPlace(table.title, event);
    if (!isWatched(table.tableId)) lookUpMissedHands(table.tableId, table.title);
  }
  followTournaments();
  redraw();
}

const listedPlaces = () => [...(myTables()?.seated ?? []), ...(myTables()?.waiting ?? [])];

/** Counts the player's places that are too many for this tab to watch. */
export const countUnwatched = () => Math.max(0, listedPlaces().length - MAX_PLACES_WATCHED);

/** Looks again whenever the player or the server comes back, since they may have sat elsewhere. */
export function followReturns() {
  // The gateway lets a returning crowd have its news a few at a time, which spreads these out too.
  afterGapInNews(refreshMyTables);
  document.addEventListener("visibilitychange", () => document.hidden || refreshMyTables());
  window.addEventListener("focus", refreshMyTables);
}

/**
 * Looks again when a lost connection is back, if no news will say so.
 * @param {boolean} isOffline
 */
export function followConnection(isOffline) {
  if (wasOffline && !isOffline && mustPoll()) refreshMyTables();
  wasOffline = isOffline;
}

/**
 * Brings the list up to date when the player takes or leaves a place. Call it after each update.
 * @param {TableState} table
 */
export function followPlace(table) {
  const place = table.mySeat ? "seated" : table.myWait ? "waiting" : "none";
  if (placesSeen.get(keyOf(table.id)) === place) return;
  placesSeen.set(keyOf(table.id), place);
  lookUntilListed(table.id, place, 0);
}

/** @param {string} tableId */
const keyOf = (tableId) => `${myId()}/${tableId}`;

/** @param {string} tableId @param {Place} place @param {number} looks */
function lookUntilListed(tableId, place, looks) {
  const isSettled = () =>
    placesSeen.get(keyOf(tableId)) !== place || listedPlaceAt(tableId) === place;
  if (looks === LOOK_AFTER_MS.length || isSettled()) return;
  setTimeout(async () => {
    if (!isSettled()) await refreshMyTables();
    lookUntilListed(tableId, place, looks + 1);
  }, LOOK_AFTER_MS[looks]);
}

/** @param {string} tableId @returns {Place} */
function listedPlaceAt(tableId) {
  const lists = /** @type {const} */ (["seated", "waiting"]);
  return lists.find((list) => myTables()?.[list].some((one) => one.tableId === tableId)) ?? "none";
}

/**
 * Shows the clock that runs against the player at a table, if there is one.
 * @param {string} tableId
 */
export function callAt(tableId) {
  const table = watchedTables().find(({ id }) => id === tableId);
  const clock = table && clockAt(table);
  return clock ? h("span.call", {}, clockText(clock)) : null;
}
