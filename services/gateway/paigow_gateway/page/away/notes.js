/**
 * What befell the player while they were not looking. A note stays until it is read, and is kept
 * after that, so that the same event is not told twice.
 */

import { myId } from "../net/session.js";
import { Shelf } from "../storage.js";
import { redraw } from "../ui/dom.js";

/**
 * @typedef {object} Note
 * @property {string} tableId
 * @property {string} title
 * @property {number} atMs
 * @property {{cause: pb.LeaveCause, idle: boolean, stack: number}} [seat] that was lost
 * @property {boolean} [wait] A place on the waiting list lapsed.
 * @property {{round: number, setBy: pb.SetBy, chips: number, wasSent: boolean, before?: number}}
 *   [hand] that was set for the player. `wasSent` if they had clicked Submit. In a tournament,
 *   `before` counts the rounds of the earlier stages.
 * @property {boolean} [isRead]
 */

/** @type {Shelf<Note>} */
const shelf = new Shelf("away-note", 200);
/**
 * The page is drawn far too often to search the storage each time.
 * @type {{playerId: string, unread: [string, Note][]} | null}
 */
let cached = null;

function changed() {
  cached = null;
  redraw();
}

export function followNotesOfOtherTabs() {
  window.addEventListener("storage", ({ key }) => {
    if (key === null || key.includes(shelf.prefix)) changed();
  });
}

/**
 * Keeps a note, unless it is known.
 * @param {string} name tells it from the table's other notes
 * @param {Note} note
 */
export function keepNote(name, note) {
  const key = `${myId()}/${note.tableId}/${name}`;
  if (shelf.get(key)) return;
  shelf.put(key, note);
  changed();
}

/** Lists the player's unread notes with their keys, in the order in which things happened. */
export function unreadNotes() {
  const playerId = myId();
  if (cached?.playerId !== playerId) {
    const unread = shelf.entries(`${playerId}/`).filter(([, note]) => note && !note.isRead);
    // The showdown that costs a seat comes in the same moment as the loss of it.
    unread.sort(([, a], [, b]) => a.atMs - b.atMs || Number(!a.hand) - Number(!b.hand));
    cached = { playerId, unread };
  }
  return cached.unread;
}

/** @param {[string, Note][]} notes */
export function markRead(notes) {
  for (const [key, note] of notes) shelf.put(key, { ...note, isRead: true });
  changed();
}
