/** What the player is told unasked. A report keeps its receipts, also once it is dismissed. */

import { myId } from "../net/session.js";
import { Shelf } from "../storage.js";
import { redraw } from "../ui/dom.js";

/** @import { Absence, RoundId } from "./records.js" */
/**
 * @typedef {"secondLock" | "badSignature" | "wrongLock" | "spentShare" | "askedEarly" | "vanished"
 *   | "wrongCutters" | "contradicted" | "unsound"} Fault No honest server causes these.
 * @typedef {"voided" | "lost" | "unfinished" | "otherCards" | "unknownKey" | "unknownVersion"}
 *   Mishap An honest server may cause these.
 * @typedef {object} Report
 * @property {import("../text/translate.js").Key} says
 * @property {string} reference
 * @property {pb.Receipt[]} receipts
 * @property {boolean} [isFault]
 * @property {boolean} [isDismissed]
 */

/** Mishaps are common, and must not push out the proof of a fault. */
const faults = /** @type {Shelf<Report>} */ (new Shelf("cut-report/fault", 50));
const others = /** @type {Shelf<Report>} */ (new Shelf("cut-report/other", 50));

/**
 * The page is drawn far too often to search the storage each time.
 * @type {{playerId: string, reports: [string, Report][]} | null}
 */
let cached = null;

function changed() {
  cached = null;
  redraw();
}

export function followOtherTabs() {
  window.addEventListener("storage", ({ key }) => {
    if (key === null || key.includes("cut-report/")) changed();
  });
}

/** @param {Shelf<Report>} shelf @param {string} kind @param {RoundId} id @param {Report} report */
function file(shelf, kind, { reference, epoch }, report) {
  const key = `${myId()}/${kind}/${reference}@${epoch}`;
  shelf.putOnce(key, report);
  changed();
}

/** @param {Fault} fault @param {RoundId} id @param {pb.Receipt[]} receipts */
export function reportFault(fault, id, receipts) {
  // Each further lock of one round is further proof, and has a report of its own.
  const kind = `${fault} ${receipts.at(-1)?.signature.slice(0, 12) ?? ""}`;
  const { reference } = id;
  file(faults, kind, id, { says: `cut.report.${fault}`, reference, receipts, isFault: true });
}

/** @param {Mishap} mishap @param {RoundId} id @param {pb.Receipt[]} receipts */
export function reportMishap(mishap, id, ...receipts) {
  const { reference } = id;
  file(others, mishap, id, { says: `cut.report.${mishap}`, reference, receipts });
}

/**
 * Says that a round was dealt without the player's share. It replaces the last report of the same
 * cause. That cuts are off is said once for a table, until a round is cut there.
 * @param {Absence} absence
 * @param {string} reference
 */
export function reportLeftOut(absence, reference) {
  /** @type {Report} */
  const report = { says: `cut.fate.${absence}`, reference, receipts: [] };
  if (absence === "off") others.putOnce(keyOfOff(reference.replace(/-\d+$/, "")), report);
  else others.put(`${myId()}/${absence}`, report);
  changed();
}

/** @param {string} tableId */
const keyOfOff = (tableId) => `${myId()}/off/${tableId}`;

/**
 * Without this, a server that had once said so could skip any later cut in silence.
 * @param {string} tableId
 */
export function forgetCutWasOff(tableId) {
  if (others.get(keyOfOff(tableId))?.isDismissed) others.remove(keyOfOff(tableId));
}

/** Lists the player's reports with their keys, faults first. */
export function reportsKept() {
  const playerId = myId();
  if (cached?.playerId !== playerId) {
    const reports = [faults, others].flatMap((shelf) => shelf.entries(`${playerId}/`));
    cached = { playerId, reports };
  }
  return cached.reports;
}

/** @param {string} key @param {Report} report */
export function dismiss(key, report) {
  (report.isFault ? faults : others).put(key, { ...report, isDismissed: true });
  changed();
}
