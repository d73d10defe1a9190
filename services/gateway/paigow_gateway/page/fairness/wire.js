/** Reads protobuf, so that what is checked is a receipt's own bytes. Bad bytes throw a RangeError. */

import { fromBase64, toBase64 } from "./bytes.js";

const VARINT = 0;
const LENGTH_DELIMITED = 2;
const FIRST_KIND = 16;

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

export class Fields {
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

  /** @param {number} field */
  text(field) {
    return new TextDecoder().decode(this.bytes(field));
  }

  /** @param {number} field */
  base64(field) {
    return toBase64(this.bytes(field));
  }

  /** @param {number} field */
  message(field) {
    return new Fields(this.bytes(field));
  }

  /** @param {number} field */
  messages(field) {
    return this.repeated(field).map((part) => new Fields(part));
  }
}

/**
 * Gives a receipt's event to `read`. Returns null unless the bytes are an event of that kind alone.
 * @template T
 * @param {pb.Receipt} receipt
 * @param {number} kind its field in `Event`
 * @param {(body: Fields, logged: Fields) => T} read
 */
export function readEvent(receipt, kind, read) {
  try {
    const logged = new Fields(fromBase64(receipt.event));
    const kinds = logged.found.map(([field]) => field).filter((field) => field >= FIRST_KIND);
    return kinds.length === 1 && kinds[0] === kind ? read(logged.message(kind), logged) : null;
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}
