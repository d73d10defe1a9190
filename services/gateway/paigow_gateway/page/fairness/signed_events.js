/** The lock and the showdown as their receipts have them. Field numbers are from events.proto. */

import { readEvent } from "./wire.js";

/** @import { Fields } from "./wire.js" */
/** @typedef {NonNullable<ReturnType<typeof signedShowdown>>} SignedShowdown */
/** @typedef {NonNullable<ReturnType<typeof signedLock>>} SignedLock */

const SHOWDOWN = 32;
const ROUND_LOCKED = 39;

/** @param {number} zigzag */
const signed = (zigzag) => (zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2);
/** @param {Fields} part */
const placeOf = (part) => ({ playerId: part.text(1), seat: part.number(2) });
/** @param {Fields} part */
const entropyOf = (part) => ({ playerId: part.text(1), value: part.base64(2) });

/** @param {Fields} terms */
function termsOf(terms) {
  const rows = terms.message(2).messages(2);
  return {
    bet: terms.number(1),
    payRows: rows.map((row) => {
      const [category, win, tie, lose] = [1, 2, 3, 4].map((field) => row.number(field));
      return { category, win, tie, lose };
    }),
    rulesVersion: terms.number(3),
    shuffleVersion: terms.number(4),
  };
}

/** @param {pb.Receipt} receipt */
export function signedShowdown(receipt) {
  return readEvent(receipt, SHOWDOWN, (showdown, logged) => ({
    tableId: logged.text(1),
    seq: logged.number(2),
    atMs: logged.number(4),
    round: showdown.number(1),
    terms: termsOf(showdown.message(2)),
    seed: showdown.base64(3),
    entropy: showdown.messages(4).map(entropyOf),
    hands: showdown.messages(5).map((hand) => ({
      ...placeOf(hand),
      cards: hand.repeated(3).map((card) => new TextDecoder().decode(card)),
      lowPositions: [...hand.bytes(4)],
      chips: signed(hand.number(6)),
    })),
  }));
}

/** @param {pb.Receipt} receipt */
export function signedLock(receipt) {
  return readEvent(receipt, ROUND_LOCKED, (lock, logged) => ({
    tableId: logged.text(1),
    seq: logged.number(2),
    atMs: logged.number(4),
    round: lock.number(1),
    terms: termsOf(lock.message(3)),
    players: lock.messages(4).map(placeOf),
    seedHash: lock.base64(6),
    entropy: lock.messages(7).map(entropyOf),
    cutters: lock.messages(8).map((cutter) => ({
      playerId: cutter.text(1),
      commitment: cutter.base64(2),
      waitMs: cutter.number(3),
    })),
  }));
}
