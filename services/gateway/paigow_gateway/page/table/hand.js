/** The player's own seven cards: moved by click, drag or key, named as they move, and submitted. */

import { commitEntropy, revealEntropy } from "../fairness/entropy.js";
import { keepSubmission } from "../fairness/evidence.js";
import { command } from "../net/calls.js";
import { cardName, handName, inReadingOrder } from "../text/hands.js";
import { t } from "../text/translate.js";
import { cardFace } from "../ui/card_art.js";
import { classNames, h } from "../ui/dom.js";
import { announce } from "../ui/announcements.js";
import { attempt } from "../ui/notices.js";
import { play } from "../ui/sound.js";
import { HIGH_CARDS } from "./arrangement.js";
import { cardSlots, dragCard, isEndOfDrag, preventFlings, slideCards } from "./card_motion.js";

/** @import { Arrangement } from "./arrangement.js" */
/** @import { Child } from "../ui/dom.js" */

/** @type {Record<string, number>} */
const STEP_OF_KEY = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {Arrangement} arrangement */
export function handView(arrangement) {
  const { split, hand, isOpen } = arrangement;
  const slots = arrangement.cards.map((_, position) => cardButton(arrangement, position));
  const looks = classNames({ live: true, foul: !split.legal, settled: !isOpen });
  return h("div.hand", { key: hand.round, class: looks }, twoHands(slots, split));
}

/**
 * Shows the last showdown's cards, or else their empty places.
 * @param {pb.PlayedHand | undefined} played
 */
export function restingHandView(played) {
  if (!played)
    return h("div.hand.vacant", {}, twoHands(Array.from({ length: 7 }, () => h("span.slot"))));
  const { high, low, highValue, lowValue } = played;
  const slots = [...inReadingOrder(high, highValue), ...inReadingOrder(low, lowValue)].map((card) =>
    h("span.slot", { role: "img", "aria-label": cardName(card) }, cardFace(card, "large")),
  );
  return h("div.hand", {}, twoHands(slots, played));
}

/** @param {Child[]} slots @param {{highValue: pb.HandValue, lowValue: pb.HandValue}} [values] */
function twoHands(slots, values) {
  /**
   * @param {string} kind
   * @param {string} label
   * @param {Child[]} cards
   * @param {pb.HandValue} [value]
   */
  const part = (kind, label, cards, value) =>
    h(
      `div.${kind}`,
      { role: "group", "aria-label": label },
      h("div.slots", {}, cards),
      h("p.hand-name", {}, value ? handName(value) : label),
    );
  return [
    part("high", t("fiveCards"), slots.slice(0, HIGH_CARDS), values?.highValue),
    part("low", t("twoCards"), slots.slice(HIGH_CARDS), values?.lowValue),
  ];
}

/** @param {Arrangement} arrangement @param {number} position */
function cardButton(arrangement, position) {
  const card = arrangement.cards[position];
  const drop = (/** @type {number} */ target) =>
    move(arrangement, () => arrangement.swap(position, target));
  const props = {
    type: "button",
    "aria-pressed": arrangement.selected === position,
    "data-card": card,
    "data-next": arrangement.isOpen && position === 0,
    disabled: !arrangement.isOpen,
    style: { "--at": position },
    onclick: (/** @type {MouseEvent} */ click) =>
      isEndOfDrag(click) || move(arrangement, () => arrangement.pick(position)),
    onpointerdown: (/** @type {PointerEvent} */ press) =>
      arrangement.isOpen && dragCard(press, drop),
    onkeydown: (/** @type {KeyboardEvent} */ press) => onKey(arrangement, position, press),
    after: preventFlings,
  };
  return h("button.slot", props, cardFace(card, "large"), h("span.spoken", {}, cardName(card)));
}

/** @param {Arrangement} arrangement @param {number} position @param {KeyboardEvent} press */
function onKey(arrangement, position, press) {
  if (press.altKey || press.ctrlKey || press.metaKey) return;
  if (press.key in STEP_OF_KEY)
    cardSlots()
      .at((position + STEP_OF_KEY[press.key]) % 7)
      ?.focus();
  else if (/^[1-7]$/.test(press.key))
    move(arrangement, () => arrangement.pick(Number(press.key) - 1));
  else if (press.key.toLowerCase() === "h" && arrangement.hand.houseWayLow.length)
    layOut(arrangement, arrangement.hand.houseWayLow);
  else if (press.key === "Escape") move(arrangement, () => (arrangement.selected = null));
  else return;
  press.preventDefault();
}

/** @param {Arrangement} arrangement @param {string[]} low */
export function layOut(arrangement, low) {
  move(arrangement, () => arrangement.setLow(low));
}

/** @param {Arrangement} arrangement @param {() => void} change */
function move(arrangement, change) {
  if (!arrangement.isOpen) return;
  const { cards: before, selected: wasSelected } = arrangement;
  change();
  const { cards, selected } = arrangement;
  const moved = before.filter((card, at) => card !== cards[at]).map(cardName);
  if (moved.length) {
    slideCards(before, cards);
    play("swap");
    const [first, second] = moved;
    const what =
      moved.length === 2
        ? t("swapped", { first, second })
        : t("dealt", { cards: cards.map(cardName).join(", ") });
    announce(`${what} ${settingText(arrangement)}`);
    return;
  }
  play("select");
  if (selected !== null) announce(t("selected", { card: cardName(cards[selected]) }));
  else if (wasSelected !== null) announce(t("unselected", { card: cardName(cards[wasSelected]) }));
  else announce(settingText(arrangement));
}

/** @param {Arrangement} arrangement */
function settingText({ split: { highValue, lowValue, legal } }) {
  const names = { high: handName(highValue), low: handName(lowValue) };
  return t(legal ? "arranged" : "prompt.foul", names);
}

/** @param {import("./table_state.js").TableState} table @param {Arrangement} arrangement */
export function submit(table, arrangement) {
  const { id: tableId, view, cut } = table;
  const { round, entropyCommitment } = arrangement.hand;
  attempt(`submit ${tableId} ${round}`, async () => {
    const setting = {
      tableId,
      round,
      low: arrangement.low,
      entropy: revealEntropy(entropyCommitment),
    };
    [arrangement.isSent, arrangement.selected] = [true, null];
    table.sentRound = round;
    play("submit");
    cut.playerActs();
    try {
      const next = view.takesCuts ? "" : commitEntropy();
      const request = { ...setting, entropyCommitment: next, withReceipt: true };
      keepSubmission(setting, (await command("TableService/Submit", request)).receipt);
    } catch (error) {
      arrangement.isSent = false;
      throw error;
    }
  });
}
