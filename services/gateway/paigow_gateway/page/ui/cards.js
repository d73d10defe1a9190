/** Small rows of cards, which a screen reader reads out by name. */

import { cardName, handName, inReadingOrder } from "../text/hands.js";
import { cardFace } from "./card_art.js";
import { h } from "./dom.js";

/** @param {string[]} cards @param {string} [marked] a card to draw the eye to */
export function cardRow(cards, marked) {
  const label = cards.map(cardName).join(", ");
  return h(
    "span.card-row",
    { role: "img", "aria-label": label },
    cards.map((card) => {
      const face = cardFace(card, "compact");
      return card === marked ? h("span.marked", {}, face) : face;
    }),
  );
}

/** @param {string[]} high @param {string[]} low */
export function settingRow(high, low) {
  return h("span.setting-row", {}, cardRow(high), cardRow(low));
}

export function hiddenCards() {
  return h(
    "span.hidden-cards",
    {},
    Array.from({ length: 7 }, () => h("span.card-back")),
  );
}

/**
 * Shows cards with their hand's name under them.
 * @param {string[]} cards
 * @param {pb.HandValue} value
 * @param {import("./dom.js").Child} [verdict]
 */
export function namedHand(cards, value, verdict) {
  return h(
    "div.named-hand",
    {},
    cardRow(inReadingOrder(cards, value)),
    h("span.named", {}, handName(value)),
    verdict,
  );
}
