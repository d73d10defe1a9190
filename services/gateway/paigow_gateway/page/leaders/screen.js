/** The screen of the leaderboards. */

import { sideFrame } from "../room/side_screens.js";
import { replaceAddress } from "../route.js";
import { t } from "../text/translate.js";
import { button, choice } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { allRoundsBoard } from "./all_rounds.js";
import { addressOf, choicesIn, MEASURES, PERIODS, ROUNDS } from "./choices.js";
import { pastWinners, seasonBoard } from "./seasons.js";
import { say } from "./text/say.js";

/** @import { Choices } from "./choices.js" */

const openAllRounds = () => openDialog(t("leaderboard"), allRoundsBoard());

/** @type {import("../room/side_screens.js").OpenScreen} */
export function openScreen({ code }) {
  let choices = choicesIn(code);
  let [board, winners] = [seasonBoard(choices, showSeason), pastWinners(choices, showSeason)];

  /** @param {Partial<Choices>} changes */
  function showBoard(changes) {
    choices = { ...choices, ...changes };
    replaceAddress(addressOf(choices));
    board = seasonBoard(choices, showSeason);
  }
  /** @param {string} season */
  function showSeason(season) {
    showBoard({ season });
    window.scrollTo(0, 0);
  }
  /** @param {Partial<Choices>} changes */
  function choose(changes) {
    showBoard(changes);
    winners = pastWinners(choices, showSeason);
  }

  return () =>
    sideFrame(
      "boards",
      t("place.leaders"),
      choicesView(choices, choose),
      board(),
      winners(),
      h(
        "p.faint",
        {},
        say("noBots"),
        " ",
        button(say("allRounds"), openAllRounds, { class: "link" }),
      ),
    );
}

/** @param {Choices} choices @param {(changes: Partial<Choices>) => void} choose */
function choicesView(choices, choose) {
  const periods = PERIODS.map((period) =>
    button(say(`period.${period}`), () => choose({ period, season: "" }), {
      "aria-pressed": period === choices.period,
    }),
  );
  const measures = MEASURES.map((measure) =>
    button(say(`measure.${measure}`), () => choose({ measure }), {
      "aria-pressed": measure === choices.measure,
    }),
  );
  /** @type {[string, string][]} */
  const options = ROUNDS.map((rounds) => [rounds, say(`rounds.${rounds}`)]);
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    choose({ rounds: ROUNDS[target.selectedIndex] });
  return h(
    "div.choices",
    {},
    h("div.tabs", { role: "group", "aria-label": say("period") }, periods),
    h("div.tabs", { role: "group", "aria-label": say("measure") }, measures),
    h("div.rounds", { onchange }, choice(say("rounds"), "rounds", options, choices.rounds)),
  );
}
