/** The cut at a table that this tab watches. Updates drive it, so a hidden tab cuts as fast. */

import { prepareToCheck } from "../fairness/signatures.js";
import { ignoring } from "../net/refusal.js";
import { myId } from "../net/session.js";
import { takeLock } from "./answering.js";
import { openClaims } from "./claims.js";
import { Committer } from "./committing.js";
import { CutMoment } from "./moment.js";
import { followOpenLocks } from "./open_locks.js";
import { followOutcomes } from "./outcomes.js";

export class TableCut {
  moment = new CutMoment();
  #committer = new Committer();
  #playerId = myId();
  #epoch = "";
  /** @type {import("./open_locks.js").Watch} */
  #watch = { askedAtMs: 0, shownLock: "" };
  /** @type {pb.TableView | undefined} */
  #view;
  /** A lock takes a moment to answer, and the deal must not be judged before that. */
  #turn = Promise.resolve();
  #isShown;

  /** @param {() => boolean} isShown whether the table is on the screen */
  constructor(isShown) {
    this.#isShown = isShown;
  }

  /**
   * Resolves once the update has been dealt with.
   * @param {pb.WatchTableResponse} update
   * @param {boolean} isFirst
   * @param {number} askedAtMs when this browser asked for the watch
   */
  async receive(update, isFirst, askedAtMs) {
    const { view } = update;
    if (!view) return;
    prepareToCheck();
    openClaims();
    this.moment.follow(update, view, this.#isShown);
    /** @type {Promise<unknown> | undefined} */
    let lookUps;
    this.#turn = this.#turn
      .then(async () => {
        if (isFirst) this.#watch = { askedAtMs, shownLock: "" };
        const watch = { ...this.#watch };
        const step = await this.#follow(update, view, isFirst);
        // The next lock must not wait while an earlier one's showdown is looked up.
        if (step && this.#playerId === myId()) lookUps = followOpenLocks(step, watch);
      })
      .catch(reportError);
    await this.#turn;
    await lookUps;
  }

  /** Call it before sending a command of the player's. */
  playerActs() {
    this.#committer.playerIsHere();
    if (this.#view) this.#committer.commitIfNeeded(this.#view);
  }

  /** @param {pb.WatchTableResponse} update @param {pb.TableView} view @param {boolean} isFirst */
  async #follow(update, view, isFirst) {
    if (this.#playerId !== myId()) return;
    const epoch = update.epoch || this.#epoch;
    const before = update.snapshot || epoch !== this.#epoch ? undefined : this.#view;
    [this.#view, this.#epoch] = [view, epoch];
    if (isFirst) this.#committer.watchBegins(this.#isShown());
    const step = { update, view, before, epoch };
    followOutcomes(step);
    this.#committer.commitIfNeeded(view);
    if (update.lock && (await takeLock(update.lock, view, epoch).catch(ignoring()))) {
      this.#watch.shownLock = update.lock.event;
    }
    return step;
  }
}
