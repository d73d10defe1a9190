/** What the browser remembers. Where storage is refused or full, it lasts until a reload. */

const PREFIX = "paigow/";
/** @type {Map<string, string>} */
const unsaved = new Map();
let lastPutAt = 0;

/** @typedef {"localStorage" | "sessionStorage"} Place */

/** @param {string} key @param {Place} place @returns {any} */
export function recall(key, place = "localStorage") {
  try {
    return JSON.parse(unsaved.get(place + key) ?? window[place].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value null forgets it @param {Place} place */
export function remember(key, value, place = "localStorage") {
  unsaved.delete(place + key);
  try {
    if (value === null) window[place].removeItem(PREFIX + key);
    else window[place].setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    if (value !== null) unsaved.set(place + key, JSON.stringify(value));
  }
}

/** @param {string} start */
function keysFrom(start) {
  /** @param {Iterable<string>} keys @param {string} prefix */
  const under = (keys, prefix) =>
    [...keys].filter((key) => key.startsWith(prefix + start)).map((k) => k.slice(prefix.length));
  const inMemory = under(unsaved.keys(), "localStorage");
  try {
    return [...new Set([...under(Object.keys(localStorage), PREFIX), ...inMemory])];
  } catch {
    return inMemory;
  }
}

/**
 * A bounded collection that drops its oldest items. Each item has a storage key of its own, so
 * tabs that write at the same moment do not undo each other.
 * @template T
 */
export class Shelf {
  /** @param {string} label @param {number} limit */
  constructor(label, limit) {
    this.prefix = `${label}/`;
    this.limit = limit;
  }

  /** @param {string} key @returns {T | undefined} */
  get(key) {
    return recall(this.prefix + key)?.item;
  }

  /** @param {string} key @param {T} item */
  put(key, item) {
    // Never the same moment twice, so that "oldest" has one meaning.
    lastPutAt = Math.max(Date.now(), lastPutAt + 1);
    remember(this.prefix + key, { at: lastPutAt, item });
    if (keysFrom(this.prefix).length <= this.limit) return;
    // A tenth at a time, so that most writes read nothing.
    for (const [old] of this.entries().slice(0, -Math.ceil(this.limit * 0.9))) {
      remember(this.prefix + old, null);
    }
  }

  /** @param {string} key */
  remove(key) {
    remember(this.prefix + key, null);
  }

  /**
   * Stores the item, unless the key already has one.
   * @param {string} key
   * @param {T} item
   */
  putOnce(key, item) {
    if (this.get(key) === undefined) this.put(key, item);
  }

  /**
   * Lists the items whose keys begin with `start`, oldest first.
   * @returns {[string, T][]}
   */
  entries(start = "") {
    return keysFrom(this.prefix + start)
      .map((key) => ({ key: key.slice(this.prefix.length), ...recall(key) }))
      .sort((first, second) => first.at - second.at)
      .map(({ key, item }) => [key, item]);
  }
}
