/** Follows the tournaments that the player is in, and takes them to each table and to the result. */

import { call, watch } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { followBalance } from "../room/wallet.js";
import { go, route, tableLink } from "../route.js";
import { currentTable, visitFailure, watchedTables, watchPlace } from "../table/visit.js";
import { refreshMyTables } from "../turn/places.js";
import { announce } from "../ui/announcements.js";
import { redraw } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { say } from "./text/say.js";
import { stateText, titleOf, tournamentLink } from "./wording.js";

/** @import { TableState } from "../table/table_state.js" */
/** @typedef {{tournament: pb.Tournament, own?: pb.Entrant}} Entry */

/** A socket takes 32 calls at once, which the tables' watches need too. */
const MAX_FOLLOWED = 8;
const LOOK_AGAIN_MS = 100;
/** These are steps that the player could not come back to. */
const ON_THE_WAY_IN = ["join", "link", "sign-on"];

/** @type {Map<string, AbortController>} */
const followed = new Map();
/**
 * What was last heard of each tournament, or null while it is first asked for.
 * @type {Map<string, Entry | null>}
 */
const known = new Map();
/**
 * The player is taken to each table once, so that they can look elsewhere between hands.
 * @type {Set<string>}
 */
const ledTo = new Set();

/** Lists the tournaments that the player is in. */
export const entries = () => [...followed.keys()].flatMap((id) => known.get(id) ?? []);

/** @param {TableState} table */
export const entryAt = ({ view }) => known.get(view.rules.tournament?.tournamentId ?? "");

/** @param {string} tournamentId */
export const knownTitle = (tournamentId) => known.get(tournamentId)?.tournament.title;

export function forgetEntries() {
  for (const stop of followed.values()) stop.abort();
  for (const kept of [followed, known, ledTo]) kept.clear();
}

/** @param {string} tournamentId */
export function followEntry(tournamentId) {
  if (followed.has(tournamentId) || followed.size >= MAX_FOLLOWED) return;
  const stop = new AbortController();
  followed.set(tournamentId, stop);
  const end = () => {
    stop.abort();
    if (followed.get(tournamentId) === stop) followed.delete(tournamentId);
    redraw();
  };
  let wasIn = false;
  const receive = (/** @type {pb.WatchTournamentResponse} */ { tournament, own }) => {
    if (!tournament) return;
    learn({ tournament, own });
    if (tournament.endedAtMs && wasIn && !own?.left) showEnd(tournament);
    wasIn = true;
    if (!own || own.left || tournament.endedAtMs) end();
    else if (own.tableId) lead(tournament, own.tableId, stop.signal);
  };
  watch("TournamentService/WatchTournament", () => ({ tournamentId }), receive, stop.signal)
    .catch(ignoring())
    .then(end);
}

/** @param {Entry} entry */
function learn(entry) {
  known.set(entry.tournament.tournamentId, entry);
  watchedTables().forEach(followTable);
  redraw();
}

/**
 * Gives a tournament's table its title, and stops it calling a player who has left.
 * @param {TableState} table
 */
export function followTable(table) {
  const tournamentId = table.view.rules.tournament?.tournamentId;
  if (!tournamentId) return;
  const entry = known.get(tournamentId);
  if (entry) [table.title, table.isGivenUp] = [titleOf(entry.tournament), Boolean(entry.own?.left)];
  if (known.has(tournamentId)) return;
  known.set(tournamentId, null);
  call("TournamentService/GetTournament", { tournamentId, pageSize: 1 }).then((answer) => {
    if (known.get(tournamentId) === null) learn(answer);
  }, ignoring());
}

/** Whether the player is setting a hand on the screen, or is about to be dealt one there. */
function isBusy() {
  const table = currentTable();
  const isPlaying = table?.arrangement?.isOpen || table?.cut.moment.holdsPlayer;
  return (isPlaying && !table.isGivenUp) || ON_THE_WAY_IN.includes(route().place);
}

/** @param {pb.Tournament} tournament @param {string} tableId @param {AbortSignal} signal */
function lead(tournament, tableId, signal) {
  const isStale = known.get(tournament.tournamentId)?.own?.tableId !== tableId;
  if (ledTo.has(tableId) || isStale || signal.aborted) return;
  watchPlace(tableId);
  // Until the table in the address has loaded, it is not known whether a hand is open there.
  if (route().place === "table" && !currentTable() && !visitFailure()) {
    setTimeout(lead, LOOK_AGAIN_MS, tournament, tableId, signal);
    return;
  }
  ledTo.add(tableId);
  if (currentTable()?.id === tableId) return;
  announce(`${titleOf(tournament)}: ${say("call.ready")}.`);
  if (!isBusy()) goOn(tournament, tableLink(tableId));
}

/** @param {pb.Tournament} tournament */
const isAtTableOf = ({ tournamentId }) =>
  currentTable()?.view.rules.tournament?.tournamentId === tournamentId;

/**
 * Leaves a stage's table out of the history, since there is nothing to go back to there.
 * @param {pb.Tournament} tournament
 * @param {string} link
 */
function goOn(tournament, link) {
  if (isAtTableOf(tournament)) location.replace(link);
  else go(link);
}

/** @param {pb.Tournament} tournament */
function showEnd(tournament) {
  followBalance();
  refreshMyTables();
  const isPlayingElsewhere = currentTable()?.hasPlace && !isAtTableOf(tournament);
  if (tournament.startedAtMs && !isPlayingElsewhere && !isBusy())
    goOn(tournament, tournamentLink(tournament.tournamentId));
  else notify(`${titleOf(tournament)}: ${stateText(tournament)}`);
}
