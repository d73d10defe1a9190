/** Tournaments as rows of a list. */

import { go } from "../route.js";
import { h } from "../ui/dom.js";
import { say } from "./text/say.js";
import { entrantsText, stateText, tagsOf, titleOf, tournamentLink } from "./wording.js";

/** @param {pb.Tournament} tournament */
export function tagsView(tournament) {
  const tags = tagsOf(tournament).map((tag) => h("span.tag", {}, tag));
  return h("span.tags", {}, tags);
}

/**
 * @param {pb.Tournament[]} tournaments
 * @param {(tournament: pb.Tournament) => string} [news]
 */
export function listingsView(tournaments, news = countedState) {
  const row = (/** @type {pb.Tournament} */ tournament) => {
    const [title, href] = [titleOf(tournament), tournamentLink(tournament.tournamentId)];
    return h(
      "li.listing.tournament",
      { key: href, ondblclick: () => go(href) },
      h("bdi.listing-title", {}, title),
      tagsView(tournament),
      h("span.occupancy", {}, news(tournament)),
      h("a.button", { href, "aria-label": `${say("view")}: ${title}` }, say("view")),
    );
  };
  return h("ul.listings", {}, tournaments.map(row));
}

/** @param {pb.Tournament} tournament */
const countedState = (tournament) => `${stateText(tournament)} · ${entrantsText(tournament)}`;
