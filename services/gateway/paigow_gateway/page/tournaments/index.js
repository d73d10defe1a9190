/** The tournaments' bundle. */

import { listScreen } from "./list_screen.js";
import { tournamentScreen } from "./tournament_screen.js";

export { callBar, entriesView, signOutNote } from "./calls_to_play.js";
export { followEntry, followTable, forgetEntries, knownTitle } from "./entries.js";
export { tableScreen } from "./table_screen.js";
export { TEXTS } from "./text/say.js";

/** @type {import("../room/side_screens.js").OpenScreen} */
export const openScreen = ({ place, code }, signal) =>
  place === "tournament" ? tournamentScreen(code, signal) : listScreen(code, signal);
