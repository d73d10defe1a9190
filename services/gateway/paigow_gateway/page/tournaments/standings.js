/** A tournament's standings, a page at a time, with the player's own line always shown. */

import { playerName } from "../identity/player_name.js";
import { call } from "../net/calls.js";
import { myId } from "../net/session.js";
import { tableLink } from "../route.js";
import { amount, t } from "../text/translate.js";
import { button, grid } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Loading } from "../ui/loading.js";
import { say, sayOr } from "./text/say.js";
import { isOpen, scoreText } from "./wording.js";

/** As many as a watch brings. */
const PAGE_SIZE = 20;

export class Standings {
  /** @type {pb.Entrant[]} */
  #lines = [];
  /** Those of the pages up to the one that is wanted. */
  #tokens = [""];
  #nextToken = "";
  #entrants = 0;
  #isStale = false;
  #loading = new Loading();
  #name;

  /** @param {() => object} name gives the fields that name the tournament */
  constructor(name) {
    this.#name = name;
  }

  /** @param {pb.Tournament} tournament @param {pb.Entrant[]} first the lines of a watch's update */
  follow({ entrants }, first) {
    const isFirstPage = this.#tokens.length === 1;
    if (isFirstPage) this.#lines = first;
    if (first.length < PAGE_SIZE) this.#nextToken = "";
    // A watch does not say whether there is a second page.
    const mayHaveMore = first.length === PAGE_SIZE && entrants !== this.#entrants;
    this.#entrants = entrants;
    if (!isFirstPage || mayHaveMore) this.#fetch();
  }

  #fetch() {
    this.#isStale = true;
    this.#loading.run(async () => {
      do {
        this.#isStale = false;
        const request = { ...this.#name(), pageToken: this.#tokens.at(-1), pageSize: PAGE_SIZE };
        const page = await call("TournamentService/GetTournament", request);
        if (request.pageToken === this.#tokens.at(-1))
          [this.#lines, this.#nextToken] = [page.standings, page.nextPageToken];
      } while (this.#isStale);
    });
  }

  /** @param {string[]} tokens */
  #turnTo(tokens) {
    this.#tokens = tokens;
    this.#fetch();
  }

  /** @param {pb.Tournament} tournament @param {pb.Entrant | undefined} own */
  view(tournament, own) {
    const isListed = !own || this.#lines.some(({ playerId }) => playerId === own.playerId);
    const lines = isListed ? this.#lines : [...this.#lines, own];
    return h(
      "section.standings",
      { class: !isListed && "own-apart" },
      h("h2", {}, say(tournament.stage ? "standings" : "entrants")),
      lines.length ? linesView(tournament, lines) : h("p.faint", {}, say("entrants.none")),
      this.#loading.hasFailed && this.#loading.view(),
      this.#pager(),
    );
  }

  #pager() {
    const [tokens, next] = [this.#tokens, this.#nextToken];
    if (tokens.length === 1 && !next) return null;
    // A second press may come before the page that the first asked for.
    const onward = () => tokens.includes(next) || this.#turnTo([...tokens, next]);
    return h(
      "div.pager",
      {},
      button(say("page.back"), () => this.#turnTo(tokens.slice(0, -1)), {
        disabled: tokens.length === 1,
      }),
      h("span", { role: "status" }, say("page", { number: tokens.length })),
      button(say("page.on"), onward, { disabled: !next }),
    );
  }
}

/** @param {pb.Tournament} tournament @param {pb.Entrant[]} lines */
function linesView(tournament, lines) {
  const { rules, stage, endedAtMs, phase } = tournament;
  if (!stage) {
    const names = lines.map((line) => h("li", { key: line.playerId }, nameView(tournament, line)));
    return h("ul.entrants", {}, names);
  }
  const hasPrizes = phase === "TOURNAMENT_PHASE_FINISHED" && rules.fee > 0;
  const hasTables = !endedAtMs && !rules.private;
  const headings = [t("player"), t("rounds"), sayOr(`${rules.scoring}.score`)];
  const row = (/** @type {pb.Entrant} */ line) => [
    h(
      "span.entrant",
      {},
      h("span.place", {}, line.place ? amount(line.place) : "–"),
      nameView(tournament, line),
    ),
    amount(line.rounds),
    scoreText(rules.scoring, line),
    ...(hasPrizes ? [line.prize > 0 && amount(line.prize)] : []),
    ...(hasTables ? [line.tableId && h("a", { href: tableLink(line.tableId) }, say("watch"))] : []),
  ];
  return grid(
    [...headings, ...(hasPrizes ? [say("prize")] : []), ...(hasTables ? [say("table")] : [])],
    lines.map(row),
    lines.map((line) => line.playerId),
  );
}

/** @param {pb.Tournament} tournament @param {pb.Entrant} line */
function nameView(tournament, { playerId, bot, away, left }) {
  const isAway = away && !isOpen(tournament) && !tournament.endedAtMs;
  const note = left ? t("seat.left") : isAway && t("seat.away");
  return h(
    "span.who",
    {},
    playerName(playerId, { class: playerId === myId() && "own-name" }),
    playerId === myId() && h("span.spoken", {}, " ", say("you")),
    bot && h("span.bot-label", {}, t("bot")),
    note && h("span.faint", {}, note),
  );
}
