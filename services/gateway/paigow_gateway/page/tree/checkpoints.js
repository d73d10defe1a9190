/** The operator's signed checkpoints, and the last of each tree that this browser accepted. */

import { fromBase64 } from "../fairness/bytes.js";
import { fetchKeys, isSignedByAnyKey } from "../fairness/signatures.js";
import { Shelf } from "../storage.js";
import { isPrefix } from "./merkle.js";

/** @typedef {{origin: string, size: number, root: string, note: string}} Checkpoint */
/** @typedef {"first" | "extends" | "restored" | "forked"} History */

const BODY = /^(\S+)\n([1-9]\d{0,14})\n([A-Za-z\d+/]{43}=)\n(?=\n)/;
const SIGNATURE = /^— \S+ ([A-Za-z\d+/]{91}=)$/gm;
const KEY_ID_BYTES = 4;
const MAX_SIGNATURES = 8;

/** By origin. @type {Shelf<Checkpoint>} */
const accepted = new Shelf("checkpoint", 20);
/** Two that disagree, by origin. They are kept as evidence. @type {Shelf<string[]>} */
const forks = new Shelf("fork", 20);

/** @param {string} [origin] by default that of the latest tree */
export const lastAccepted = (origin) =>
  origin ? accepted.get(origin) : accepted.entries().at(-1)?.[1];

export const forkedNotes = () => forks.entries().flatMap(([, notes]) => notes);

/**
 * Returns the checkpoint of a signed note, or null unless the operator signed it.
 * @param {string} note
 * @returns {Promise<Checkpoint | null>}
 */
export async function openNote(note) {
  const [body, origin, size, root] = BODY.exec(note) ?? [];
  if (!body) return null;
  const signatures = [...note.matchAll(SIGNATURE)]
    .slice(0, MAX_SIGNATURES)
    .map(([, signed]) => fromBase64(signed).subarray(KEY_ID_BYTES));
  const isSigned = () =>
    signatures.some((one) => isSignedByAnyKey(one, new TextEncoder().encode(body)));
  if (!isSigned()) {
    await fetchKeys();
    if (!isSigned()) return null;
  }
  return { origin, size: Number(size), root, note };
}

/**
 * Says how a checkpoint stands to the one accepted before it, and keeps it if it may follow that.
 * @param {Checkpoint} latest
 * @param {Checkpoint | undefined} known the one from which `consistency` was asked
 * @param {string[]} consistency
 * @returns {History}
 */
export function follow(latest, known, consistency) {
  const { origin } = latest;
  if (known?.origin === origin && !isPrefix(known, consistency, latest)) {
    forks.putOnce(origin, [known.note, latest.note]);
  }
  if (forks.get(origin)) return "forked";
  // Another tab may have accepted one meanwhile, to which this one has not been held.
  const kept = accepted.get(origin);
  if (!kept || kept.note === known?.note) accepted.put(origin, latest);
  return !known ? "first" : known.origin === origin ? "extends" : "restored";
}
