/** Names for cards and for hand values. Nothing here judges a hand. */

import { t, tOr } from "./translate.js";

const RANKS = "23456789TJQKA";
const ACE = 14;

/** @param {number} rank */
const letter = (rank) => RANKS[rank - 2].replace("T", "10");
/** @param {"ranks.many" | "ranks.spoken"} list @param {number} rank */
const word = (list, rank) => t(list).split(" ")[rank - 2];

/**
 * Ranks a card for laying cards out in order, with the joker first.
 * @param {string} card
 */
export const rankOf = (card) => (card === "Jk" ? ACE + 1 : RANKS.indexOf(card[0]) + 2);

/**
 * Sorts the cards in the order of their value's ranks, so that a pair lies together and a straight
 * runs.
 * @param {string[]} cards
 * @param {pb.HandValue} value
 */
export function inReadingOrder(cards, value) {
  const { category, ranks } = value;
  const rising = isWheel(value) ? [ACE, 2, 3, 4, 5] : [...ranks].reverse();
  const order = category.includes("STRAIGHT") ? rising : ranks;
  const jokerRank = rankOfJoker(cards, value) ?? ACE;
  const place = (/** @type {string} */ card) =>
    order.indexOf(card === "Jk" ? jokerRank : rankOf(card));
  return [...cards].sort((first, second) => place(first) - place(second));
}

/**
 * Returns the rank that only the joker gives this hand, if there is one.
 * @param {string[]} cards
 * @param {pb.HandValue} value
 */
const rankOfJoker = (cards, { ranks }) => ranks.find((rank) => !cards.map(rankOf).includes(rank));

/** @param {pb.HandValue} value */
const isWheel = ({ category, ranks }) =>
  category.includes("STRAIGHT") && ranks[0] === ACE && ranks[1] === 5;

/** @param {string} card */
export function cardName(card) {
  if (card === "Jk") return t("joker");
  return tOr(`suit.${card[1]}`, card, { rank: word("ranks.spoken", rankOf(card)) });
}

/** @param {string} category */
export const categoryName = (category) => tOr(category, category);

/** @param {pb.HandValue} value */
export function handName(value) {
  const { category, ranks } = value;
  const [first, second = first] = ranks;

  return tOr(`hand.${category}`, category, {
    many: word("ranks.many", first),
    others: word("ranks.many", second),
    top: `${letter(first)}-${letter(second)}`,
    from: letter(isWheel(value) ? ACE : ranks[ranks.length - 1]),
    to: letter(isWheel(value) ? 5 : first),
  });
}

/** @typedef {[cards: string[], value: pb.HandValue]} ValuedHand */

/**
 * Says what decided between two hands, if their names do not: a kicker, or the wheel's high place.
 * @param {ValuedHand} one
 * @param {ValuedHand} other
 */
export function closeCallText(one, other) {
  const [[, first], [, second]] = [one, other];
  const at = first.ranks.findIndex((rank, place) => rank !== second.ranks[place]);
  if (first.category !== second.category || at < 0) return "";
  if (isWheel(first) || isWheel(second)) return t("why.wheel");
  if (handName(first) !== handName(second)) return "";
  const inOrder = first.ranks[at] > second.ranks[at] ? [one, other] : [other, one];
  const [higher, lower] = inOrder.map(([cards, value]) => {
    const rank = letter(value.ranks[at]);
    return value.ranks[at] === rankOfJoker(cards, value) ? t("why.jokerAs", { rank }) : rank;
  });
  return t("why.kicker", { hand: handName(first), higher, lower });
}
