/** The cut as the player sees it. Most take a blink, so words come only when one is slow. */

import { signedLock } from "../fairness/signed_events.js";
import { secondsUntil } from "../net/clock.js";
import { nameOf } from "../net/names.js";
import { t } from "../text/translate.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { announce } from "../ui/announcements.js";
import { isMe } from "./answering.js";

const SLOW_AFTER_MS = 350;

export class CutMoment {
  isSlow = false;
  /** @type {ReturnType<typeof signedLock>} */
  #lock = null;
  /** @type {pb.RoundDealt | undefined} */
  #dealt;
  #lockedRound = 0;
  #timer = 0;

  /** @param {pb.WatchTableResponse} update @param {pb.TableView} view @param {() => boolean} isShown */
  follow({ lock, events }, view, isShown) {
    if (lock) this.#lock = signedLock(lock);
    for (const { roundDealt } of events) this.#dealt = roundDealt ?? this.#dealt;
    if (this.#dealt?.round !== view.round) this.#dealt = undefined;
    if (view.lockedRound === this.#lockedRound) return;
    [this.#lockedRound, this.isSlow] = [view.lockedRound, false];
    clearTimeout(this.#timer);
    if (!view.lockedRound) return;
    this.#timer = setTimeout(() => {
      this.isSlow = true;
      if (isShown()) announce(t("cut.spoken"));
      redraw();
    }, SLOW_AFTER_MS);
  }

  /** Whether the round is locked with the player in it. */
  get holdsPlayer() {
    return this.#lock?.round === this.#lockedRound && this.#lock.players.some(isMe);
  }

  /** Shows the deck on the felt, while the round is locked. */
  deckView() {
    return h(
      "div.cutting",
      {},
      h("span.deck", { "aria-hidden": true }, h("span.card-back"), h("span.card-back")),
      h("p", { class: !this.isSlow && "unsaid" }, t("cut.cutting")),
    );
  }

  /** Says how long the wait may last. The table does not tell whose shares have come. */
  waitingText() {
    const others = this.#lock?.cutters.filter((cutter) => !isMe(cutter)) ?? [];
    const waitMs = Math.max(0, ...others.map((cutter) => cutter.waitMs));
    const seconds = secondsUntil((this.#lock?.atMs ?? 0) + waitMs);
    if (!seconds) return t("cut.spoken");
    if (others.length !== 1) return t("cut.waiting", { seconds });
    return t("cut.waitingFor", { name: nameOf(others[0].playerId), seconds });
  }

  /** Says who cut the running round, if this tab saw it dealt. */
  outcomeText() {
    const cut = this.#dealt?.cut;
    if (!cut) return "";
    if (!cut.missed.length) return t("cut.done");
    return t("cut.doneWithout", { names: cut.missed.map(nameOf).join(", ") });
  }

  /** Shows how many cut the running round. */
  outcomeView() {
    const [cut, text] = [this.#dealt?.cut, this.outcomeText()];
    if (!cut) return null;
    const counts = { count: cut.shares.length, of: this.#dealt?.players.length ?? 0 };
    return h("p.was-cut", { title: text }, icon("scissors"), t("cut.count", counts));
  }
}
