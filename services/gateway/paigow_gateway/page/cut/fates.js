/** Counts a round as not cut by the player, and tells them. */

import { sameCards } from "../fairness/round_checks.js";
import { fateOf, firstCards, keepFate } from "./records.js";
import { reportLeftOut, reportMishap } from "./reports.js";

/** @import { Absence, RoundId } from "./records.js" */

/** @param {RoundId} id @param {Absence} absence */
export function noteLeftOut(id, absence) {
  if (fateOf(id)) return;
  keepFate(id, absence);
  reportLeftOut(absence, id.reference);
}

/**
 * Keeps the player's cards. Other cards under the same number are a round of their own, which no
 * lock stands behind.
 * @param {RoundId} id
 * @param {string[]} cards
 * @returns {boolean} whether they are the first cards given for the round
 */
export function noteCards(id, cards) {
  if (sameCards(firstCards(id, cards), cards)) return true;
  const again = { ...id, epoch: `${id.epoch} ${[...cards].sort().join("")}` };
  keepFate(again, "unproven");
  reportMishap("otherCards", again);
  return false;
}
