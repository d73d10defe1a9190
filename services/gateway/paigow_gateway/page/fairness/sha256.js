/** SHA-256 from a library. Browsers withhold their own on plain HTTP, which is how friends join. */

import { sha256 as hashBytes } from "../vendor/noble_hashes.js";

/** @param {ArrayLike<number>} message */
export const sha256 = (message) => hashBytes(Uint8Array.from(message));
