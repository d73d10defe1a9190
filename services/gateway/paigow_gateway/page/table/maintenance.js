/** Whether an operator has paused dealing. The gateway announces it, and a refused Deal says so. */

import { call } from "../net/calls.js";
import { mustPoll, whenNewsComes } from "../net/news.js";
import { ignoring } from "../net/refusal.js";
import { redraw } from "../ui/dom.js";

/** Less while it is on, so that play resumes with the next heartbeat. */
const ASK_AFTER_MS = { off: 20_000, on: 3000 };

let isOn = false;
let isAnnounced = false;
let askedAt = Date.now();

export const isInMaintenance = () => isOn || (isAnnounced && !mustPoll());

/** @param {boolean} on */
export function noteMaintenance(on) {
  [isOn, askedAt] = [on, Date.now()];
  redraw();
}

/**
 * Asks again whether dealing is paused, if that is due. Call it after each update of the table
 * that is shown, heartbeats included.
 * @param {import("./table_state.js").TableState} table
 */
export function followMaintenance(table) {
  if (table.isSetting) isOn = false;
  // A pause too short to be announced has no announced end either.
  if (!mustPoll() && (isAnnounced || !isOn)) return;
  const isDue = Date.now() - askedAt >= ASK_AFTER_MS[isOn ? "on" : "off"];
  if (!isDue || table.isSetting || !table.mySeat) return;
  askedAt = Date.now();
  call("TableService/GetMaintenance").then(({ on }) => noteMaintenance(on), ignoring());
}

whenNewsComes(({ maintenance }) => {
  if (maintenance !== undefined) [isAnnounced, isOn] = [maintenance, false];
});
