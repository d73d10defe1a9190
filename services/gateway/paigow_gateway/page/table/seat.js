/** One seat on the felt. */

import { isMuted } from "../identity/mutes.js";
import { playerName } from "../identity/player_name.js";
import { msUntil } from "../net/clock.js";
import { nameOf } from "../net/names.js";
import { myId } from "../net/session.js";
import { handName, inReadingOrder } from "../text/hands.js";
import { amount, t } from "../text/translate.js";
import { hiddenCards, settingRow } from "../ui/cards.js";
import { button, gain } from "../ui/controls.js";
import { classNames, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { sit } from "./seating.js";
import { chatKey } from "./table_state.js";

/** @import { TableState } from "./table_state.js" */

const BUBBLE_MS = 5000;

/** @param {TableState} table @param {pb.SeatView} seat */
export function seatView(table, seat) {
  if (!seat.playerId) return emptySeat(table, seat.number);
  const played = table.shownRound?.hands.find((hand) => hand.playerId === seat.playerId);
  const state = stateOf(table, seat);
  const looks = {
    own: seat.playerId === myId(),
    submitted: seat.submitted,
    "bot-with-result": seat.bot && played,
  };
  return h(
    "div.seat",
    { key: seat.playerId, class: classNames(looks) },
    h("div.seat-cards", {}, played ? shownCards(played) : seat.inRound && hiddenCards(), state),
    h(
      "div.plate",
      {},
      seatNumber(seat.number),
      playerName(seat.playerId, { class: "player-name", title: nameOf(seat.playerId) }),
      h("span.stack", {}, h("span.spoken", {}, t("stack"), " "), amount(seat.stack)),
      seat.bot && h("span.bot-label", {}, t("bot")),
      played && gain(played.chips),
    ),
    bubble(table, seat.playerId),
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
    h("span.shown-names", {}, handName(highValue), " ", h("span", {}, `· ${handName(lowValue)}`)),
    settingRow(inReadingOrder(high, highValue), inReadingOrder(low, lowValue)),
  );
}

/** @param {TableState} table @param {pb.SeatView} seat */
function stateOf(table, seat) {
  if (seat.submitted) return h("span.state.done", {}, icon("check"), t("seat.submitted"));
  if (seat.inRound) return h("span.spoken", {}, t("seat.setting"));
  const key =
    (seat.arriving && "seat.arriving") ||
    (seat.sittingOut && "seat.sittingOut") ||
    (seat.stackNeeded > 0 && "seat.short") ||
    (table.isSetting && "seat.nextRound");
  return key && h("span.state", {}, t(key));
}

/**
 * Shows the player's newest line of chat, for a moment.
 * @param {TableState} table
 * @param {string} playerId
 */
function bubble({ chat }, playerId) {
  const line = chat.filter((said) => said.playerId === playerId).at(-1);
  if (!line || isMuted(playerId) || !msUntil(line.atMs + BUBBLE_MS)) return null;
  return h("bdi.bubble", { key: chatKey(line), "aria-hidden": true }, line.text);
}
