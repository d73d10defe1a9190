/** The felt: the seats around it, and the deal, the cut or the countdown in its middle. */

import { secondsUntil } from "../net/clock.js";
import { myId } from "../net/session.js";
import { t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { deal, isWaitingToDeal } from "./dealing.js";
import { seatView } from "./seat.js";
import { handsBySeat } from "./shown_hands.js";

/** @import { TableState } from "./table_state.js" */

const HURRY_SECONDS = 10;

/**
 * Where the other seats go, clockwise from the player's own at the bottom, by their number. Each is
 * [x, y] from 0 to 1, and the right half mirrors the left. The style sheet chooses a shape to suit
 * the felt's size, and sizes the seats so that those of that shape cannot touch.
 * @type {Record<string, Record<number, number[][]>>}
 */
// prettier-ignore
const LEFT_HALVES = {
  wide: {
    3: [[0.08, 0.12]],
    4: [[0, 0.5]],
    5: [[0.02, 0.68], [0.22, 0]],
    6: [[0.05, 0.8], [0.05, 0.2]],
    7: [[0.08, 0.92], [0, 0.42], [0.29, 0]],
  },
  upright: {
    3: [[0, 0.1]],
    4: [[0, 0.5]],
    5: [[0, 0.6], [0.04, 0.1]],
    6: [[0, 0.667], [0, 0.333]],
    7: [[0, 0.667], [0, 0.333], [0.1, 0]],
  },
  squat: {
    3: [[0, 0.1]],
    4: [[0, 0.5]],
    5: [[0, 0.6], [0.16, 0]],
    6: [[0, 0.8], [0, 0.2]],
    7: [[0, 1], [0, 0.5], [0.2, 0]],
  },
};

/**
 * Returns a seat's place in every shape, as the style sheet's variables.
 * @param {number} seats
 * @param {number} fromBottom
 */
function spotStyle(seats, fromBottom) {
  const variables = Object.entries(LEFT_HALVES).flatMap(([shape, halves]) => {
    const left = halves[seats] ?? [];
    const right = left.map(([x, y]) => [1 - x, y]).reverse();
    const [x, y] = [[0.5, 1], ...left, ...(seats % 2 ? [] : [[0.5, 0]]), ...right][fromBottom];
    return [
      [`--${shape}-x`, x],
      [`--${shape}-y`, y],
    ];
  });
  return Object.fromEntries(variables);
}

/** @param {TableState} table @param {import("../ui/dom.js").Child} inMiddle */
export function feltView(table, inMiddle = middle(table)) {
  const { seats } = table.view;
  const hands = table.shownRound?.hands ?? [];
  const shown = handsBySeat(seats, hands);
  // The table does not turn under a player who stands up at a showdown.
  const bottom = table.mySeat?.number ?? hands.find((hand) => hand.playerId === myId())?.seat ?? 1;
  const placed = seats.map((seat) => {
    const style = spotStyle(seats.length, (seat.number - bottom + seats.length) % seats.length);
    return h("li.spot", { key: seat.number, style }, seatView(table, seat, shown.get(seat.number)));
  });
  return h(
    "div.felt",
    {},
    h("div.cloth"),
    h("ol.seats", { "aria-label": t("seats") }, placed),
    h("div.middle", {}, inMiddle),
  );
}

/** @param {TableState} table */
function middle(table) {
  const { view, mySeat } = table;
  const { moment } = table.cut;
  if (table.isSetting) {
    return [countdown(view), h("p", {}, t("round", { number: view.round })), moment.outcomeView()];
  }
  if (table.isLocked) return moment.deckView();
  if (table.isClosed) return null;
  if (!mySeat || mySeat.arriving || !view.enoughPlayers) {
    return h("p", {}, t(view.enoughPlayers ? "felt.waitingForDeal" : "felt.waitingForPlayers"));
  }
  const seconds = isWaitingToDeal(table) && secondsUntil(view.dealAfterMs);
  return button(seconds ? t("deal.in", { seconds }) : t("deal"), () => deal(table), {
    class: "primary deal",
    "data-next": true,
    "data-commits": true,
  });
}

/** @param {pb.TableView} view */
export function countdown({ deadlineMs, rules }) {
  const seconds = secondsUntil(deadlineMs);
  const left = Math.min(1, (seconds * 1000) / rules.timeLimitMs);
  const ring = { cx: 20, cy: 20, r: 18, pathLength: 1 };
  return h(
    "div.countdown",
    {
      role: "timer",
      "aria-label": t("secondsLeft", { seconds }),
      class: seconds <= HURRY_SECONDS && "hurry",
    },
    h(
      "svg",
      { viewBox: "0 0 40 40", "aria-hidden": true },
      h("circle.track", ring),
      h("circle.left", { ...ring, style: { "stroke-dashoffset": 1 - left } }),
    ),
    h("span", {}, seconds),
  );
}
