/** The screen for practice. Its address ends in nothing, `today`, `mine` or a kind of mistake. */

import { knownOptions, payTableName } from "../room/options.js";
import { sideFrame } from "../room/side_screens.js";
import { handView } from "../table/hand.js";
import { handName } from "../text/hands.js";
import { dateAndTime, t } from "../text/translate.js";
import { button, choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Drill } from "./drill.js";
import { reviewView, verdictText } from "./review.js";
import { dealtHands, handOfTheDay, ownMistakes } from "./sources.js";
import { isKind, mistakeName } from "./text/mistakes.js";
import { say } from "./text/say.js";

/** @import { Turn } from "./drill.js" */

const LINKS = { new: "#/practice", today: "#/practice/today", mine: "#/practice/mine" };

/** @type {import("../room/side_screens.js").OpenScreen} */
export function openScreen({ code }, signal) {
  const kind = isKind(code) ? code : "";
  const tab = code === "today" ? code : code === "mine" || kind ? "mine" : "new";
  const source = { new: dealtHands(""), today: handOfTheDay, mine: ownMistakes(kind) }[tab];
  const drill = new Drill(source, signal);
  return () =>
    sideFrame(
      "practice",
      t("place.practice"),
      tabs(tab),
      kind && h("h2", {}, say("practising", { kind: mistakeName(kind) })),
      drillView(drill),
      h("p.faint", { key: "lead" }, say("lead"), " ", h("span.keys", {}, say("keys"))),
    );
}

/** @param {keyof typeof LINKS} chosen */
function tabs(chosen) {
  const links = /** @type {(keyof typeof LINKS)[]} */ (Object.keys(LINKS)).map((tab) =>
    h(
      "a.button",
      { href: LINKS[tab], "aria-current": tab === chosen ? "page" : undefined },
      say(`source.${tab}`),
    ),
  );
  return h("nav.tabs", { "aria-label": say("sources") }, links);
}

const moreHands = () => h("a.button.primary", { href: LINKS.new, "data-next": true }, say("more"));

/** @param {Drill} drill */
function drillView(drill) {
  const { turn, score, loading } = drill;
  if (drill.isOver) {
    const says = score.hands ? `${say("mine.done")} ${say("score", score)}` : say("mine.none");
    return h("div.box", { key: "over" }, h("p", { role: "status" }, says), moreHands());
  }
  if (!turn || loading.hasFailed) return loading.view();
  return [
    h(
      "section.exercise",
      { "aria-label": t("yourCards") },
      h("p.about", {}, turn.about()),
      h("p.tag", {}, h("bdi", {}, `${t("payTable")}: ${payTableName(turn.hand.payTable)}`)),
      handView(turn.arrangement),
      promptView(turn),
      h("div.next-step", {}, nextStep(drill, turn)),
    ),
    turn.answer && reviewView(turn, turn.answer),
    turn.answer && turn.nextAtMs
      ? h("p", { key: "tomorrow" }, say("tomorrow", { when: dateAndTime(turn.nextAtMs) }))
      : score.hands > 0 && h("p", { key: "score" }, say("score", score)),
    turn.isDealt && payTableChoice(drill, turn),
  ];
}

/** @param {Turn} turn */
function promptView({ arrangement: { split }, answer }) {
  if (answer)
    return h("p.says", { class: answer.mistake ? "lost" : "won" }, verdictText(answer.review));
  if (split.legal) return h("p.says", {}, t("prompt.arrange"));
  const names = { high: handName(split.highValue), low: handName(split.lowValue) };
  return h("p.says.lost", {}, t("prompt.foul", names));
}

/** @param {Drill} drill @param {Turn} turn */
function nextStep(drill, turn) {
  if (!turn.answer) {
    const props = { key: "check", class: "primary" };
    return turn.arrangement.split.legal && button(say("check"), () => drill.check(turn), props);
  }
  if (turn.nextAtMs) return moreHands();
  return button(say("next"), () => drill.next(), {
    key: "next",
    class: "primary",
    "data-next": true,
    "aria-busy": drill.loading.isRunning,
  });
}

/** @param {Drill} drill @param {Turn} turn */
function payTableChoice(drill, { hand }) {
  const offered = knownOptions()?.payTables ?? [];
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    drill.payTable = target.value;
    drill.next();
  };
  /** @type {[string, string][]} */
  const options = offered.map((payTable) => [payTable.name, payTableName(payTable)]);
  const box = choice(t("payTable"), "payTable", options, hand.payTable.name);
  return offered.length > 1 && h("div.pay-table", { onchange }, box);
}
