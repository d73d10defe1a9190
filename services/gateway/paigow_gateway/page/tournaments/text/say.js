/** Translates the words that only this bundle has. */

import { currentLanguage, fill } from "../../text/translate.js";
import { en } from "./en.js";
import { vi } from "./vi.js";

export const TEXTS = { en, vi };

/** @param {keyof typeof en} key @param {Record<string, string | number>} [values] */
export const say = (key, values = {}) => fill(TEXTS[currentLanguage()][key], values);

/** Translates a key made from what the server sent, which may be one that we have no words for. */
export const sayOr = (/** @type {string} */ key) =>
  Object.hasOwn(en, key) ? say(/** @type {keyof typeof en} */ (key)) : "";
