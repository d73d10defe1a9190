/** Winnings, luck and accuracy: in all, as charts over time, and as a table. */

import { amount, currentLanguage, signed, t } from "../text/translate.js";
import { gain, grid } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { lineChart } from "./chart.js";
import { say } from "./text/say.js";

/** @import { Child } from "../ui/dom.js" */

const LONGEST_MONTH = 31;

/** @param {pb.ProgressPoint} point a day, a month or a year */
function dateOf({ day, days }) {
  return new Date(day).toLocaleDateString(currentLanguage(), {
    day: days === 1 ? "numeric" : undefined,
    month: days <= LONGEST_MONTH ? "short" : undefined,
    year: "numeric",
    timeZone: "UTC",
  });
}

/** @param {number} value */
const bets = (value) => value.toLocaleString(currentLanguage(), { maximumFractionDigits: 4 });

/** @param {pb.ProgressPoint} point */
const bestShare = ({ ratedHands, mistakes }) =>
  (1 - mistakes / ratedHands).toLocaleString(currentLanguage(), { style: "percent" });

/** @param {pb.ProgressPoint} total */
export function totalsView(total) {
  /** @type {[string, Child][]} */
  const figures = [
    [t("winnings"), gain(total.winnings)],
    [say("luck"), gain(total.luck)],
    [t("rounds"), amount(total.hands)],
    [say("rated"), amount(total.ratedHands)],
    [say("bestShare"), total.ratedHands ? bestShare(total) : "–"],
    [say("gaveUp"), total.ratedHands ? bets(total.gaveUp) : "–"],
  ];
  const figure = (/** @type {[string, Child]} */ [label, value]) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, value));
  return h("dl.figures", {}, figures.map(figure));
}

/** @param {number[]} values */
function runningTotals(values) {
  let total = 0;
  return [0, ...values.map((value) => (total += value))];
}

/** @param {pb.PlayerProgress} progress */
export function chipsView({ points, total }) {
  const played = points.filter((point) => point.hands);
  if (!played.length) return section("chips", h("p", {}, say("chips.none")));
  const [from, to] = [played[0], played[played.length - 1]].map(dateOf);
  const line = (/** @type {"winnings" | "luck"} */ key, /** @type {string} */ label) => ({
    key,
    label,
    values: runningTotals(played.map((point) => point[key])),
  });
  const [winnings, luck] = [total.winnings, total.luck].map(signed);
  const cost = Math.round(total.gaveUpChips);
  return section(
    "chips",
    lineChart({
      lines: [line("winnings", t("winnings")), line("luck", say("luck"))],
      ends: [played.length > 1 ? from : say("start"), to],
      description: say("chips.chart", { from, to, winnings, luck }),
      format: signed,
      leastStep: 1,
    }),
    h("p.faint", {}, say("chips.about"), " ", cost > 0 && say("chips.cost", { chips: cost })),
    table([t("rounds"), t("winnings"), say("luck")], played, (point) => [
      amount(point.hands),
      gain(point.winnings),
      gain(point.luck),
    ]),
  );
}

/** @param {pb.PlayerProgress} progress */
export function accuracyView({ points }) {
  const rated = points.filter((point) => point.ratedHands);
  const about = h("p.faint", { key: "about" }, say("accuracy.about"));
  if (!rated.length) return section("accuracy", h("p", {}, say("accuracy.none")), about);
  const ends = [rated[0], rated[rated.length - 1]];
  const [[from, to], [first, last]] = [ends.map(dateOf), ends.map(({ gaveUp }) => bets(gaveUp))];
  return section(
    "accuracy",
    lineChart({
      // It hangs from 0, so that up is better here too.
      lines: [{ key: "gave-up", label: say("gaveUp"), values: rated.map(({ gaveUp }) => -gaveUp) }],
      ends: [from, to],
      description: say("accuracy.chart", { from, to, first, last }),
      format: (value) => bets(Math.abs(value)),
      leastStep: 0.001,
    }),
    about,
    table([say("rated"), say("bestShare"), say("gaveUp")], rated, (point) => [
      amount(point.ratedHands),
      bestShare(point),
      bets(point.gaveUp),
    ]),
  );
}

/** @param {"chips" | "accuracy"} key @param {Child[]} children */
const section = (key, ...children) => h("section.box", { key }, h("h2", {}, say(key)), children);

/**
 * @param {string[]} headings
 * @param {pb.ProgressPoint[]} points
 * @param {(point: pb.ProgressPoint) => Child[]} cells
 */
function table(headings, points, cells) {
  const rows = points.map((point) => [dateOf(point), ...cells(point)]).reverse();
  return h(
    "details",
    {},
    h("summary", {}, say("table")),
    h("p.faint", {}, say("steps")),
    grid([say("when"), ...headings], rows),
  );
}
