/** The shuffle and the deal of docs/shuffle.md, held to the same vectors as the server's. */

import { u32 } from "./bytes.js";
import { sha256 } from "./sha256.js";

export const SHUFFLE_VERSION = 1;

const LABEL = new TextEncoder().encode("paigow/shuffle/v1");
const DECK = [
  ...[..."23456789TJQKA"].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit)),
  "Jk",
];

/** @param {Uint8Array} key @returns {Generator<number, never>} */
function* byteStream(key) {
  for (let block = 0; ; block++) yield* sha256([...key, ...u32(block)]);
}

/**
 * Returns the shuffled deck, top card first.
 * @param {Uint8Array} seed
 * @param {Uint8Array[]} entropy
 */
export function shuffle(seed, entropy) {
  const framed = [LABEL, seed, ...entropy].flatMap((field) => [...u32(field.length), ...field]);
  const stream = byteStream(sha256(framed));
  const deck = [...DECK];
  for (let last = deck.length - 1; last > 0; last--) {
    const choices = last + 1;
    let byte = stream.next().value;
    while (byte >= 256 - (256 % choices)) byte = stream.next().value;
    [deck[last], deck[byte % choices]] = [deck[byte % choices], deck[last]];
  }
  return deck;
}

/**
 * Deals each player's seven cards, from the bottom.
 * @param {string[]} deck
 * @param {number} players
 */
export function deal(deck, players) {
  return Array.from({ length: players }, (_hand, player) =>
    Array.from({ length: 7 }, (_card, turn) => deck[deck.length - 1 - (turn * players + player)]),
  );
}
