/** Turns what the tree showed into checks for a player to read. */

/** @import { Check } from "../fairness/round_checks.js" */
/** @import { Proofs } from "./proofs.js" */

/** @type {Record<Proofs["rounds"][0]["inclusion"] | NonNullable<Proofs["history"]>, Check["verdict"]>} */
const VERDICTS = {
  proved: "passed",
  unanswered: "unchecked",
  absent: "unchecked",
  lost: "unchecked",
  false: "failed",
  first: "passed",
  extends: "passed",
  restored: "unchecked",
  forked: "failed",
  unsigned: "failed",
};

/**
 * Returns one check for each outcome, however many rounds had it.
 * @param {Proofs} proofs
 * @returns {Check[]}
 */
export function treeChecks({ rounds, history }) {
  const outcomes = [
    ...new Set(rounds.map(({ inclusion }) => inclusion)),
    ...(history ? [history] : []),
  ];
  return outcomes.map((outcome) => ({ verdict: VERDICTS[outcome], says: `tree.${outcome}` }));
}
