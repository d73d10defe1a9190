/** The order in which the player has laid out seven cards: five, then two. It outlasts a reload. */

import { myId } from "../net/session.js";
import { splitOf } from "../rules/split.js";
import { Shelf } from "../storage.js";
import { inReadingOrder, rankOf } from "../text/hands.js";

export const HIGH_CARDS = 5;

/** @type {Shelf<string[]>} */
const saved = new Shelf("arrangement", 50);

/** @param {string[]} cards */
const highestFirst = (cards) => [...cards].sort((first, second) => rankOf(second) - rankOf(first));

export class Arrangement {
  /**
   * The position of the selected card.
   * @type {number | null}
   */
  selected = null;
  /** Submit has been clicked, and not refused. */
  isSent = false;
  #key;

  /** @param {string} tableId empty in practice, which keeps nothing @param {pb.Hand} hand */
  constructor(tableId, hand) {
    this.#key = tableId && `${myId()}/${tableId}-${hand.round}`;
    this.hand = hand;
    const before = saved.get(this.#key);
    this.cards =
      before && hand.cards.every((card) => before.includes(card))
        ? before
        : highestFirst(hand.cards);
  }

  /** @param {pb.Hand} hand */
  update(hand) {
    this.hand = hand;
    if (!hand.submittedLow.length) return;
    this.selected = null;
    // Another tab or the time limit may have set it.
    if (!hand.submittedLow.every((card) => this.low.includes(card))) this.setLow(hand.submittedLow);
  }

  get isOpen() {
    return !this.isSent && !this.hand.submittedLow.length;
  }

  get low() {
    return this.cards.slice(HIGH_CARDS);
  }

  get split() {
    return splitOf(this.cards, this.low);
  }

  /**
   * Selects a card, unselects it, or swaps it with the one that is selected.
   * @param {number} position
   */
  pick(position) {
    if (this.selected === null) this.selected = position;
    else this.swap(this.selected, position);
  }

  /** @param {number} first @param {number} second */
  swap(first, second) {
    const cards = [...this.cards];
    [cards[first], cards[second]] = [cards[second], cards[first]];
    this.#lay(cards);
  }

  /** @param {string[]} low */
  setLow(low) {
    const { highValue, lowValue } = splitOf(this.cards, low);
    const high = this.cards.filter((card) => !low.includes(card));
    this.#lay([...inReadingOrder(high, highValue), ...inReadingOrder(low, lowValue)]);
  }

  /** @param {string[]} cards */
  #lay(cards) {
    [this.cards, this.selected] = [cards, null];
    if (this.#key) saved.put(this.#key, cards);
  }
}
