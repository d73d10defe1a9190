/** Small rows of cards, which a screen reader reads out by name. */

import { cardName, handName, inReadingOrder } from "../text/hands.js";
import { cardFace } from "./card_art.js";
import { h } from "./dom.js";

/** @param {string[]} cards */
export function cardRow(cards) {
  const label = cards.map(cardName).join(", ");
  return h(
    "span.card-row",
    { role: "img", "aria-label": label },
    cards.map((card) => cardFace(card, "compact")),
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
