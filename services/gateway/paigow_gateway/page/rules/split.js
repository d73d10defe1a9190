/** Names the two hands of a setting as the player lays it out. The server judges it at Submit. */

import { ENUMS } from "../net/schema.js";
import { compare, evaluate } from "./ranking.js";

/**
 * @param {string[]} seven
 * @param {string[]} low
 * @returns {pb.Split}
 */
export function splitOf(seven, low) {
  const [five, two] = [seven.filter((card) => !low.includes(card)), low].map(evaluate);
  return { low, legal: compare(five, two) > 0, highValue: valueOf(five), lowValue: valueOf(two) };
}

/** @param {number[]} value @returns {pb.HandValue} */
function valueOf([number, ...ranks]) {
  return { category: /** @type {pb.Category} */ (ENUMS.Category[number]), ranks, description: "" };
}
