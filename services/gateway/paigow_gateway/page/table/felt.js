/** The felt: the seats around it, and the deal, the cut or the countdown in its middle. */

import { secondsUntil } from "../net/clock.js";
import { t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { deal, isWaitingToDeal } from "./dealing.js";
import { seatView } from "./seat.js";

/** @import { TableState } from "./table_state.js" */

const HURRY_SECONDS = 10;

/**
 * Where the other seats go, clockwise from the player's own at the bottom, by their number. Each is
 * [x, y] on a wide screen and then on a narrow one, from 0 to 1. The right half mirrors the left.
 * @type {Record<number, number[][]>}
 */
const LEFT_HALF = {
  2: [],
  3: [[0.08, 0.12, 0, 0.1]],
  4: [[0, 0.5, 0, 0.5]],
  5: [
    [0.02, 0.68, 0, 0.6],
    [0.22, 0, 0.04, 0.1],
  ],
  6: [
    [0.05, 0.8, 0, 0.67],
    [0.05, 0.2, 0, 0.33],
  ],
  7: [
    [0.09, 0.86, 0, 0.67],
    [0, 0.38, 0, 0.335],
    [0.29, 0, 0.1, 0],
  ],
};

/** @param {number} seats */
function spots(seats) {
  const left = LEFT_HALF[seats];
  const right = left.map(([x, y, narrowX, narrowY]) => [1 - x, y, 1 - narrowX, narrowY]).reverse();
  return [[0.5, 1, 0.5, 1], ...left, ...(seats % 2 ? [] : [[0.5, 0, 0.5, 0]]), ...right];
}

/** @param {TableState} table */
export function feltView(table) {
  const { seats } = table.view;
  const [places, bottom] = [spots(seats.length), table.mySeat?.number ?? 1];
  const placed = seats.map((seat) => {
    const [x, y, narrowX, narrowY] = places[(seat.number - bottom + seats.length) % seats.length];
    const style = { "--wide-x": x, "--wide-y": y, "--narrow-x": narrowX, "--narrow-y": narrowY };
    return h("li.spot", { key: seat.number, style }, seatView(table, seat));
  });
  return h(
    "div.felt",
    {},
    h("div.cloth"),
    h("ol.seats", { "aria-label": t("seats") }, placed),
    h("div.middle", {}, middle(table)),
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
  });
}

/** @param {pb.TableView} view */
function countdown({ deadlineMs, rules }) {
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
