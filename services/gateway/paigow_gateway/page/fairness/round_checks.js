/** The checks of a finished round that need nothing but the round itself. */

import { RULES_VERSION, settle } from "../rules/payout.js";
import { fromBase64 } from "./bytes.js";
import { referenceOf } from "./evidence.js";
import { deal, shuffle, SHUFFLE_VERSION } from "./shuffle.js";
import { signedShowdown } from "./signed_events.js";

/** @import { Key } from "../text/translate.js" */
/** @typedef {{verdict: "passed" | "failed" | "unchecked", says: Key}} Check */

/** @param {boolean} holds @param {Key} passed @param {Key} failed @returns {Check} */
export const judged = (holds, passed, failed) =>
  holds ? { verdict: "passed", says: passed } : { verdict: "failed", says: failed };
/** @param {Key} says @returns {Check} */
export const unchecked = (says) => ({ verdict: "unchecked", says });

/** @param {unknown} first @param {unknown} second */
export const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);
/** @param {string[]} first @param {string[]} second */
export const sameCards = (first, second) => same([...first].sort(), [...second].sort());

/** @param {pb.Round} round */
export function checkShuffle({ showdown, hands }) {
  if (showdown.terms.shuffleVersion !== SHUFFLE_VERSION) return unchecked("verify.shuffleUnknown");
  const entropy = showdown.entropy.map((share) => fromBase64(share.value));
  const dealt = deal(shuffle(fromBase64(showdown.seed), entropy), hands.length);
  const logged = showdown.hands.map((hand) => hand.cards);
  const asShown = hands.every((hand, at) => sameCards([...hand.high, ...hand.low], dealt[at]));
  return judged(same(dealt, logged) && asShown, "verify.shufflePassed", "verify.shuffleFailed");
}

/**
 * Ranks the signed cards and pays by the signed terms. The server's hand values play no part.
 * @param {pb.Round} round
 */
export function checkPayout({ receipt }) {
  const told = signedShowdown(receipt);
  if (told && told.terms.rulesVersion !== RULES_VERSION) return unchecked("verify.payoutUnknown");
  const paid = told?.hands.map((hand) => hand.chips);
  const isRight = told !== null && same(settle(told.hands, told.terms), paid);
  return judged(isRight, "verify.payoutPassed", "verify.payoutFailed");
}

/**
 * Whether the signed bytes hold the very round that the page shows.
 * @param {pb.Round} round
 */
export function receiptTells({ receipt, reference, showdown, hands }) {
  const told = signedShowdown(receipt);
  if (!told) return false;
  const toldHands = told.hands.map(({ playerId, cards, lowPositions, chips }) => {
    return [playerId, cards, lowPositions.map((at) => cards[at]).sort(), chips];
  });
  const shownHands = hands.map(({ playerId, low, chips }, at) => {
    return [playerId, showdown.hands[at]?.cards, [...low].sort(), chips];
  });
  /** @param {Pick<pb.Showdown, "seed" | "entropy"> & {terms: Omit<pb.Terms, "payTable">}} one */
  const facts = ({ seed, entropy, terms }) => [
    [seed, terms.bet, terms.shuffleVersion],
    entropy.map(({ playerId, value }) => [playerId, value]),
  ];
  return same(
    [referenceOf(told.tableId, told.round), facts(told), toldHands],
    [reference, facts(showdown), shownHands],
  );
}
