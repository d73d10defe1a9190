/** The way to the tournaments' bundle, which only a player who meets a tournament loads. */

import { ignoring } from "../net/refusal.js";
import { redraw } from "../ui/dom.js";
import { ifLoaded, onDemand } from "../ui/on_demand.js";
import { myTables } from "./places.js";

const RETRY_MS = 3000;

let timer = 0;

export const tournaments = () => ifLoaded("tournaments");

/** A gateway of an earlier release lists none. */
export const myTournamentIds = () => myTables()?.tournamentIds ?? [];

/** Has the player taken to their tables, in each tournament that the lobby lists them in. */
export async function followTournaments() {
  clearTimeout(timer);
  if (!myTournamentIds().length) return;
  const parts = await onDemand("tournaments").catch(ignoring());
  if (parts) for (const id of myTournamentIds()) parts.followEntry(id);
  else timer = setTimeout(followTournaments, RETRY_MS);
  redraw();
}
