/** A finished round, explained from one player's side: each duel, and what the best setting was. */

import { downloadRound } from "../fairness/receipts_file.js";
import { playerName } from "../identity/player_name.js";
import { nameOf, playerOf } from "../net/names.js";
import { myId } from "../net/session.js";
import { categoryName, closeCallText } from "../text/hands.js";
import { amount, dateAndTime, t, tOr } from "../text/translate.js";
import { namedHand } from "../ui/cards.js";
import { button, gain } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openVerification } from "./verification.js";

/** @type {Record<string, pb.Outcome>} */
const OPPOSITE = {
  OUTCOME_WIN: "OUTCOME_LOSE",
  OUTCOME_LOSE: "OUTCOME_WIN",
  OUTCOME_TIE: "OUTCOME_TIE",
};

/**
 * Whose side each round is being read from.
 * @type {WeakMap<pb.Round, string>}
 */
const sides = new WeakMap();

/** @param {pb.Round} round @param {pb.Review | undefined} review */
export function showdownView(round, review) {
  const wanted = sides.get(round) ?? myId();
  const own = round.hands.find((hand) => hand.playerId === wanted) ?? round.hands[0];
  const opponents = round.hands.filter((hand) => hand !== own);
  return h(
    "div.showdown",
    {},
    h(
      "p.faint",
      {},
      `${t("round", { number: round.reference })} · ${t("bet")} ${amount(round.showdown.terms.bet)} · ${dateAndTime(round.atMs)}`,
    ),
    h(
      "div.side",
      {},
      h(
        "div.duel-head",
        {},
        h(
          "span",
          { key: own.playerId, tabindex: -1, "data-focus": own.playerId },
          playerName(own.playerId),
          botLabel(own),
        ),
        gain(own.chips),
      ),
      h("div.two-hands", {}, namedHand(own.high, own.highValue), namedHand(own.low, own.lowValue)),
      setByNote(own),
      review && own.playerId === myId() && reviewView(review, own),
    ),
    h(
      "ul.duels",
      {},
      opponents.map((opponent) => duelView(round, own, opponent)),
    ),
    h(
      "div.buttons",
      {},
      button([icon("shield"), t("verify")], () => openVerification(round)),
      button([icon("download"), t("verify.download")], () => downloadRound(round)),
    ),
  );
}

/** @param {pb.PlayedHand} hand */
const botLabel = ({ playerId }) => playerOf(playerId)?.bot && h("span.bot-label", {}, t("bot"));

/** @param {pb.PlayedHand} hand */
const setByNote = ({ setBy }) => setBy !== "SET_BY_PLAYER" && h("p.faint", {}, tOr(setBy, ""));

/**
 * Returns the duel from `own`'s side. The server gives each once, from the side of its first
 * player.
 * @param {pb.Round} round
 * @param {string} own
 * @param {string} other
 * @returns {pb.Duel}
 */
function duelBetween({ duels }, own, other) {
  const found = duels.find(({ firstPlayerId, secondPlayerId }) =>
    [own, other].every((id) => id === firstPlayerId || id === secondPlayerId),
  );
  const duel = /** @type {pb.Duel} */ (found);
  if (duel.firstPlayerId === own) return duel;
  return { ...duel, high: OPPOSITE[duel.high], low: OPPOSITE[duel.low], chips: -duel.chips };
}

/** @param {pb.Round} round @param {pb.PlayedHand} own @param {pb.PlayedHand} opponent */
function duelView(round, own, opponent) {
  const duel = duelBetween(round, own.playerId, opponent.playerId);
  // The name of two cards gives both their ranks, so only five cards can need this.
  const closeCall = closeCallText([own.high, own.highValue], [opponent.high, opponent.highValue]);
  const isMine = own.playerId === myId();
  /** @param {string} outcome */
  const verdict = (outcome) =>
    h(
      "span.verdict",
      { class: outcome },
      tOr(isMine ? `you.${outcome}` : outcome, outcome, { name: nameOf(own.playerId) }),
    );
  const changeSide = button(
    playerName(opponent.playerId),
    () => sides.set(round, opponent.playerId),
    { class: "link", title: t("showdown.theirSide"), "data-focus": opponent.playerId },
  );
  return h(
    "li.duel",
    { key: opponent.playerId },
    h(
      "div.duel-head",
      {},
      h(
        "span",
        {},
        h("span.faint", {}, t("showdown.against"), " "),
        changeSide,
        botLabel(opponent),
      ),
      gain(duel.chips),
    ),
    h(
      "div.two-hands",
      {},
      namedHand(opponent.high, opponent.highValue, verdict(duel.high)),
      namedHand(opponent.low, opponent.lowValue, verdict(duel.low)),
    ),
    closeCall && h("p.kicker", {}, closeCall),
    explanation(duel, duel.high === "OUTCOME_WIN" ? own : opponent, round.showdown.terms.bet),
    setByNote(opponent),
  );
}

/** @param {pb.Duel} duel @param {pb.PlayedHand} highWinner @param {number} bet */
function explanation({ special, high, low, chips }, highWinner, bet) {
  if (special) {
    const values = {
      hand: categoryName(highWinner.highValue.category),
      bets: Math.abs(chips) / bet,
    };
    const theirLow = high === "OUTCOME_WIN" ? low : OPPOSITE[low];
    return h("p.why.special", {}, tOr(`why.special.${theirLow}`, "", values));
  }
  if (high === low) return h("p.why", {}, t(chips ? "why.both" : "why.tied"));
  return h("p.why", {}, t(chips ? "why.winAndTie" : "why.oneEach"));
}

/** @param {pb.Review} review @param {pb.PlayedHand} hand */
function reviewView({ bestHigh, bestLow, bestHighValue, bestLowValue, gaveUp }, { setBy }) {
  const whose = setBy === "SET_BY_PLAYER" ? "review" : "review.house";
  if (!gaveUp) return h("p.review.best", {}, icon("check"), t(`${whose}.best`));
  return h(
    "div.review",
    {},
    h("p", {}, t(`${whose}.${gaveUp < 0.001 ? "almost" : "gaveUp"}`, { bets: gaveUp })),
    h("div.two-hands", {}, namedHand(bestHigh, bestHighValue), namedHand(bestLow, bestLowValue)),
  );
}
