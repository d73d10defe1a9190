/** The cut at the table that this tab watches. Updates drive it, so a hidden tab cuts as fast. */

import { prepareToCheck } from "../fairness/signatures.js";
import { ignoring } from "../net/refusal.js";
import { myId } from "../net/session.js";
import { takeLock } from "./answering.js";
import { openClaims } from "./claims.js";
import { Committer } from "./committing.js";
import { CutMoment } from "./moment.js";
import { followOutcomes } from "./outcomes.js";

export class TableCut {
  moment = new CutMoment();
  #committer = new Committer();
  #playerId = myId();
  #epoch = "";
  #shownLock = "";
  /** @type {pb.TableView | undefined} */
  #view;
  /** A lock takes a moment to answer, and the deal must not be judged before that. */
  #turn = Promise.resolve();

  /**
   * Resolves once the update has been dealt with.
   * @param {pb.WatchTableResponse} update
   * @param {boolean} isFirst
   */
  async receive(update, isFirst) {
    const { view } = update;
    if (!view) return;
    prepareToCheck();
    openClaims();
    this.moment.follow(update, view);
    this.#turn = this.#turn.then(() => this.#follow(update, view, isFirst)).catch(reportError);
    await this.#turn;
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
    if (isFirst) {
      this.#shownLock = "";
      this.#committer.playerIsHere();
    }
    followOutcomes({ update, view, before, epoch, shownLock: this.#shownLock });
    this.#committer.commitIfNeeded(view);
    if (update.lock && (await takeLock(update.lock, view, epoch).catch(ignoring()))) {
      this.#shownLock = update.lock.event;
    }
  }
}
