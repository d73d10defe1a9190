/** Puts back what a brief update leaves out, so that the rest of the page sees whole ones. */

import { fromBase64 } from "../fairness/bytes.js";
import { decode } from "./protobuf.js";

/** It follows one watch that asked for no splits, from its first update. */
export class BriefWatch {
  /** @type {pb.TableView | undefined} */
  #view;

  /** @param {pb.WatchTableResponse} update @returns {pb.WatchTableResponse} */
  whole({ viewChanges, ...update }) {
    if (viewChanges && this.#view) {
      update.view = changed(this.#view, viewChanges, update.seq);
      if (update.lock) restore(update.events, update.lock);
      for (const round of update.rounds) {
        round.showdown = /** @type {pb.Showdown} */ (
          restore(update.events, round.receipt).showdown
        );
        nameDuellers(round);
      }
    }
    this.#view = update.view ?? this.#view;
    return update;
  }
}

/** @param {pb.TableView} view @param {pb.ViewChanges} changes @param {number} seq */
function changed(view, { seats, waiting, ...rest }, seq) {
  return {
    ...view,
    ...rest,
    seq,
    seats: view.seats.map((seat) => ({
      ...seat,
      ...seats.find(({ number }) => number === seat.number),
    })),
    waiting: waiting?.waiters ?? view.waiting,
  };
}

/**
 * Fills in the event that a receipt is for, and returns it as it was logged.
 * @param {pb.Event[]} events
 * @param {pb.Receipt} receipt
 */
function restore(events, receipt) {
  /** @type {pb.Event} */
  const logged = decode("Event", fromBase64(receipt.event));
  const shown = events.find(({ seq }) => seq === logged.seq);
  if (shown?.showdown) shown.showdown = logged.showdown;
  if (shown?.roundLocked) shown.roundLocked = logged.roundLocked;
  return logged;
}

/** @param {pb.Round} round */
function nameDuellers({ hands, duels }) {
  const ids = hands.map(({ playerId }) => playerId);
  const pairs = ids.flatMap((first, at) => ids.slice(at + 1).map((second) => [first, second]));
  duels.forEach((duel, at) => ([duel.firstPlayerId, duel.secondPlayerId] = pairs[at]));
}
