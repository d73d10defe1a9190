/** A player's name, shown one way everywhere. */

import { nameOf } from "../net/names.js";
import { h } from "../ui/dom.js";

/** @param {string} playerId @param {import("../ui/dom.js").Props} [props] */
export function playerName(playerId, props = {}) {
  return h("bdi", props, nameOf(playerId));
}
