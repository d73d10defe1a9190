/** The screen that lists tournaments: those to come, the player's own, and those that have ended. */

import { call } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { sideFrame } from "../room/side_screens.js";
import { replaceAddress } from "../route.js";
import { t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Pages } from "../ui/pages.js";
import { listingsView } from "./listing.js";
import { openNewTournament } from "./new_tournament.js";
import { say } from "./text/say.js";

const TABS = /** @type {const} */ (["open", "mine", "ended"]);
const REFRESH_MS = 10_000;

/** @typedef {(typeof TABS)[number]} Tab */

class List {
  #filter;
  #pageCount = 0;

  /** @param {{mine: boolean, ended: boolean}} filter */
  constructor(filter) {
    this.#filter = filter;
    this.pages = new Pages(
      async (pageToken) => {
        const page = await call("TournamentService/ListTournaments", { ...filter, pageToken });
        this.#pageCount++;
        return [page.tournaments, page.nextPageToken];
      },
      (tournament) => tournament.tournamentId,
    );
  }

  /** Fetches the list again, unless the player has gone on to its later pages. */
  async refresh() {
    if (this.#pageCount !== 1) return;
    const page = await call("TournamentService/ListTournaments", this.#filter).catch(ignoring());
    // In a list of several pages, rows would slip between the first and the next.
    if (page && !page.nextPageToken && this.#pageCount === 1) this.pages.items = page.tournaments;
    redraw();
  }

  /** @param {string} ifEmpty */
  view(ifEmpty) {
    const { items, isLoaded } = this.pages;
    const rows = items.length ? listingsView(items) : isLoaded && h("p.empty-list", {}, ifEmpty);
    return [rows, this.pages.footer()];
  }
}

/** @param {Tab} tab */
function listsOf(tab) {
  const endings = tab === "mine" ? [false, true] : [tab === "ended"];
  return endings.map((ended) => new List({ mine: tab === "mine", ended }));
}

/** @param {string} code @param {AbortSignal} signal */
export function listScreen(code, signal) {
  let tab = TABS.find((one) => one === code) ?? TABS[0];
  let lists = listsOf(tab);
  const timer = setInterval(() => document.hidden || lists[0].refresh(), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));

  /** @param {Tab} next */
  function show(next) {
    [tab, lists] = [next, listsOf(next)];
    replaceAddress(`#/tournaments/${next}`);
  }
  /** @param {Tab} one */
  const tabButton = (one) =>
    button(say(`list.${one}`), () => show(one), { "aria-pressed": one === tab });

  return () =>
    sideFrame(
      "tournaments",
      t("place.tournaments"),
      h(
        "div.list-head",
        {},
        h("div.tabs", { role: "group", "aria-label": say("list") }, TABS.map(tabButton)),
        button([icon("plus"), say("new")], openNewTournament),
      ),
      h("section", { key: tab }, lists[0].view(say(`list.${tab}.none`))),
      lists[1] &&
        h(
          "section",
          { key: "earlier" },
          h("h2", {}, say("list.ended")),
          lists[1].view(say("list.ended.none")),
        ),
    );
}
