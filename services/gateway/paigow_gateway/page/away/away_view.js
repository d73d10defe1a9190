/** The bar that says what happened at a table while the player was away, until they have read it. */

import { referenceOf } from "../fairness/evidence.js";
import { tableTitle } from "../room/table_list.js";
import { resultText } from "../table/news.js";
import { openRound } from "../table/past_rounds.js";
import { watchedTables } from "../table/visit.js";
import { dateAndTime, t, tOr } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { markRead, unreadNotes } from "./notes.js";

/** @import { Note } from "./notes.js" */

/** Two missed hands and the seat that they cost are one story. */
const NOTES_AT_ONCE = 3;
const HOUR_MS = 3_600_000;

export function awayView() {
  const unread = unreadNotes();
  const tableId = unread.at(-1)?.[1].tableId;
  const shown = unread.filter(([, note]) => note.tableId === tableId).slice(-NOTES_AT_ONCE);
  const more = unread.length - shown.length;
  return h("div.aways", { role: "alert" }, shown.length > 0 && story(shown, more));
}

/** @param {[string, Note][]} shown @param {number} more */
function story(shown, more) {
  // A small screen shows only the first lines, so a lost place comes before the hands.
  const notes = shown.map(([, note]) => note).sort((a, b) => Number(!b.hand) - Number(!a.hand));
  // A note that was made as the page loaded may have come before the title.
  const { tableId } = notes[0];
  const watched = watchedTables().find((table) => table.id === tableId);
  const title = notes.find((note) => note.title)?.title ?? watched?.title ?? "";
  return h(
    "div.away",
    { key: shown[0][0] },
    h(
      "p",
      {},
      h("strong", {}, h("bdi", {}, tableTitle({ tableId, title })), ":"),
      notes.map((note, at) => [" ", dateOf(note, notes[at - 1]), sentences(note)]),
      more > 0 && ` ${t("away.more", { count: more })}`,
    ),
    button(t("away.read"), () => markRead(shown), { "data-focus": "away" }),
  );
}

/**
 * Dates a note that is far from the one before it, or else from now.
 * @param {Note} note
 * @param {Note | undefined} before
 */
function dateOf({ atMs }, before) {
  return Math.abs(atMs - (before?.atMs ?? Date.now())) > HOUR_MS && `(${dateAndTime(atMs)}) `;
}

/** @param {Note} note */
function sentences({ tableId, seat, hand }) {
  if (hand) {
    const open = () => openRound(referenceOf(tableId, hand.round));
    const how = hand.setBy === "SET_BY_LEAVING" ? "left" : hand.wasSent ? "tooLate" : "timeRanOut";
    return [
      button(t("round", { number: hand.round + (hand.before ?? 0) }), open, { class: "link" }),
      ` ${t(`away.hand.${how}`)}`,
      // Away from their table, a tournament's points would be read as chips.
      hand.before === undefined && ` ${resultText(hand.chips)}.`,
    ];
  }
  if (!seat) return t("away.wait");
  const why = seat.idle ? t("away.idle") : tOr(`away.${seat.cause}`, t("away.seat"));
  return `${why} ${t(seat.stack ? "away.chips" : "away.noChips", { chips: seat.stack })}`;
}
