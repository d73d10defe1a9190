/** A table as this tab knows it. Every fact in it came from the server. */

import { TableCut } from "../cut/table_cut.js";
import { myId } from "../net/session.js";
import { tableTitle } from "../room/table_list.js";
import { Arrangement } from "./arrangement.js";

const CHAT_LINES_KEPT = 100;

/** @param {pb.ChatLine} line */
export const chatKey = (line) => `${line.atMs} ${line.playerId} ${line.text}`;

export class TableState {
  title = "";
  /** Whether it is the table on the screen. */
  isShown = false;
  /** Whether the player has left its tournament, which keeps them seated to the stage's end. */
  isGivenUp = false;
  cut = new TableCut(() => this.isShown);
  /**
   * The player's cards in the running round.
   * @type {Arrangement | null}
   */
  arrangement = null;
  /** The last round in which the player clicked Submit, whether or not that arrived. */
  sentRound = 0;
  /** @type {pb.Round | null} */
  lastRound = null;
  /**
   * Of the player's hand in `lastRound`.
   * @type {pb.Review | undefined}
   */
  review;
  /** @type {pb.ChatLine[]} */
  chat = [];

  /** @param {pb.TableView} view */
  constructor(view) {
    this.id = view.tableId;
    this.view = view;
  }

  /** Call it when the player turns to a table that was watched out of sight. */
  show() {
    this.isShown = true;
    this.cut.playerActs();
  }

  /** @param {pb.WatchTableResponse} update */
  apply({ view, hand, rounds, chat }) {
    // A resumed watch repeats the last lines.
    const heard = new Set(this.chat.map(chatKey));
    this.chat = [...this.chat, ...chat.filter((line) => !heard.has(chatKey(line)))].slice(
      -CHAT_LINES_KEPT,
    );
    if (!view) return;
    this.view = view;
    if (!this.isSetting || this.arrangement?.hand.round !== view.round) this.arrangement = null;
    // After a restore, a round of the same number has other cards.
    if (hand && String(hand.cards) !== String(this.arrangement?.hand.cards))
      this.arrangement = null;
    if (hand) (this.arrangement ??= new Arrangement(this.id, hand)).update(hand);
    if (rounds.length) [this.lastRound, this.review] = [rounds[rounds.length - 1], undefined];
  }

  get name() {
    return tableTitle({ tableId: this.id, title: this.title });
  }

  /**
   * Says which table some news is about, unless it is the one on the screen.
   * @param {string} news
   */
  about(news) {
    return this.isShown ? news : `${this.name}: ${news}`;
  }

  get isSetting() {
    return this.view.phase === "PHASE_SETTING";
  }

  /** Whether the next round's players and bet are fixed, and it waits for its cut. */
  get isLocked() {
    return this.view.lockedRound > 0;
  }

  get isClosed() {
    return this.view.phase === "PHASE_CLOSED";
  }

  /** The round whose cards lie face up on the felt. */
  get shownRound() {
    return this.lastRound?.number === this.view.round ? this.lastRound : null;
  }

  get mySeat() {
    return this.view.seats.find((seat) => seat.playerId === myId());
  }

  get myWait() {
    return this.view.waiting.find((waiter) => waiter.playerId === myId());
  }

  get hasPlace() {
    return Boolean(this.mySeat ?? this.myWait);
  }

  /** @param {number} seat */
  heldFor(seat) {
    return this.view.waiting.find((waiter) => waiter.offeredSeat === seat);
  }

  get hasFreeSeat() {
    return this.view.seats.some((seat) => !seat.playerId && !this.heldFor(seat.number));
  }
}
