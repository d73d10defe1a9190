/** What the gateway tells this tab unasked: the balance, guests' sign-ups and maintenance. */

import { ignoring, isRefusal } from "./refusal.js";
import { accessToken, myId, refresh } from "./session.js";
import { pauseMs, send } from "./socket.js";

/** How long the page asks for itself, once a server of an older release has refused the watch. */
const WITHOUT_WATCH_MS = 30_000;
/** The reasons for which such a server refuses a watch. */
export const UNKNOWN_WATCH = ["INVALID_REQUEST", "NOT_ALLOWED"];

/** @type {((news: Answers["Gateway/WatchNews"], isFirst: boolean) => void)[]} */
const listeners = [];
/** @type {(() => void)[]} */
const gapListeners = [];
let following = new AbortController();
let isRefused = false;

/** Whether no news will come, so that each part of the page must ask now and then. */
export const mustPoll = () => isRefused;

/** @param {typeof listeners[number]} listener */
export function whenNewsComes(listener) {
  listeners.push(listener);
}

/** @param {() => void} listener called when the server is back after a time without news */
export function afterGapInNews(listener) {
  gapListeners.push(listener);
}

/** Watches the news of this tab's player. Call it whenever the player changes. */
export function followNews() {
  following.abort();
  following = new AbortController();
  if (myId()) keepWatching(following.signal);
}

/**
 * Unlike a table's watch, this one shows no banner while it is away, since play does not need it.
 * @param {AbortSignal} signal
 */
async function keepWatching(signal) {
  let [tries, updates, hasGap] = [0, 0, false];
  const endGap = () => {
    if (hasGap) for (const listener of gapListeners) listener();
    hasGap = false;
  };
  const onUpdate = (/** @type {Answers["Gateway/WatchNews"]} */ news) => {
    [tries, isRefused] = [0, false];
    for (const listener of listeners) listener(news, updates === 0);
    updates++;
    endGap();
  };
  while (!signal.aborted) {
    let waitMs = 0;
    try {
      await send("Gateway/WatchNews", {}, accessToken(), { onUpdate, signal });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (UNKNOWN_WATCH.includes(error.reason)) {
        [isRefused, hasGap, waitMs] = [true, true, WITHOUT_WATCH_MS];
        endGap();
      } else {
        if (/^(TOKEN|SESSION)_/.test(error.reason)) await refresh().catch(ignoring());
        waitMs = pauseMs(tries++);
      }
    }
    [updates, hasGap] = [0, true];
    await new Promise((resolve) => setTimeout(resolve, waitMs));
  }
}
