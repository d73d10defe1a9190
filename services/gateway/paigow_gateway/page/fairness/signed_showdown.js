/** Reads a showdown out of a receipt's own bytes. The field numbers are those of events.proto. */

import { fromBase64, toBase64 } from "./bytes.js";

const VARINT = 0;
const LENGTH_DELIMITED = 2;

class Cursor {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.rest = bytes;
  }

  /** @param {number} count */
  take(count) {
    if (count > this.rest.length) throw new RangeError("the message is cut short");
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  varint() {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const [byte] = this.take(1);
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }
}

class Fields {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    /** @type {[number, number | Uint8Array][]} */
    this.found = [];
    for (const cursor = new Cursor(bytes); cursor.rest.length;) {
      const key = cursor.varint();
      if (key % 8 === VARINT) this.found.push([key >>> 3, cursor.varint()]);
      else if (key % 8 === LENGTH_DELIMITED)
        this.found.push([key >>> 3, cursor.take(cursor.varint())]);
      else throw new RangeError("events have no such wire type");
    }
  }

  /** @param {number} field */
  repeated(field) {
    return this.found.flatMap(([number, value]) =>
      number === field && typeof value !== "number" ? [value] : [],
    );
  }

  /**
   * Reads a field that must come once. Protobuf would merge a repeat, which could hide a second
   * reading.
   * @param {number} field
   */
  #single(field) {
    const values = this.found.filter(([number]) => number === field);
    if (values.length > 1) throw new RangeError("a field comes twice");
    return values[0]?.[1];
  }

  /** @param {number} field */
  bytes(field) {
    const value = this.#single(field);
    return value instanceof Uint8Array ? value : new Uint8Array();
  }

  /** @param {number} field */
  number(field) {
    return Number(this.#single(field) ?? 0);
  }
}

/** @param {Uint8Array} bytes */
const text = (bytes) => new TextDecoder().decode(bytes);
/** @param {number} zigzag */
const signed = (zigzag) => (zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2);

/**
 * Reads the showdown in a receipt. Throws a RangeError if the bytes are not an event.
 * @param {pb.Receipt} receipt
 */
export function signedShowdown(receipt) {
  const logged = new Fields(fromBase64(receipt.event));
  const showdown = new Fields(logged.bytes(32));
  const parts = (/** @type {number} */ field) =>
    showdown.repeated(field).map((part) => new Fields(part));
  return {
    tableId: text(logged.bytes(1)),
    round: showdown.number(1),
    bet: new Fields(showdown.bytes(2)).number(1),
    seed: toBase64(showdown.bytes(3)),
    entropy: parts(4).map((share) => [text(share.bytes(1)), toBase64(share.bytes(2))]),
    hands: parts(5).map((hand) => ({
      playerId: text(hand.bytes(1)),
      cards: hand.repeated(3).map(text),
      lowPositions: [...hand.bytes(4)],
      chips: signed(hand.number(6)),
    })),
  };
}
