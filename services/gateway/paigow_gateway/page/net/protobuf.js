/** Reads a protobuf message into the object that the gateway's JSON for it would give. */

import { toBase64 } from "../fairness/bytes.js";
import { PbfReader } from "../vendor/pbf.js";
import { ENUMS, MESSAGES } from "./schema.js";

/** @type {Record<string, [none: unknown, read: (reader: PbfReader) => unknown]>} */
const SCALARS = {
  bool: [false, (reader) => reader.readBoolean()],
  bytes: ["", (reader) => toBase64(reader.readBytes())],
  double: [0, (reader) => reader.readDouble()],
  int: [0, (reader) => reader.readVarint(true)],
  sint: [0, (reader) => reader.readSVarint()],
  string: ["", (reader) => reader.readString()],
  uint: [0, (reader) => reader.readVarint()],
};

/** @param {string} type @param {Uint8Array} bytes @returns {any} */
export function decode(type, bytes) {
  const fields = MESSAGES[type];
  /** @type {Record<string, any>} */
  const message = {};
  for (const [field, kind, mark] of Object.values(fields)) {
    if (mark === "*") message[field] = [];
    else if (!mark) message[field] = ENUMS[kind]?.[0] ?? SCALARS[kind][0];
  }
  return new PbfReader(bytes).readFields((number, _, reader) => {
    // A newer server's field is skipped.
    if (!fields[number]) return;
    const [field, kind, mark] = fields[number];
    if (mark !== "*") message[field] = readValue(kind, reader);
    else if (kind === "uint") reader.readPackedVarint(message[field]);
    else message[field].push(readValue(kind, reader));
  }, message);
}

/** @param {string} kind @param {PbfReader} reader */
function readValue(kind, reader) {
  if (kind in MESSAGES) return decode(kind, reader.readBytes());
  if (kind in SCALARS) return SCALARS[kind][1](reader);
  const number = reader.readVarint();
  return ENUMS[kind][number] ?? number;
}
