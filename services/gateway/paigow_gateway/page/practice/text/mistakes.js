/** Words for the kinds of mistake, of which a later release's server may know more. */

import { currentLanguage } from "../../text/translate.js";
import { mistakesEn } from "./mistakes_en.js";
import { mistakesVi } from "./mistakes_vi.js";

/** @param {"kind" | "why"} what @param {string} kind */
function words(what, kind) {
  /** @type {Record<string, string>} */
  const texts = { en: mistakesEn, vi: mistakesVi }[currentLanguage()];
  return texts[`${what}.${kind}`] ?? texts[`${what}.other`];
}

/** @param {string} kind */
export const isKind = (kind) => kind !== "other" && `kind.${kind}` in mistakesEn;
/** @param {string} kind */
export const mistakeName = (kind) => words("kind", kind);
/** @param {string} kind */
export const mistakeLesson = (kind) => words("why", kind);
