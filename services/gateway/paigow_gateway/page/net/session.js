/**
 * Who is signed in. A new tab starts as the browser's usual player, and can be someone else
 * without disturbing the others.
 */

import { recall, remember } from "../storage.js";
import { ignoring, isRefusal } from "./refusal.js";
import { send } from "./socket.js";

/** @typedef {pb.Session & {refreshAt: number}} KeptSession */

/** @type {KeptSession | null} */
let session = recall("own-session", "sessionStorage")
  ? recall("session", "sessionStorage")
  : recall("session");
/** @type {Promise<void> | null} */
let refreshing = null;
/** @type {(wasEnded: boolean) => void} */
let onChange = () => {};

export const me = () => session?.player ?? null;
export const myId = () => session?.player.playerId ?? "";

/** @param {typeof onChange} listener */
export function whenPlayerChanges(listener) {
  onChange = listener;
}

/** @param {KeptSession | null} next */
function keep(next, wasEnded = false) {
  const [before, usual] = [session, recall("session")];
  // Another tab's guest lives only in the usual session: overwriting it would lose their chips.
  const isUsual = !usual || [before?.refreshToken, next?.refreshToken].includes(usual.refreshToken);
  const shared = isUsual && !recall("own-session", "sessionStorage");
  if (!shared) remember("own-session", true, "sessionStorage");
  remember("session", next, shared ? "localStorage" : "sessionStorage");
  session = next;
  if (before?.player.playerId !== next?.player.playerId) onChange(wasEnded);
}

/** @param {pb.Session} fresh */
export function adopt(fresh) {
  keep({ ...fresh, refreshAt: Date.now() + fresh.expiresInMs / 2 });
}

/** @param {pb.Player} player */
export function updatePlayer(player) {
  if (session) keep({ ...session, player });
}

export function forgetSession() {
  keep(null);
}

export function useTabForAnother() {
  remember("own-session", true, "sessionStorage");
  keep(null);
}

export function refresh() {
  const refreshToken = session?.refreshToken;
  const isCurrent = () => session?.refreshToken === refreshToken;
  refreshing ??= send("LobbyService/RefreshToken", { refreshToken }, "")
    .then((answer) => {
      if (isCurrent()) adopt(answer.session);
    })
    .catch((error) => {
      if (isRefusal(error, "SESSION_ENDED") && isCurrent()) keep(null, true);
      throw error;
    })
    .finally(() => (refreshing = null));
  return refreshing;
}

/**
 * Returns the access token. The old one serves while a new one is fetched, so play outlives the
 * lobby.
 */
export function accessToken() {
  if (session && Date.now() > session.refreshAt) refresh().catch(ignoring());
  return session?.accessToken ?? "";
}
