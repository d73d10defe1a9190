/** Who wins what, in version 1 of docs/rules.md. */

import { compare, evaluate } from "./ranking.js";

export const RULES_VERSION = 1;

const ONE_BET = 100n;

/** @typedef {{cards: string[], lowPositions: number[]}} Setting */
/** @typedef {{bet: number, payRows: Record<"category" | "win" | "tie" | "lose", number>[]}} Stakes */
/** @typedef {{high: number[], low: number[]}} Values */

/** @param {Setting} setting @returns {Values | null} null unless it is legal */
function valuesOf({ cards, lowPositions }) {
  const low = cards.filter((_, at) => lowPositions.includes(at));
  const high = cards.filter((_, at) => !lowPositions.includes(at));
  if (low.length !== 2 || high.length !== 5) return null;
  const values = { high: evaluate(high), low: evaluate(low) };
  return compare(values.high, values.low) > 0 ? values : null;
}

/**
 * Returns what `own` takes from `other`, which is 0 unless it wins their duel.
 * @param {Values} own
 * @param {Values} other
 * @param {Stakes} stakes
 */
function winnings(own, other, { bet, payRows }) {
  const [high, low] = [compare(own.high, other.high), compare(own.low, other.low)];
  const special = high > 0 && payRows.find((row) => row.category === own.high[0]);
  if (!special) return high + low > 0 ? bet : 0;
  const hundredths = low > 0 ? special.win : low < 0 ? special.lose : special.tie;
  return Number((BigInt(bet) * BigInt(hundredths)) / ONE_BET);
}

/**
 * Returns the chips that each player wins or loses, or null if a setting is not legal.
 * @param {Setting[]} settings
 * @param {Stakes} stakes
 */
export function settle(settings, stakes) {
  const all = settings.map(valuesOf);
  if (!all.every((values) => values !== null)) return null;
  return all.map((own) =>
    all.reduce(
      (sum, other) => sum + winnings(own, other, stakes) - winnings(other, own, stakes),
      0,
    ),
  );
}
