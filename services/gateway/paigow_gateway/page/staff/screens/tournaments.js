/** Tournaments, private ones too, and the series that make them recur. */

import { amount, currentLanguage, t } from "../../text/translate.js";
import { sendFields, tournamentFields } from "../../tournaments/form.js";
import {
  say as sayOfTournaments,
  sayOr as sayOrOfTournaments,
} from "../../tournaments/text/say.js";
import {
  entrantsText,
  scoreText,
  stateText,
  tagsOf,
  titleOf,
  tournamentLink,
} from "../../tournaments/wording.js";
import { checkbox, field } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { Fetched, Paged } from "../net/fetched.js";
import { call, keepsOrder } from "../net/session.js";
import { actButton } from "../parts/asking.js";
import { playerLink } from "../parts/players.js";
import { moment, say } from "../text/words.js";

const LIVE_MS = 5000;
const WEEKDAYS = [1, 2, 3, 4, 5, 6, 7];

/** The year 2024 began on a Monday. */
const dayName = (/** @type {number} */ weekday) =>
  new Date(2024, 0, weekday).toLocaleDateString(currentLanguage(), { weekday: "long" });

/** @param {boolean} ended */
const fetchTournaments = (ended) =>
  new Paged(async (pageToken) => {
    const page = await call("TournamentService/ListTournaments", { ended, pageToken });
    return [page.tournaments, page.nextPageToken];
  });

/** @returns {import("../main.js").Screen} */
export function tournamentsScreen() {
  const [current, ended] = [fetchTournaments(false), fetchTournaments(true)];
  const series = new Fetched(() => call("TournamentService/ListSeries"));
  const defaults = new Fetched(() =>
    Promise.all([call("LobbyService/GetGameOptions"), call("ClubService/GetClub")]),
  );
  const none = say("tournaments.none");
  return {
    everyMs: LIVE_MS,
    reload: () => [current, ended, series].map((list) => list.reload()),
    view: () => [
      h("h1", {}, say("tournaments")),
      keepsOrder() &&
        defaults.view(([options, { club }]) =>
          h("div.buttons", {}, openButton(options), recurButton(options, club.timeZone)),
        ),
      h(
        "section.current",
        {},
        h("h2", {}, say("tournaments.current")),
        current.list(itemView, none),
      ),
      h(
        "section.series",
        {},
        h("h2", {}, say("series")),
        series.view((all) =>
          all.series.length
            ? h("ul.items", {}, all.series.map(seriesView))
            : h("p.faint", {}, none),
        ),
      ),
      h("section.ended", {}, h("h2", {}, say("tournaments.ended")), ended.list(itemView, none)),
    ],
  };
}

/** @param {pb.Tournament} tournament */
function showTournament({ tournamentId }) {
  location.hash = tournamentLink(tournamentId);
}

/** @param {pb.GetGameOptionsResponse} options */
function openButton(options) {
  const fields = tournamentFields();
  return actButton(sayOfTournaments("new"), {
    reason: "none",
    fields: () => fields(options),
    send: async (values, { requestId }) => {
      const { tournament } = await sendFields(values, (request) =>
        call("TournamentService/CreateTournament", { ...request, requestId }),
      );
      showTournament(tournament);
    },
  });
}

/** @param {pb.GetGameOptionsResponse} options @param {string} clubZone */
function recurButton(options, clubZone) {
  const fields = tournamentFields(() => [
    h(
      "fieldset.weekdays",
      {},
      h("legend", {}, say("series.days")),
      WEEKDAYS.map((day) => checkbox(dayName(day), `day${day}`)),
    ),
    field(say("series.time"), { name: "time", type: "time", required: true }),
    field(say("series.zone"), { name: "timeZone", placeholder: clubZone || "UTC" }),
  ]);
  return actButton(say("do.recur"), {
    reason: "none",
    explained: say("do.recur.explained"),
    fields: () => fields(options),
    send: (values, { requestId }) => {
      const [hour, minute] = values.time.split(":").map(Number);
      const weekdays = WEEKDAYS.filter((day) => `day${day}` in values);
      const recurrence = { weekdays, hour, minute, timeZone: values.timeZone.trim() };
      return sendFields(values, (tournament) =>
        call("TournamentService/CreateSeries", { tournament, recurrence, requestId }),
      );
    },
  });
}

/** @param {pb.Tournament} tournament */
function summaryView(tournament) {
  return [
    h("p.faint", {}, stateText(tournament), " · ", entrantsText(tournament)),
    h(
      "p.tags",
      {},
      tagsOf(tournament).map((tag) => h("span.tag", {}, tag)),
    ),
  ];
}

/** @param {pb.Tournament} tournament */
function itemView(tournament) {
  const { tournamentId, title } = tournament;
  return h(
    "li.item",
    { key: tournamentId },
    h(
      "p.row",
      {},
      h("a", { href: tournamentLink(tournamentId) }, tournamentId),
      h("bdi", {}, title),
    ),
    summaryView(tournament),
  );
}

/** @param {pb.Series} series */
function seriesView({ seriesId, tournament, recurrence, nextTournamentId, nextAtMs }) {
  const { weekdays, hour, minute, timeZone } = recurrence;
  const time = [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
  const title = tournament.title || seriesId;
  return h(
    "li.item",
    { key: seriesId },
    h(
      "div.row.apart",
      {},
      h("strong", {}, h("bdi", {}, title)),
      keepsOrder() &&
        actButton(say("do.stop"), {
          about: title,
          isGrave: true,
          explained: say("do.stop.explained"),
          send: (_, common) => call("TournamentService/StopSeries", { seriesId, ...common }),
        }),
    ),
    h(
      "p",
      {},
      weekdays.map(dayName).join(", "),
      ` · ${time} · `,
      timeZone || say("series.clubZone"),
    ),
    nextTournamentId &&
      h(
        "p.row",
        {},
        h("a", { href: tournamentLink(nextTournamentId) }, nextTournamentId),
        h("span.faint", {}, say("series.next", { when: moment(nextAtMs) })),
      ),
  );
}

/** @param {string} tournamentId @returns {import("../main.js").Screen} */
export function tournamentScreen(tournamentId) {
  /** @type {pb.Tournament} */
  let tournament;
  const standings = new Paged(async (pageToken) => {
    const page = await call("TournamentService/GetTournament", { tournamentId, pageToken });
    tournament = page.tournament;
    return [page.standings, page.nextPageToken];
  });
  return {
    everyMs: LIVE_MS,
    reload: () => standings.reload(),
    view: () => [
      h("h1", {}, h("bdi", {}, tournament ? titleOf(tournament) : tournamentId)),
      tournament && detailsView(tournament),
      standings.list((line) => entrantView(tournament, line), sayOfTournaments("entrants.none")),
    ],
  };
}

/** @param {pb.Tournament} tournament */
function detailsView(tournament) {
  const { tournamentId, invitation, hostId, rules, endedAtMs, cancelled } = tournament;
  const code = rules.private ? invitation : tournamentId;
  const link = new URL(`./${tournamentLink(code)}`, location.href).href;
  return h(
    "section",
    {},
    summaryView(tournament),
    h("p", {}, sayOrOfTournaments(cancelled)),
    hostId && h("p.row", {}, sayOfTournaments("host"), playerLink(hostId)),
    code && field(say("tournament.link"), { name: "link", readonly: true, value: link }),
    keepsOrder() &&
      !endedAtMs &&
      h(
        "div.buttons",
        {},
        actButton(sayOfTournaments("cancel"), {
          about: titleOf(tournament),
          isGrave: true,
          reason: "required",
          explained: sayOfTournaments("cancel.about"),
          send: (_, common) =>
            call("TournamentService/CancelTournament", { tournamentId, ...common }),
        }),
      ),
  );
}

/** @param {pb.Tournament} tournament @param {pb.Entrant} entrant */
function entrantView({ rules, endedAtMs }, entrant) {
  const { playerId, place, rounds, prize, tableId, left, away } = entrant;
  return h(
    "li.item",
    { key: playerId },
    h(
      "p.row",
      {},
      place > 0 && h("strong", {}, amount(place)),
      playerLink(playerId),
      rounds > 0 && h("span", {}, scoreText(rules.scoring, entrant)),
      prize > 0 && h("span.tag.notable", {}, say("acts.chips", { chips: prize })),
      (left || (away && !endedAtMs)) && h("span.tag", {}, t(left ? "seat.left" : "seat.away")),
      tableId && h("a", { href: `#/table/${tableId}` }, say("table", { id: tableId })),
    ),
  );
}
