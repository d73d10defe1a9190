/** Bytes, and the base64 that the API writes them in. */

/** @param {ArrayLike<number>} bytes */
export const toBase64 = (bytes) => btoa(String.fromCharCode(...Array.from(bytes)));

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** @param {Uint8Array} bytes */
export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Returns random bytes. Unlike the rest of `crypto`, this is there on plain HTTP too.
 * @param {number} count
 */
export const randomBytes = (count) => crypto.getRandomValues(new Uint8Array(count));

/**
 * Writes a number as four bytes, big-endian.
 * @param {number} value
 */
export const u32 = (value) => [
  value >>> 24,
  (value >>> 16) & 255,
  (value >>> 8) & 255,
  value & 255,
];
