/** What the rest of the page shows of the tournaments that the player is in. */

import { route, tableLink } from "../route.js";
import { watchedTables } from "../table/visit.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { entries } from "./entries.js";
import { listingsView } from "./listing.js";
import { say } from "./text/say.js";
import { isOpen, stateText } from "./wording.js";

/** @import { TableState } from "../table/table_state.js" */

/**
 * Says why the player is wanted at a table that is not on the screen, if they are.
 * @param {TableState} table
 */
function callOf({ view, mySeat, isShown, isGivenUp }) {
  if (!view.rules.tournament || !mySeat || isShown || isGivenUp) return "";
  if (!view.round) return say("call.ready");
  // On another table's screen the bar covers the header, so it must not stay for long.
  return mySeat.sittingOut && route().place !== "table" ? say("call.away") : "";
}

export function callBar() {
  const table = watchedTables().find(callOf);
  if (!table) return null;
  const props = { key: table.id, href: tableLink(table.id) };
  return h("a.way-back.urgent", props, h("strong", {}, callOf(table)), icon("back"));
}

/** Lists those that have yet to start. The others are among the player's tables. */
export function entriesView() {
  const waiting = entries()
    .map((entry) => entry.tournament)
    .filter(isOpen);
  return (
    waiting.length > 0 &&
    h("section.my-tournaments", {}, h("h2", {}, say("yours")), listingsView(waiting, stateText))
  );
}

export const signOutNote = () => entries().length > 0 && h("p", {}, say("signOut"));
