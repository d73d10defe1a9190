/** What stands in for something that the server has not yet sent. */

import { isReconnecting } from "../net/calls.js";
import { Refusal } from "../net/refusal.js";
import { refusalText, t } from "../text/translate.js";
import { button } from "./controls.js";
import { h, redraw } from "./dom.js";

/** Runs one fetch at a time, and shows that it is under way, or why it failed. */
export class Loading {
  isRunning = false;
  /** @type {{refusal: Refusal, again: () => unknown} | null} */
  #failure = null;

  /** @param {() => Promise<unknown>} work */
  async run(work) {
    if (this.isRunning) return;
    [this.isRunning, this.#failure] = [true, null];
    try {
      await work();
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      this.#failure = { refusal, again: () => this.run(work) };
    } finally {
      this.isRunning = false;
      redraw();
    }
  }

  get hasFailed() {
    return this.#failure !== null;
  }

  view() {
    const failure = this.#failure;
    const says = failure
      ? refusalText(failure.refusal)
      : t(isReconnecting() ? "reconnecting" : "loading");
    return h(
      "div.loading",
      {},
      h("p", { role: "status" }, says),
      failure && button(t("tryAgain"), failure.again),
    );
  }
}
