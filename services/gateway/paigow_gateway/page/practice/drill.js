/** One sitting of practice: the hand in front of the player, its review, and the score. */

import { call } from "../net/calls.js";
import { Arrangement } from "../table/arrangement.js";
import { cardName } from "../text/hands.js";
import { t } from "../text/translate.js";
import { announce } from "../ui/announcements.js";
import { Loading } from "../ui/loading.js";
import { attempt } from "../ui/notices.js";
import { reviewText } from "./review.js";

/**
 * @import { Exercise, Source } from "./sources.js"
 * @typedef {Exercise & {arrangement: Arrangement, answer?: pb.ReviewSettingResponse}} Turn
 */

let turns = 0;

export class Drill {
  /** @type {Turn | null} */
  turn = null;
  isOver = false;
  score = { best: 0, hands: 0 };
  /** The name of the one that the player has chosen, if they have. */
  payTable = "";
  loading = new Loading();
  #source;
  #signal;

  /** @param {Source} source @param {AbortSignal} signal aborts when the player leaves */
  constructor(source, signal) {
    this.#source = source;
    this.#signal = signal;
    this.next();
  }

  next() {
    this.loading.run(async () => {
      let exercise, payTable;
      // The player may choose another pay table while a hand is on its way.
      do exercise = await this.#source((payTable = this.payTable));
      while (payTable !== this.payTable);
      this.isOver = !exercise;
      this.turn = exercise && { ...exercise, arrangement: arrangementOf(exercise.hand) };
      const cards = this.turn?.arrangement.cards.map(cardName).join(", ");
      if (cards) this.#announce(t("dealt", { cards }));
    });
  }

  /** @param {Turn} turn */
  check(turn) {
    const { hand, arrangement } = turn;
    attempt(`practice ${arrangement.hand.round}`, async () => {
      [arrangement.isSent, arrangement.selected] = [true, null];
      try {
        turn.answer = await call("PracticeService/ReviewSetting", { hand, low: arrangement.low });
      } catch (error) {
        arrangement.isSent = false;
        throw error;
      }
      this.score.hands++;
      if (!turn.answer.mistake) this.score.best++;
      this.#announce(reviewText(turn.answer));
    });
  }

  /** @param {string} text */
  #announce(text) {
    if (!this.#signal.aborted) announce(text);
  }
}

/** @param {pb.PracticeHand} hand */
function arrangementOf({ cards }) {
  /** @type {Partial<pb.Hand>} */
  const hand = { round: ++turns, cards, submittedLow: [], houseWayLow: [] };
  return new Arrangement("", /** @type {pb.Hand} */ (hand));
}
