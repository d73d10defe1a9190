/** The page's own reason, for a call whose player has left the tab. Nobody is told of it. */
export const ABANDONED = "ABANDONED";

/** A call that was refused. `reason` names a `Reason` of errors.proto. */
export class Refusal extends Error {
  /** @param {string} reason @param {Record<string, string>} [metadata] */
  constructor(reason, metadata = {}) {
    super(reason);
    this.reason = reason;
    this.metadata = metadata;
  }
}

/**
 * Whether it is a refusal, and for one of the reasons if any are given.
 * @param {unknown} error
 * @param {string[]} reasons
 * @returns {error is Refusal}
 */
export function isRefusal(error, ...reasons) {
  return error instanceof Refusal && (!reasons.length || reasons.includes(error.reason));
}

/**
 * Returns a `catch` handler that ignores these refusals, or any if none is named.
 * @param {string[]} reasons
 */
export function ignoring(...reasons) {
  return (/** @type {unknown} */ error) => {
    if (!isRefusal(error, ...reasons)) throw error;
  };
}
