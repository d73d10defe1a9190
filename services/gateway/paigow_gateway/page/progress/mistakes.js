/** The player's kinds of mistake, costliest first, each with its rounds and a way to practise. */

import { mistakeName } from "../practice/text/mistakes.js";
import { splitOf } from "../rules/split.js";
import { openRound } from "../table/past_rounds.js";
import { inReadingOrder } from "../text/hands.js";
import { dateAndTime, signed, t } from "../text/translate.js";
import { settingRow } from "../ui/cards.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { say } from "./text/say.js";

/** @param {pb.MistakeTotal[]} totals */
export function mistakesView(totals) {
  return h(
    "section",
    { key: "mistakes" },
    h("h2", {}, say("mistakes")),
    totals.length ? h("ol.mistakes", {}, totals.map(kindView)) : h("p", {}, say("mistakes.none")),
  );
}

/** @param {pb.MistakeTotal} total @param {number} at */
function kindView({ kind, count, gaveUp, hands }, at) {
  const label = say("practise.kind", { kind: mistakeName(kind) });
  return h(
    "li.box",
    { key: kind },
    h(
      "div.section-head",
      {},
      h(
        "div",
        {},
        h("h3", {}, mistakeName(kind)),
        h("p.faint", {}, say("mistakes.total", { count, bets: gaveUp })),
      ),
      h("a.button", { href: `#/practice/${kind}`, "aria-label": label }, say("practise")),
    ),
    h(
      "details",
      { open: at === 0 },
      h("summary", {}, say("mistakes.rounds")),
      h("ul", {}, hands.map(handView)),
    ),
  );
}

/** @param {pb.MistakenHand} hand */
function handView({ roundReference, atMs, cards, low, gaveUp }) {
  const { highValue, lowValue } = splitOf(cards, low);
  const high = cards.filter((card) => !low.includes(card));
  return h(
    "li.mistaken",
    { key: roundReference },
    h(
      "div",
      {},
      button(t("round", { number: roundReference }), () => openRound(roundReference), {
        class: "link",
      }),
      h("p.faint", {}, dateAndTime(atMs)),
    ),
    settingRow(inReadingOrder(high, highValue), inReadingOrder(low, lowValue)),
    h("span.gain.lost", {}, signed(-gaveUp)),
  );
}
