/** Whether an operator has paused dealing. It is asked only while a seated player waits to play. */

import { call } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { redraw } from "../ui/dom.js";

/** Less while it is on, so that play resumes with the next heartbeat. */
const ASK_AFTER_MS = { off: 20_000, on: 3000 };

let isOn = false;
let askedAt = Date.now();

export const isInMaintenance = () => isOn;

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
  const isDue = Date.now() - askedAt >= ASK_AFTER_MS[isOn ? "on" : "off"];
  if (!isDue || table.isSetting || !table.mySeat) return;
  askedAt = Date.now();
  call("TableService/GetMaintenance").then(({ on }) => noteMaintenance(on), ignoring());
}
