/** The stake levels and pay tables that the operator offers. */

import { call } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { amount, tOr } from "../text/translate.js";
import { redraw } from "../ui/dom.js";

/** @type {pb.GetGameOptionsResponse | null} */
let offered = null;

/** Returns the options, or null until they have loaded. */
export const knownOptions = () => offered;

export async function gameOptions() {
  return (offered ??= await call("LobbyService/GetGameOptions"));
}

export function loadOptions() {
  gameOptions().then(redraw, ignoring());
}

/** @param {{minBet: number, maxBet: number}} limits */
export const stakesText = ({ minBet, maxBet }) => `${amount(minBet)}–${amount(maxBet)}`;

/** @param {pb.PayTable} payTable */
export const payTableName = (payTable) => tOr(`payTable.${payTable.name}`, payTable.name);
