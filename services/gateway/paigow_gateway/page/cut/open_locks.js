/** Follows each lock to its end. One that was answered ends with a showdown or with a report. */

import { signedLock } from "../fairness/signed_events.js";
import { call } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { myId } from "../net/session.js";
import {
  closeLock,
  fateOf,
  keepFate,
  keptLock,
  keyOfRound,
  locksOpen,
  openLock,
} from "./records.js";
import { reportFault, reportMishap } from "./reports.js";
import { judgeShowdown } from "./showdowns.js";

/** @import { Step } from "./outcomes.js" */
/** @import { OpenLock } from "./records.js" */
/** @typedef {"vanished" | "voided" | "lost" | "unfinished"} End */
/**
 * @typedef {object} Watch The connection that brings the updates. Another tab may be ahead of it.
 * @property {number} askedAtMs by this browser's clock, since the server's can be forged
 * @property {string} shownLock the event of the last lock that it brought
 */

/** A server that never answers must not put off the report. */
const PATIENCE_MS = 10_000;
/** After this, a lock at a table that the player has not gone back to is looked up. */
const ABANDONED_AFTER_MS = 3_600_000;

/** @type {Set<string>} */
const beingLookedUp = new Set();

/**
 * Ends the locks that the update has moved past. Resolves once they are all dealt with.
 * @param {Step} step
 * @param {Watch} watch as it was before the update
 */
export function followOpenLocks(step, watch) {
  const all = locksOpen();
  const here = all.filter(({ tableId }) => tableId === step.view.tableId);
  const ends = all.map((open) => {
    const isAbandoned = Date.now() - open.keptAtMs > ABANDONED_AFTER_MS;
    if (!here.includes(open)) return isAbandoned ? end(open, "unfinished") : undefined;
    const how = endOf(open, here.slice(here.indexOf(open) + 1), step, watch);
    return how ? end(open, how) : undefined;
  });
  return Promise.all(ends);
}

/**
 * Ends the locks of a table that can be watched no further.
 * @param {string} tableId
 */
export function endLocksAt(tableId) {
  for (const open of locksOpen()) if (open.tableId === tableId) end(open, "unfinished");
}

/**
 * Says how a lock ended, or nothing if it may still be played out.
 * @param {OpenLock} open
 * @param {OpenLock[]} later the table's locks that were kept after it
 * @param {Step} step
 * @param {Watch} watch
 * @returns {End | null}
 */
function endOf({ receipt, keptAtMs }, later, { update, view, before, epoch }, watch) {
  const { round = 0, seq = 0 } = signedLock(receipt) ?? {};
  const wasShown = watch.shownLock === receipt.event;
  const isOlderThanUpdate = wasShown || keptAtMs <= watch.askedAtMs;
  if (update.events.some(({ roundVoided }) => roundVoided?.round === round)) return "voided";
  if (receipt.epoch !== epoch) {
    return isOlderThanUpdate || later.some((one) => one.epoch === epoch) ? "lost" : null;
  }
  if (view.round < round) {
    const isBehind = view.seq < seq && !wasShown;
    if (!isBehind && view.lockedRound !== round) return "vanished";
    return isOlderThanUpdate && (later.length || update.hand) ? "unfinished" : null;
  }
  const isDealt = update.events.some(({ roundDealt }) => roundDealt?.round === round);
  if (before && before.round < round && !isDealt) return "vanished";
  return view.round === round && view.phase === "PHASE_SETTING" ? null : "unfinished";
}

/** @param {OpenLock} open @param {End} how */
async function end(open, how) {
  const [playerId, key] = [myId(), keyOfRound(open)];
  const isAnswered = Boolean(keptLock(open)?.share);
  if (beingLookedUp.has(key)) return;
  if (isAnswered && (how === "lost" || how === "unfinished")) {
    beingLookedUp.add(key);
    await lookUp(open).catch(reportError);
    beingLookedUp.delete(key);
  }
  if (playerId !== myId() || !openLock(open)) return;
  closeLock(open);
  if (fateOf(open) === "taken") return;
  if (isAnswered) keepFate(open, "unproven");
  if (how === "vanished") reportFault(how, open, [open.receipt]);
  else if (isAnswered || how === "voided") reportMishap(how, open, open.receipt);
}

/**
 * Asks for a showdown that the watch did not bring, and judges it if it comes.
 * @param {OpenLock} open
 */
async function lookUp({ reference, tableId }) {
  const playerId = myId();
  const asked = call("TableService/GetRound", { reference }).catch(ignoring());
  /** @type {Promise<undefined>} */
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const round = (await Promise.race([asked, silence]))?.round;
  if (round && playerId === myId()) judgeShowdown(round, tableId, round.receipt.epoch, "unseen");
}
