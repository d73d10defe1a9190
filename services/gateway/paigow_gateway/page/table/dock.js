/**
 * Below the felt: the bet's box, the player's cards, a line on what is happening, and what to do.
 */

import { secondsUntil } from "../net/clock.js";
import { nameOf } from "../net/names.js";
import { myId } from "../net/session.js";
import { openNewTable } from "../room/new_table.js";
import { ROOM } from "../route.js";
import { handName } from "../text/hands.js";
import { refusalText, t } from "../text/translate.js";
import { clockAt, endOf } from "../turn/clocks.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { betBox } from "./bet_box.js";
import { openAddBot } from "./bots.js";
import { handView, layOut, restingHandView, submit } from "./hand.js";
import { openInvitation } from "./invitation.js";
import { isInMaintenance } from "./maintenance.js";
import { resultText } from "./news.js";
import { openRound } from "./past_rounds.js";
import { act, openBuyIn, openTopUp, sit } from "./seating.js";

/** @import { TableState } from "./table_state.js" */
/** @import { Arrangement } from "./arrangement.js" */
/** @typedef {{says: string, tone?: string, actions?: import("../ui/dom.js").Child[]}} Prompt */

/**
 * Each action has a key, so that no button turns into another under a finger or the focus.
 * @param {string} key
 */
const primary = (key) => ({ key, class: "primary" });

/** @param {TableState} table */
const playedAt = (table) => table.shownRound?.hands.find((hand) => hand.playerId === myId());

/** @param {TableState} table */
function promptAt(table) {
  const { arrangement, mySeat } = table;
  if (arrangement) return whileSetting(table, arrangement);
  return mySeat ? whileSeated(table, mySeat) : whileWatching(table);
}

/** @param {TableState} table */
export function dockView(table, { says, tone, actions } = promptAt(table), box = betBox(table)) {
  const { arrangement } = table;
  const clock = clockAt(table);
  const end = clock && endOf(clock);
  return h(
    "section.dock",
    { "aria-label": t("yourCards") },
    box,
    arrangement ? handView(arrangement) : restingHandView(playedAt(table)),
    h("p.prompt", { class: end ? "warning" : tone }, end ? t(`prompt.${end}`) : says),
    h("div.actions", {}, actions),
  );
}

/** @param {TableState} table @param {Arrangement} arrangement @returns {Prompt} */
export function whileSetting(table, arrangement) {
  const { hand, split } = arrangement;
  if (!arrangement.isOpen) {
    if (table.mySeat?.leaving) return { says: t("prompt.leavingSet") };
    if (table.mySeat?.sittingOut && hand.submittedLow.length)
      return { says: t("prompt.sitOutNext"), actions: [sitInButton(table)] };
    const others = table.view.seats.filter((seat) => seat.inRound && !seat.submitted);
    const names = others.map((seat) => nameOf(seat.playerId)).join(", ");
    return {
      says: hand.submittedLow.length ? t("prompt.waitingFor", { names }) : t("prompt.sending"),
    };
  }
  const actions = [
    hand.hintLow.length > 0 &&
      button(t("hint"), () => layOut(arrangement, hand.hintLow), { key: "hint" }),
    button(t("houseWay"), () => layOut(arrangement, hand.houseWayLow), { key: "house" }),
    // Its place is kept, so that nothing slides under a finger when it comes and goes.
    h(
      "span.submit-place",
      {},
      split.legal && button(t("submit"), () => submit(table, arrangement), primary("submit")),
    ),
  ];
  if (split.legal)
    return { says: t(table.mySeat?.sittingOut ? "prompt.lastHand" : "prompt.arrange"), actions };
  const names = { high: handName(split.highValue), low: handName(split.lowValue) };
  return { says: t("prompt.foul", names), tone: "warning", actions };
}

/** @param {TableState} table @param {pb.SeatView} seat @returns {Prompt} */
function whileSeated(table, seat) {
  if (seat.arriving) return { says: t("seat.arriving") };
  if (seat.leaving) return { says: t("prompt.leaving") };
  if (seat.sittingOut || seat.stackNeeded) return whileLeftOut(table, seat);
  if (table.cut.moment.isSlow) return { says: table.cut.moment.waitingText() };
  if (table.isSetting) return { says: t("prompt.nextRound") };
  if (isInMaintenance())
    return { says: refusalText({ reason: "MAINTENANCE", metadata: {} }), tone: "warning" };
  if (!table.view.enoughPlayers) {
    const actions = [
      button(t("invite"), () => openInvitation(table.id), { key: "invite" }),
      table.hasFreeSeat && button(t("bots.add"), () => openAddBot(table), primary("bot")),
    ];
    return { says: t("prompt.alone"), actions };
  }
  return resultPrompt(table) ?? { says: t("prompt.deal") };
}

/** @param {TableState} table @returns {Prompt | null} */
export function resultPrompt(table) {
  const [round, played] = [table.shownRound, playedAt(table)];
  if (!played || !round) return null;
  const details = button(t("showdown.details"), () => openRound(round.reference), {
    class: "narrow-only",
  });
  const tone = played.chips > 0 ? "result won" : played.chips < 0 ? "result lost" : "result";
  return { says: resultText(played.chips), tone, actions: [details] };
}

/** @param {TableState} table @param {pb.SeatView} seat @returns {Prompt} */
function whileLeftOut(table, { sittingOut, stackNeeded: needed, idleUntilMs }) {
  const actions = [
    sittingOut ? sitInButton(table) : button(t("topUp"), () => openTopUp(table), primary("top up")),
  ];
  if (idleUntilMs) {
    const values = { needed, seconds: secondsUntil(idleUntilMs) };
    const says = t(sittingOut ? "prompt.idleOut" : "prompt.idleShort", values);
    return { says, tone: "warning", actions };
  }
  if (!sittingOut) return { says: t("prompt.short", { needed }), tone: "warning", actions };
  // One who sat out after the lock is still dealt this round.
  return {
    says: t(table.cut.moment.holdsPlayer ? "prompt.sitOutNext" : "prompt.sittingOut"),
    actions,
  };
}

/** @param {TableState} table */
function sitInButton(table) {
  return button(t("sitIn"), () => act(table, "SitOut", { sittingOut: false }), primary("sit in"));
}

/** @param {TableState} table @returns {Prompt} */
function whileWatching(table) {
  const { myWait, view } = table;
  const elsewhere = [
    button(t("newTable"), openNewTable, { key: "new" }),
    h("a.button", { href: ROOM }, t("otherTables")),
  ];
  const sitButton = button(t("sit"), () => sit(table), primary("sit"));
  const stopWaiting = button(t("wait.stop"), () => act(table, "LeaveWaitingList"), { key: "stop" });
  if (table.isClosed)
    return { says: refusalText({ reason: "TABLE_CLOSED", metadata: {} }), actions: elsewhere };
  if (myWait?.offeredSeat) {
    const says = t("wait.offer", {
      seat: myWait.offeredSeat,
      seconds: secondsUntil(myWait.offerUntilMs),
    });
    return { says, tone: "result won", actions: [stopWaiting, sitButton] };
  }
  if (myWait) {
    return {
      says: t("wait.place", { place: view.waiting.indexOf(myWait) + 1 }),
      actions: [stopWaiting],
    };
  }
  if (table.hasFreeSeat) {
    return {
      says: t("prompt.watching"),
      actions: [button(t("sit.amount"), () => openBuyIn(table), { key: "buy" }), sitButton],
    };
  }
  const wait = button(t("wait.join"), () => act(table, "JoinWaitingList"), primary("wait"));
  const queue = view.waiting.length ? ` ${t("wait.count", { count: view.waiting.length })}` : "";
  return { says: t("prompt.full") + queue, actions: [elsewhere, wait] };
}
