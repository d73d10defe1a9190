/**
 * Everyone who is signed in on this browser. Each has a storage key of their own, so tabs do not
 * undo each other, and none is dropped to make room: a guest's token is the only way to their chips.
 */

import { Refusal } from "../net/refusal.js";
import { keysFrom, recall, remember, Shelf, whenOtherTabWrites } from "../storage.js";

/**
 * @typedef {pb.Session & {refreshAt: number}} KeptSession
 * @typedef {object} KeptPlayer
 * @property {KeptSession} session
 * @property {number} addedAt
 * @property {boolean} [isBanned] when the server was last asked
 * @property {boolean} [isCarriedOver] from a page that kept one player
 * @property {number} [chips] as they were last seen
 * @property {number} [offerAtRounds] when a guest is next offered an account
 * @typedef {{refreshToken: string, playerId: string, tableIds: string[], atMs: number}} SignOut
 */

const PREFIX = "player/";
const MAX_PLAYERS = 30;

/**
 * Those that the server has yet to hear of, by refresh token.
 * @type {Shelf<SignOut>}
 */
export const signOuts = new Shelf("sign-out", 2 * MAX_PLAYERS);
/**
 * The page is drawn far too often to search the storage each time.
 * @type {KeptPlayer[] | null}
 */
let cached = null;

/** Lists them, oldest first. */
export function keptPlayers() {
  return (cached ??= keysFrom(PREFIX)
    .map((key) => recall(key))
    .filter((kept) => kept?.session?.player)
    .sort((first, second) => first.addedAt - second.addedAt));
}

/** @param {string} playerId @returns {KeptPlayer | undefined} */
export const keptPlayer = (playerId) => recall(PREFIX + playerId) ?? undefined;

/** Refuses to add a player to a browser that has its fill. */
export function requireRoom() {
  if (keptPlayers().length < MAX_PLAYERS) return;
  throw new Refusal("LIMIT_REACHED", { field: "players", limit: String(MAX_PLAYERS) });
}

/**
 * Returns whether the player will outlast this tab.
 * @param {KeptSession} session
 * @param {Partial<KeptPlayer>} [facts]
 */
export function keepPlayer(session, facts) {
  const { playerId } = session.player;
  cached = null;
  const kept = { addedAt: Date.now(), ...keptPlayer(playerId), ...facts, session };
  return remember(PREFIX + playerId, kept);
}

/** @param {string} playerId @param {Partial<KeptPlayer>} facts */
export function noteAbout(playerId, facts) {
  const kept = keptPlayer(playerId);
  if (kept && JSON.stringify(kept) !== JSON.stringify({ ...kept, ...facts })) {
    keepPlayer(kept.session, facts);
  }
}

/**
 * Forgets a session, but not a newer one of the same player.
 * @param {pb.Session} session
 */
export function dropPlayer({ player, refreshToken }) {
  cached = null;
  if (keptPlayer(player.playerId)?.session.refreshToken === refreshToken) {
    remember(PREFIX + player.playerId, null);
  }
}

/** @param {(playerId: string, isDropped: boolean) => void} listener */
export function whenOtherTabKeeps(listener) {
  whenOtherTabWrites(PREFIX, (playerId, isRemoved) => {
    cached = null;
    listener(playerId, isRemoved);
  });
}
