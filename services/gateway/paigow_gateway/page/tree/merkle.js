/** RFC 6962's proofs. A proof has a hash for each span of leaves beside a path, from the bottom up. */

import { fromBase64, toBase64 } from "../fairness/bytes.js";
import { sha256 } from "../fairness/sha256.js";

/** @typedef {{size: number, root: string}} Head */

/** @param {string} left @param {string} right */
const parentOf = (left, right) => toBase64(sha256([1, ...fromBase64(left), ...fromBase64(right)]));

/**
 * Walks from the root towards a leaf, until `isThere` holds for the span reached.
 * @param {number} index
 * @param {number} size
 * @param {(start: number, end: number) => boolean} isThere
 */
function pathTo(index, size, isThere) {
  /** Whether each hash of the proof goes on the right. @type {boolean[]} */
  const sides = [];
  let [start, end] = [0, size];
  while (!isThere(start, end)) {
    let left = 1;
    while (2 * left < end - start) left *= 2;
    sides.unshift(index < start + left);
    if (sides[0]) end = start + left;
    else start += left;
  }
  return { sides, start };
}

/** @param {string[]} hashes @param {number} count */
const areHashes = (hashes, count) =>
  hashes.length === count && hashes.every((hash) => fromBase64(hash).length === 32);

/** @param {pb.LeafProof} proof @param {Head} head */
export function isIncluded({ index, leaf, hashes }, { size, root }) {
  if (!(index >= 0 && index < size)) return false;
  const { sides } = pathTo(index, size, (start, end) => end - start === 1);
  if (!areHashes(hashes, sides.length)) return false;
  let reached = toBase64(sha256([0, ...fromBase64(leaf)]));
  hashes.forEach((hash, at) => {
    reached = sides[at] ? parentOf(reached, hash) : parentOf(hash, reached);
  });
  return reached === root;
}

/**
 * Whether the newer tree starts with all the leaves of the older one, which has at least one.
 * @param {Head} older
 * @param {string[]} proof
 * @param {Head} newer
 */
export function isPrefix(older, proof, newer) {
  if (older.size > newer.size) return false;
  const { sides, start } = pathTo(older.size - 1, newer.size, (_, end) => end === older.size);
  // The proof leaves out its first hash when that is the older root.
  const [first, ...hashes] = start ? proof : [older.root, ...proof];
  if (!first || !areHashes([first, ...hashes], sides.length + 1)) return false;
  let [oldRoot, newRoot] = [first, first];
  hashes.forEach((hash, at) => {
    if (!sides[at]) oldRoot = parentOf(hash, oldRoot);
    newRoot = sides[at] ? parentOf(newRoot, hash) : parentOf(hash, newRoot);
  });
  return oldRoot === older.root && newRoot === newer.root;
}
