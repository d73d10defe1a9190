/** Notes each seat and each wait that the player did not ask to give up. */

import { myId } from "../net/session.js";
import { keepNote } from "./notes.js";

/**
 * Takes any event, from a watch or from the lobby's list of lost places.
 * @param {string} title
 * @param {pb.Event} event
 */
export function noteLostPlace(title, { tableId, seq, atMs, playerStood, waitingEnded }) {
  const about = { tableId, title, atMs };
  if (playerStood?.playerId === myId() && playerStood.cause !== "LEAVE_CAUSE_ASKED") {
    const { cause, idle, stack } = playerStood;
    keepNote(`event-${seq}`, { ...about, seat: { cause, idle, stack } });
  }
  if (waitingEnded?.playerId === myId() && waitingEnded.lapsed) {
    keepNote(`event-${seq}`, { ...about, wait: true });
  }
}
