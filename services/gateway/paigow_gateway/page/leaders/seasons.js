/** One season's board, and the winners of the seasons before it. */

import { call } from "../net/calls.js";
import { amount, currentLanguage, dateAndTime, t } from "../text/translate.js";
import { button, gain } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Pages } from "../ui/pages.js";
import { fieldsOf } from "./choices.js";
import { leadersGrid, placeAndName } from "./rows.js";
import { say } from "./text/say.js";

/**
 * @import { Choices } from "./choices.js"
 * @typedef {(season: string) => void} ShowSeason
 */

const PODIUMS_PER_PAGE = 6;
const DAY_MS = 86_400_000;

/**
 * Goes by its name and not its moments, since the browser may not know the club's zone.
 * @param {pb.Season} season
 */
function seasonTitle(season) {
  if (season.period === "PERIOD_ALL_TIME") return say("period.all");
  const dates = (/** @type {Intl.DateTimeFormatOptions} */ style) =>
    new Intl.DateTimeFormat(currentLanguage(), { ...style, timeZone: "UTC" });
  if (season.period === "PERIOD_MONTH")
    return dates({ month: "long", year: "numeric" }).format(new Date(season.name));
  // The first week of a year is the one with the 4th of January.
  const [year, week] = season.name.split("-W").map(Number);
  const fourth = new Date(Date.UTC(year, 0, 4));
  const monday = fourth.getTime() + (7 * (week - 1) - ((fourth.getUTCDay() + 6) % 7)) * DAY_MS;
  return dates({ dateStyle: "medium" }).formatRange(monday, monday + 6 * DAY_MS);
}

/** @param {Choices} choices @param {pb.BoardLine} line */
function scoreOf({ measure }, { winnings, gaveUp }) {
  if (measure === "winnings") return gain(winnings);
  const digits = { minimumFractionDigits: 4, maximumFractionDigits: 4 };
  return h("span.gain", {}, gaveUp.toLocaleString(currentLanguage(), digits));
}

/** @param {Choices} choices @param {ShowSeason} show */
export function seasonBoard(choices, show) {
  /** @type {pb.GetBoardResponse | undefined} */
  let board;
  const lines = new Pages(
    async (pageToken) => {
      // A later page is of the same season, even if another has begun meanwhile.
      const season = board?.season.name ?? choices.season;
      board = await call("SeasonService/GetBoard", { ...fieldsOf(choices), season, pageToken });
      return [board.lines, board.nextPageToken];
    },
    (line) => line.playerId,
  );
  const isAccuracy = choices.measure === "accuracy";
  const cells = (/** @type {pb.BoardLine} */ line) => [
    amount(isAccuracy ? line.ratedHands : line.hands),
    scoreOf(choices, line),
  ];
  return () => {
    if (!board) return h("section.box", { key: "board" }, lines.footer());
    const { season, own, minHands } = board;
    const headings = [say("hands"), isAccuracy ? say("gaveUp") : t("winnings")];
    const ends = { when: dateAndTime(season.endMs), zone: season.timeZone };
    return h(
      "section.box",
      { key: "board" },
      seasonHead(season, show),
      board.catchingUp && h("p.summary", {}, say("catchingUp")),
      isAccuracy && h("p.faint", { key: "solver" }, say("accuracy.solver")),
      h("p.standing", {}, standingText(board)),
      leadersGrid(headings, lines.items, own?.place ? own : undefined, cells) ||
        h("p.empty-list", {}, say("board.empty")),
      lines.footer(),
      isAccuracy && h("p.faint", {}, say("accuracy.about", { count: minHands })),
      isRunning(season) && season.endMs > 0 && h("p.faint", {}, say("ends", ends)),
    );
  };
}

/** @param {pb.Season} season */
const isRunning = (season) => !season.next;

/** @param {pb.Season} season @param {ShowSeason} show */
function seasonHead(season, show) {
  const step = (/** @type {"earlier" | "later"} */ key, /** @type {string} */ to) =>
    to && button(say(key), () => show(to), { key, "data-focus": key });
  return h(
    "div.season-head",
    {},
    // The focus comes back here when the board under it has been replaced.
    h("h2", { tabindex: -1, "data-next": true }, seasonTitle(season)),
    step("earlier", season.previous),
    step("later", season.next),
  );
}

/** @param {pb.GetBoardResponse} board */
function standingText({ season, own, players, handsLacking }) {
  if (own?.place) return say("own.place", { place: own.place, players });
  const canStill = handsLacking > 0 && isRunning(season);
  return canStill ? say("own.lacking", { count: handsLacking }) : say("own.none");
}

/** @param {Choices} choices @param {ShowSeason} show */
export function pastWinners(choices, show) {
  const { period } = choices;
  if (period === "all") return () => null;
  const podiums = new Pages(
    async (pageToken) => {
      const request = { ...fieldsOf(choices), pageSize: PODIUMS_PER_PAGE, pageToken };
      const page = await call("SeasonService/ListWinners", request);
      return [page.podiums, page.nextPageToken];
    },
    (podium) => podium.season.name,
  );
  const podiumView = (/** @type {pb.ListWinnersResponsePodium} */ { season, lines }) =>
    h(
      "li.box",
      { key: season.name },
      button(seasonTitle(season), () => show(season.name), { class: "link" }),
      h(
        "ol",
        {},
        lines.map((line) => h("li", {}, placeAndName(line), scoreOf(choices, line))),
      ),
    );
  return () =>
    h(
      "section",
      { key: "winners" },
      h("h2", {}, say("winners")),
      podiums.items.length
        ? h("ul.podiums", {}, podiums.items.map(podiumView))
        : podiums.isLoaded && h("p.faint", {}, say(`winners.none.${period}`)),
      podiums.footer(),
    );
}
