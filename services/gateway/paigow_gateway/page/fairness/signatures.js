/** The operator's receipt keys, as this browser first saw them, and the check of a signature. */

import { call } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { Shelf } from "../storage.js";
import { hashes, Point, verify } from "../vendor/noble_ed25519.js";
import { sha512 } from "../vendor/noble_hashes.js";
import { fromBase64 } from "./bytes.js";

const KEY_BYTES = 32;
const SIGNATURE_BYTES = 64;

hashes.sha512 = sha512;

/**
 * By their ids. A key that the server has stopped listing still checks the receipts that it signed.
 * @type {Shelf<string>}
 */
const keys = new Shelf("receipt-key", 100);
let isPrepared = false;

/** @param {pb.Receipt} receipt */
export const keyOf = (receipt) => keys.get(receipt.keyId);

export async function fetchKeys() {
  const listed = await call("TableService/ListReceiptKeys");
  for (const { keyId, publicKey } of listed.keys) keys.putOnce(keyId, publicKey);
}

/** Fetches the keys and has the library build its tables, so that no deal waits for either. */
export function prepareToCheck() {
  if (isPrepared) return;
  isPrepared = true;
  fetchKeys().catch(ignoring());
  Point.BASE.multiply(2n);
}

/**
 * Fetches the keys again if the receipt names a new one. Throws a refusal if it cannot.
 * @param {pb.Receipt} receipt
 */
export async function learnKeyOf(receipt) {
  if (!keyOf(receipt)) await fetchKeys();
}

/** @param {pb.Receipt} receipt @returns {"good" | "bad" | "unknownKey"} */
export function signatureOf(receipt) {
  const kept = keyOf(receipt);
  if (!kept) return "unknownKey";
  const label = new TextEncoder().encode(`paigow receipt v1\0${receipt.epoch}\0`);
  const message = Uint8Array.from([...label, ...fromBase64(receipt.event)]);
  return holds(fromBase64(receipt.signature), message, fromBase64(kept)) ? "good" : "bad";
}

/** @param {Uint8Array} signature @param {Uint8Array} message */
export const isSignedByAnyKey = (signature, message) =>
  keys.entries().some(([, key]) => holds(signature, message, fromBase64(key)));

/** @param {Uint8Array} signature @param {Uint8Array} message @param {Uint8Array} key */
function holds(signature, message, key) {
  if (key.length !== KEY_BYTES || signature.length !== SIGNATURE_BYTES) return false;
  // The lax mode takes signatures that `paigow audit` would not, and those would prove nothing.
  return verify(signature, message, key, { zip215: false });
}
