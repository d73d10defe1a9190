/** The player's setting beside the best one, and why that is better. */

import { categoryName, handName } from "../text/hands.js";
import { signed, t } from "../text/translate.js";
import { namedHand } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { mistakeLesson, mistakeName } from "./text/mistakes.js";
import { say } from "./text/say.js";

/** Less than this would be shown as 0. */
const LEAST_SHOWN = 0.001;

/** @param {pb.Review} review */
export function verdictText({ gaveUp }) {
  if (!gaveUp) return t("review.best");
  return gaveUp < LEAST_SHOWN ? say("almost") : say("gaveUp", { bets: gaveUp });
}

/**
 * Says it all in brief, for a screen reader.
 * @param {pb.ReviewSettingResponse} answer
 */
export function reviewText({ review, mistake }) {
  if (!mistake) return verdictText(review);
  const names = { high: handName(review.bestHighValue), low: handName(review.bestLowValue) };
  return `${verdictText(review)} ${mistakeLesson(mistake)} ${say("best")}: ${t("arranged", names)}`;
}

/** @param {import("./drill.js").Turn} turn @param {pb.ReviewSettingResponse} answer */
export function reviewView({ hand, arrangement }, answer) {
  const { review, mistake, highValue, lowValue, houseWayGaveUp } = answer;
  const { cards, low } = arrangement;
  const high = cards.filter((card) => !low.includes(card));
  const own = [namedHand(high, highValue), namedHand(low, lowValue)];
  const best = [
    namedHand(review.bestHigh, review.bestHighValue),
    namedHand(review.bestLow, review.bestLowValue),
  ];
  return h(
    "section.box",
    { key: "review", after: bringIntoSight },
    mistake
      ? [
          h("h2", {}, mistakeName(mistake)),
          h("p", {}, mistakeLesson(mistake), " ", specialNote(hand.payTable, answer)),
        ]
      : h("h2.won", {}, icon("check"), say("best")),
    h(
      "div.settings",
      {},
      settingView("best", mistake && say("best"), best, review.bestExpected),
      mistake && settingView("yours", say("yours"), own, review.bestExpected - review.gaveUp),
    ),
    houseWayGaveUp >= LEAST_SHOWN &&
      h("p.faint", {}, say("house.gaveUp", { bets: houseWayGaveUp })),
    !houseWayGaveUp && h("p.faint", {}, say("house.best")),
  );
}

/** @type {WeakSet<Element>} */
const seen = new WeakSet();

/**
 * Scrolls once to the best setting, which on a phone is below the screen's edge.
 * @param {Element} box
 */
function bringIntoSight(box) {
  if (!seen.has(box)) box.querySelector(".best")?.scrollIntoView({ block: "nearest" });
  seen.add(box);
}

/**
 * Points out a special hand that only the best setting plays.
 * @param {pb.PayTable} payTable
 * @param {pb.ReviewSettingResponse} answer
 */
function specialNote({ rows }, { review, highValue }) {
  const [best, own] = [review.bestHighValue, highValue].map(
    (value) => rows.find((row) => row.category === value.category)?.win ?? 100,
  );
  return best > own && say("special", { hand: categoryName(review.bestHighValue.category) });
}

/**
 * @param {string} key
 * @param {string} title
 * @param {import("../ui/dom.js").Child} hands
 * @param {number} expected
 */
function settingView(key, title, hands, expected) {
  return h(
    `div.setting.${key}`,
    { key },
    title && h("h3", {}, title),
    h("div.two-hands", {}, hands),
    h("p.worth", {}, say("worth", { bets: signed(Math.round(expected * 1000) / 1000) })),
  );
}
