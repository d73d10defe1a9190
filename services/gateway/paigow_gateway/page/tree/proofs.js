/** Asks for proof that rounds are in the tree, and checks it. */

import { fromBase64, toBase64 } from "../fairness/bytes.js";
import { sha256 } from "../fairness/sha256.js";
import { signedShowdown } from "../fairness/signed_events.js";
import { call } from "../net/calls.js";
import { msUntil } from "../net/clock.js";
import { ignoring } from "../net/refusal.js";
import { follow, lastAccepted, openNote } from "./checkpoints.js";
import { isIncluded } from "./merkle.js";

/** @import { History } from "./checkpoints.js" */
/** @typedef {"unanswered" | "proved" | "absent" | "lost" | "false"} Inclusion */

const EVENTS_PER_CALL = 100;
const ASK_AGAIN_MS = 700;
const PLACE_BYTES = 32;

/** @param {number} delayMs */
const pause = (delayMs) => new Promise((resolve) => setTimeout(resolve, delayMs));

/** What is known of some rounds so far. It fills in while `gather` runs. */
export class Proofs {
  /** @type {History | "unsigned" | undefined} */
  history;
  /** By the signed note that they lead to. @type {Map<string, pb.LeafProof[]>} */
  byNote = new Map();
  #isOver = false;

  /** @param {pb.Receipt[]} receipts of any kind; only showdowns have leaves */
  constructor(receipts) {
    this.rounds = receipts.flatMap((receipt) => {
      const told = signedShowdown(receipt);
      if (!told) return [];
      const { tableId, seq, atMs } = told;
      const wanted = { tableId, seq, hash: toBase64(sha256(fromBase64(receipt.event))) };
      const inclusion = /** @type {Inclusion} */ ("unanswered");
      return [{ wanted, atMs, epoch: receipt.epoch, inclusion }];
    });
  }

  /**
   * Waits for a round that is too new to be in a checkpoint, but never longer than `patienceMs`:
   * the server must not be able to keep a player from their evidence.
   * @param {number} patienceMs
   */
  async gather(patienceMs) {
    await Promise.race([this.#askUntilSettled(patienceMs).catch(ignoring()), pause(patienceMs)]);
    this.#isOver = true;
    return this;
  }

  /** @param {number} patienceMs */
  async #askUntilSettled(patienceMs) {
    for (let open = this.rounds; open.length && !this.#isOver;) {
      for (let at = 0; at < open.length; at += EVENTS_PER_CALL) {
        await this.#ask(open.slice(at, at + EVENTS_PER_CALL), lastAccepted());
      }
      open = open.filter(
        ({ inclusion, atMs, wanted }) =>
          inclusion === "absent" && msUntil(atMs + patienceMs, wanted.tableId) > 0,
      );
      if (open.length) await pause(ASK_AGAIN_MS);
    }
  }

  /**
   * @param {Proofs["rounds"]} rounds
   * @param {ReturnType<typeof lastAccepted>} known
   * @returns {Promise<void>}
   */
  async #ask(rounds, known) {
    const { checkpoint, proofs, consistency } = await call("TreeService/ProveEvents", {
      events: rounds.map(({ wanted }) => wanted),
      knownOrigin: known?.origin,
      knownSize: known?.size,
    });
    const latest = await openNote(checkpoint);
    if (!latest) return this.#noteHistory("unsigned");
    // Going back to an earlier origin must not clear what was seen under it.
    const ofItsTree = lastAccepted(latest.origin);
    if (ofItsTree && known?.origin !== latest.origin) {
      return this.#isOver ? undefined : this.#ask(rounds, ofItsTree);
    }
    this.#noteHistory(follow(latest, known, consistency));
    rounds.forEach((round, at) => {
      const proof = proofs[at];
      if (!proof?.leaf) {
        round.inclusion = latest.origin === `paigow/${round.epoch}` ? "absent" : "lost";
        return;
      }
      const isOurs = toBase64(fromBase64(proof.leaf).subarray(PLACE_BYTES)) === round.wanted.hash;
      round.inclusion = isOurs && isIncluded(proof, latest) ? "proved" : "false";
      if (round.inclusion === "proved") {
        this.byNote.set(checkpoint, [...(this.byNote.get(checkpoint) ?? []), proof]);
      }
    });
  }

  /** @param {NonNullable<Proofs["history"]>} history */
  #noteHistory(history) {
    // The first answer's is what tells of the time since the last visit, unless a later is worse.
    if (!this.history || history === "forked" || history === "unsigned") this.history = history;
  }
}
