/** A list that the server gives a page at a time. */

import { t } from "../text/translate.js";
import { button } from "./controls.js";
import { Loading } from "./loading.js";

/** @template T */
export class Pages {
  /** @type {T[]} */
  items = [];
  isLoaded = false;
  #nextToken = "";
  #loading = new Loading();
  #fetchPage;
  #keyOf;
  /** @type {string | undefined} */
  #version;

  /**
   * Fetches the first page at once.
   * @param {(token: string) => Promise<[T[], string]>} fetchPage
   * @param {(item: T) => unknown} keyOf tells items apart, since two pages may hold the same one
   */
  constructor(fetchPage, keyOf) {
    this.#fetchPage = fetchPage;
    this.#keyOf = keyOf;
    this.#more();
  }

  #more() {
    this.#loading.run(async () => {
      const [items, nextToken] = await this.#fetchPage(this.#nextToken);
      this.items = this.#joined(this.items, items);
      [this.#nextToken, this.isLoaded] = [nextToken, true];
    });
  }

  /**
   * Adds the newest items to the top whenever `version` changes. Call it in each draw.
   * @param {string} version of whatever changes along with the list
   */
  keepUpWith(version) {
    this.#version ??= version;
    if (version === this.#version || this.#loading.isRunning) return;
    this.#version = version;
    this.#loading.run(async () => {
      const [newest, nextToken] = await this.#fetchPage("");
      const joined = this.#joined(newest, this.items);
      // With no item in common there may be a gap, so the list starts again.
      if (joined.length < newest.length + this.items.length) this.items = joined;
      else [this.items, this.#nextToken, this.isLoaded] = [newest, nextToken, true];
    });
  }

  /** @param {T[]} first @param {T[]} second */
  #joined(first, second) {
    const keys = new Set(first.map(this.#keyOf));
    return [...first, ...second.filter((item) => !keys.has(this.#keyOf(item)))];
  }

  /** Shows what follows the items: that they are on their way, why they are not, or a way to more. */
  footer() {
    if (!this.isLoaded || this.#loading.hasFailed) return this.#loading.view();
    const props = { "aria-busy": this.#loading.isRunning };
    return this.#nextToken && button(t("more"), () => this.#more(), props);
  }
}
