/** The order of hands in version 1 of docs/rules.md. A test holds it to the server's own rules. */

const JOKER = "Jk";
const ACE = 14;
const RANKS = Array.from({ length: 13 }, (_, at) => ACE - at);
/** Best first, so that the first to fit is the joker's best reading. A-2-3-4-5 is second. */
const STRAIGHTS = [
  RANKS.slice(0, 5),
  [ACE, 5, 4, 3, 2],
  ...RANKS.slice(1, 9).map((top) => [0, 1, 2, 3, 4].map((below) => top - below)),
];

// Categories have the numbers of game.proto, as a pay table's rows do.
const [HIGH_CARD, STRAIGHT, FLUSH, STRAIGHT_FLUSH] = [1, 5, 6, 9];
/**
 * By how many there are of each rank that repeats.
 * @type {Record<string, number>}
 */
const CATEGORY_OF_SETS = { 2: 2, 22: 3, 3: 4, 32: 7, 4: 8, 5: 10 };

/** @param {string} card */
const rankOf = (card) => (card === JOKER ? ACE : "23456789TJQKA".indexOf(card[0]) + 2);

/**
 * Values five cards or two: the category, and then the ranks that decide, most important first.
 * @param {string[]} cards
 */
export function evaluate(cards) {
  const natural = cards.filter((card) => card !== JOKER);
  const held = new Set(natural.map(rankOf));
  if (cards.length === 5 && held.size === natural.length) {
    const isSuited = natural.every((card) => card[1] === natural[0][1]);
    const straight = STRAIGHTS.find((run) => [...held].every((rank) => run.includes(rank)));
    if (straight) return [isSuited ? STRAIGHT_FLUSH : STRAIGHT, ...straight];
    const joker = natural.length < 5 && RANKS.find((rank) => !held.has(rank));
    if (isSuited) return [FLUSH, ...RANKS.filter((rank) => held.has(rank) || rank === joker)];
  }
  /** @param {number} rank */
  const count = (rank) => cards.filter((card) => rankOf(card) === rank).length;
  const ranks = RANKS.filter(count).sort((first, second) => count(second) - count(first));
  const sets = ranks.map(count).filter((size) => size > 1);
  return [CATEGORY_OF_SETS[sets.join("")] ?? HIGH_CARD, ...ranks];
}

/**
 * Returns 1 if the first value is the greater, -1 if the second is, and 0 for a tie. More cards win
 * what would be a tie.
 * @param {number[]} first
 * @param {number[]} second
 */
export function compare(first, second) {
  for (let at = 0; at < Math.max(first.length, second.length); at++) {
    if (first[at] !== second[at]) return Math.sign((first[at] ?? 0) - (second[at] ?? 0));
  }
  return 0;
}
