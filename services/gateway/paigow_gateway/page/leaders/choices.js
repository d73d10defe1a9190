/** Which board is shown. It is kept in the address, as in `#/leaders/2026-W07_accuracy_private`. */

export const PERIODS = /** @type {const} */ (["week", "month", "all"]);
export const MEASURES = /** @type {const} */ (["winnings", "accuracy"]);
export const ROUNDS = /** @type {const} */ (["public", "private", "with_bots", "all"]);

/**
 * @typedef {object} Choices
 * @property {(typeof PERIODS)[number]} period
 * @property {string} season its name, or empty for the one that is running
 * @property {(typeof MEASURES)[number]} measure
 * @property {(typeof ROUNDS)[number]} rounds
 */

/** @param {string} code the end of the address @returns {Choices} */
export function choicesIn(code) {
  const [when, measure, ...rounds] = code.split("_");
  const [season = "", week] = /^\d{4}-(W)?\d\d$/.exec(when) ?? [];
  return {
    period: PERIODS.find((one) => one === when) ?? (season && !week ? "month" : "week"),
    season,
    measure: MEASURES.find((one) => one === measure) ?? "winnings",
    rounds: ROUNDS.find((one) => one === rounds.join("_")) ?? "public",
  };
}

/** @param {Choices} choices */
export const addressOf = ({ period, season, measure, rounds }) =>
  `#/leaders/${season || period}_${measure}_${rounds}`;

/**
 * Returns the fields that name a kind of board in a request.
 * @param {Choices} choices
 */
export const fieldsOf = ({ period, measure, rounds }) => ({
  period: period === "all" ? "PERIOD_ALL_TIME" : `PERIOD_${period.toUpperCase()}`,
  measure: `MEASURE_${measure.toUpperCase()}`,
  rounds: `ROUNDS_${rounds.toUpperCase()}`,
});
