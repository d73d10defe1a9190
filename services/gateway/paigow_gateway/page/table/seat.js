/** One seat on the felt. */

import { isHidden } from "../identity/blocks.js";
import { playerName } from "../identity/player_name.js";
import { secondsUntil } from "../net/clock.js";
import { nameOf } from "../net/names.js";
import { myId } from "../net/session.js";
import { handName, inReadingOrder } from "../text/hands.js";
import { amount, currentLanguage, t } from "../text/translate.js";
import { hiddenCards, settingRow } from "../ui/cards.js";
import { button } from "../ui/controls.js";
import { classNames, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { sit } from "./seating.js";
import { chatKey } from "./table_state.js";

/** @import { TableState } from "./table_state.js" */

const BUBBLE_MS = 5000;
/** A plate has room for six digits. */
const SHORTENED_FROM = 1_000_000;

/**
 * A seat is three rows, so that nothing lies over anything else: the cards, the plate, and a note.
 * @param {TableState} table
 * @param {pb.SeatView} seat
 * @param {pb.PlayedHand | undefined} shown the hand that lies here, perhaps of one who has left
 */
export function seatView(table, seat, shown) {
  const { playerId } = seat;
  const isLeftBehind = shown && shown.playerId !== playerId;
  const badge = playerId && badgeOf(table, seat);
  const cards = h(
    "div.seat-cards",
    { class: classNames({ "left-behind": isLeftBehind }) },
    shown ? shownCards(shown) : seat.inRound && [hiddenCards(), progress(seat)],
  );
  const note = h(
    "div.seat-note",
    {},
    playerId && bubble(table, playerId),
    isLeftBehind ? leaverNote(shown) : badge,
  );
  if (!playerId) return h("div.vacancy", {}, cards, emptySeat(table, seat.number), note);
  return h(
    "div.seat",
    { key: playerId, class: classNames({ own: playerId === myId(), submitted: seat.submitted }) },
    cards,
    // The note says whose cards those are, so a newcomer's badge takes the place of their stack.
    plate(table, seat, isLeftBehind ? badge : shown && result(shown.chips)),
    note,
  );
}

/** @param {TableState} table @param {pb.SeatView} seat @param {import("../ui/dom.js").Child} news */
function plate({ view }, { number, playerId, bot, stack }, news) {
  return h(
    "div.plate",
    {},
    seatNumber(number),
    playerName(playerId, { class: "player-name", title: nameOf(playerId) }),
    h(
      "div.plate-figures",
      {},
      news,
      bot && h("span.bot-label", {}, t("bot")),
      h(
        "span.stack",
        { title: amount(stack) },
        h("span.spoken", {}, t(view.rules.tournament ? "points" : "stack"), " "),
        shortAmount(stack),
      ),
    ),
  );
}

/** @param {number} chips */
function shortAmount(chips) {
  if (chips < SHORTENED_FROM) return amount(chips);
  return chips.toLocaleString(currentLanguage(), {
    notation: "compact",
    maximumSignificantDigits: 3,
  });
}

/**
 * Shows chips won or lost. A bare 0 would be read as an empty stack.
 * @param {number} chips
 */
function result(chips) {
  if (!chips) return h("span.gain.even", {}, t("seat.even"));
  const [tone, sign] = chips > 0 ? ["won", "+"] : ["lost", "−"];
  return h("span.gain", { class: tone }, sign + shortAmount(Math.abs(chips)));
}

/** @param {pb.PlayedHand} hand */
function leaverNote({ playerId, chips }) {
  const name = nameOf(playerId);
  return h(
    "span.leaver",
    { title: t("seat.leftCards", { name }) },
    h("bdi", {}, name),
    " ",
    h("span", {}, t("seat.left")),
    chips !== 0 && [" ", result(chips)],
  );
}

/** @param {number} number */
function seatNumber(number) {
  return h("span.seat-number", {}, h("span.spoken", {}, t("seat"), " "), number);
}

/** @param {TableState} table @param {number} number */
function emptySeat(table, number) {
  const holder = table.heldFor(number)?.playerId;
  const isHeld = holder !== undefined && holder !== myId();
  return button(
    [seatNumber(number), " ", h("span", {}, t(isHeld ? "seat.held" : "seat.none"))],
    () => sit(table, number),
    {
      class: classNames({ "empty-seat": true, offered: holder === myId() }),
      disabled: isHeld || Boolean(table.mySeat) || table.isClosed,
    },
  );
}

/** @param {pb.PlayedHand} played */
function shownCards({ high, low, highValue, lowValue }) {
  return h(
    "div.shown",
    {},
    h("span.shown-names", {}, `${handName(highValue)} · `, h("span", {}, handName(lowValue))),
    settingRow(inReadingOrder(high, highValue), inReadingOrder(low, lowValue)),
  );
}

/** @param {pb.SeatView} seat */
function progress({ submitted }) {
  if (submitted) return h("span.state.done", {}, icon("check"), t("seat.submitted"));
  return h("span.spoken", {}, t("seat.setting"));
}

/** @param {TableState} table @param {pb.SeatView} seat */
function badgeOf(table, seat) {
  if (table.view.rules.tournament) return seat.sittingOut && h("span.state", {}, t("seat.away"));
  if (seat.leaving) return h("span.state.going", {}, t("seat.leaving"));
  if (seat.inRound) return seat.sittingOut && h("span.state", {}, t("seat.willSitOut"));
  if (seat.idleUntilMs) return idleBadge(seat);
  const key =
    (seat.arriving && "seat.arriving") ||
    (seat.sittingOut && "seat.sittingOut") ||
    (seat.stackNeeded > 0 && "seat.short") ||
    (table.isSetting && "seat.nextRound");
  return key && h("span.state", {}, t(key));
}

/**
 * Counts down to when an idle seat goes to someone who waits.
 * @param {pb.SeatView} seat
 */
function idleBadge({ idleUntilMs, sittingOut }) {
  const seconds = secondsUntil(idleUntilMs);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const why = t("seat.idle.why", { state: t(sittingOut ? "seat.sittingOut" : "seat.short") });
  return h(
    "span.state.going",
    { title: why },
    h("span.spoken", {}, why, " "),
    seconds ? t("seat.idle", { time }) : t("seat.leaving"),
  );
}

/**
 * Shows the player's newest line of chat, for a moment.
 * @param {TableState} table
 * @param {string} playerId
 */
function bubble({ chat }, playerId) {
  const line = chat.filter((said) => said.playerId === playerId).at(-1);
  if (!line || isHidden(playerId) || !secondsUntil(line.atMs + BUBBLE_MS)) return null;
  return h("bdi.bubble", { key: chatKey(line), "aria-hidden": true }, line.text);
}
