/** The screen of a tournament's table, which plays for points and deals by itself. */

import { ownShare } from "../cut/shares.js";
import { command } from "../net/calls.js";
import { secondsUntil } from "../net/clock.js";
import { ignoring } from "../net/refusal.js";
import { tableTags } from "../room/table_list.js";
import { go, ROOM } from "../route.js";
import { dockView, resultPrompt, whileSetting } from "../table/dock.js";
import { countdown, feltView } from "../table/felt.js";
import { isInMaintenance } from "../table/maintenance.js";
import { openPastRounds } from "../table/past_rounds.js";
import { tableFrame } from "../table/screen.js";
import { act } from "../table/seating.js";
import { refusalText, t } from "../text/translate.js";
import { button, toolButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { attempt } from "../ui/notices.js";
import { openLeave } from "./acts.js";
import { entryAt, followTable } from "./entries.js";
import { say } from "./text/say.js";
import { tournamentLink } from "./wording.js";

/** @import { TableState } from "../table/table_state.js" */
/** @import { Prompt } from "../table/dock.js" */

/** @type {WeakSet<TableState>} */
const arrivedAt = new WeakSet();

/** @param {TableState} table */
const stageOf = ({ view }) => /** @type {pb.TournamentStage} */ (view.rules.tournament);
/** @param {TableState} table */
const standingsLink = (table) => tournamentLink(stageOf(table).tournamentId);
/** @param {TableState} table */
const isAway = ({ mySeat, isGivenUp }) => Boolean(mySeat?.sittingOut) && !isGivenUp;

/** @param {TableState} table */
export function tableScreen(table) {
  followTable(table);
  arrive(table);
  const play = table.isClosed
    ? closedView(table)
    : [feltView(table, middle(table)), dockView(table, promptAt(table), roundBox(table))];
  return tableFrame(table, tableBar(table), play);
}

/**
 * Says that the player is ready for the first deal, once they can take part in its cut.
 * @param {TableState} table
 */
function arrive(table) {
  const { view, mySeat } = table;
  if (!mySeat || view.round || arrivedAt.has(table) || document.hidden) return;
  if (view.takesCuts && !ownShare(mySeat.cutCommitment)) return;
  arrivedAt.add(table);
  // Failing that, the table deals when its wait is over.
  command("TableService/Ready", { tableId: table.id, round: 0 }).catch(ignoring());
}

/** @param {TableState} table */
function tableBar(table) {
  const { view, mySeat } = table;
  const back = { href: ROOM, "aria-label": t("otherTables"), title: t("otherTables") };
  return h(
    "div.table-bar",
    {},
    h("a.tool", back, icon("back")),
    h("h1", {}, h("bdi", {}, table.name)),
    tableTags(view.rules, view.private),
    h(
      "div.table-tools",
      {},
      h(
        "a.tool",
        { href: standingsLink(table) },
        icon("trophy"),
        h("span.wide-only", {}, say("standings")),
      ),
      toolButton("clock", t("pastRounds"), () => openPastRounds(table.id), { key: "past" }),
      mySeat &&
        !table.isGivenUp &&
        toolButton("more", t("yourSeat"), () => openSeatMenu(table), { key: "seat" }),
    ),
    h("div.away-place", { role: "alert" }, isAway(table) && awayBar(table)),
  );
}

/** @param {TableState} table @param {boolean} sittingOut */
const setAway = (table, sittingOut) => act(table, "SitOut", { sittingOut });

/** @param {TableState} table */
function awayBar(table) {
  return h(
    "div.away-bar",
    {},
    h("p", {}, say("away")),
    button(say("away.back"), () => setAway(table, false), { "data-next": true }),
  );
}

/** @param {TableState} table */
function openSeatMenu(table) {
  openDialog(t("yourSeat"), () => {
    const tournament = entryAt(table)?.tournament;
    const leave = () =>
      tournament &&
      openLeave(
        () => tournament,
        () => go(standingsLink(table)),
      );
    return h(
      "div.menu",
      {},
      button(say(isAway(table) ? "away.back" : "away.go"), () => setAway(table, !isAway(table))),
      h("p.faint", {}, say("away.about"), " ", say("terms.places")),
      tournament && button(say("leave"), leave),
    );
  });
}

/**
 * Numbers the table's round among all of the tournament's.
 * @param {TableState} table
 */
function roundOf(table) {
  const { roundsBefore, roundsInAll } = stageOf(table);
  return { number: roundsBefore + Math.max(1, table.view.round), all: roundsInAll };
}

/** @param {TableState} table */
function roundBox(table) {
  return h(
    "div.bet-box.round-box",
    {},
    h("strong", {}, say("round", roundOf(table))),
    h("span.faint", {}, say("bet", { bet: table.view.bet })),
  );
}

/** @param {TableState} table */
function middle(table) {
  const { view, mySeat, cut } = table;
  if (table.isSetting) return [countdown(view), cut.moment.outcomeView()];
  if (table.isLocked) return cut.moment.deckView();
  if (isInMaintenance()) return h("p", {}, t("felt.waitingForDeal"));
  const { number, all } = roundOf(table);
  const next = view.round < stageOf(table).rounds ? "deal" : number < all ? "table" : "result";
  const seconds = secondsUntil(view.dealAfterMs);
  const ready = () =>
    attempt(`ready ${table.id}`, () => {
      cut.playerActs();
      return command("TableService/Ready", { tableId: table.id, round: view.round });
    });
  const isAwaited = mySeat && !mySeat.ready && !mySeat.sittingOut && view.round > 0;
  return [
    isAwaited && button(say("ready"), ready, { class: "primary deal", "data-next": true }),
    seconds > 0 && h("p", {}, say(`next.${next}`, { seconds })),
  ];
}

/** @param {TableState} table @returns {Prompt} */
function promptAt(table) {
  const { arrangement, mySeat, cut } = table;
  if (!mySeat || table.isGivenUp) {
    const back = h("a.button", { href: standingsLink(table) }, say("standings"));
    return { says: say(mySeat ? "own.left" : "prompt.watching"), actions: [back] };
  }
  if (arrangement) {
    const prompt = whileSetting(table, arrangement);
    if (!mySeat.sittingOut) return prompt;
    if (!arrangement.isOpen) return { says: "" };
    return arrangement.split.legal ? { ...prompt, says: say("prompt.awayHand") } : prompt;
  }
  if (cut.moment.isSlow) return { says: cut.moment.waitingText() };
  if (isInMaintenance())
    return { says: refusalText({ reason: "MAINTENANCE", metadata: {} }), tone: "warning" };
  return resultPrompt(table) ?? { says: table.view.round ? "" : say("prompt.arriving") };
}

/** @param {TableState} table */
function closedView(table) {
  const { tournament, own } = entryAt(table) ?? {};
  const isStillIn = own && !own.left && tournament && !tournament.endedAtMs;
  return h(
    "div.stage-over",
    {},
    h("h2", {}, say("closed")),
    isStillIn && tournament.stage === stageOf(table).stage && h("p", {}, say("closed.wait")),
    h("a.button.primary", { href: standingsLink(table), "data-next": true }, say("closed.back")),
  );
}
