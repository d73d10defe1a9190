/** Keeps a commitment of this browser's in force while the player has a seat. */

import { commitEntropy } from "../fairness/entropy.js";
import { command } from "../net/calls.js";
import { ignoring, isRefusal } from "../net/refusal.js";
import { isMe } from "./answering.js";
import { commitShare, ownShare } from "./shares.js";

/**
 * Asks for a seat, with a commitment of each kind. The table takes the one that it can use.
 * @template {"TableService/Sit" | "LobbyService/QuickSeat"} Name
 * @param {Name} rpc
 * @param {object} [request]
 */
export async function askForSeat(rpc, request) {
  const withEntropy = { ...request, entropyCommitment: commitEntropy() };
  try {
    return await command(rpc, { ...withEntropy, cutCommitment: commitShare() });
  } catch (error) {
    // While an upgrade rolls, the socket may reach a gateway that does not know the field.
    if (!isRefusal(error, "INVALID_REQUEST") || error.metadata.field !== "request") throw error;
    return command(rpc, withEntropy);
  }
}

export class Committer {
  /** Whether to replace another device's commitment. Always doing so, two devices would fight. */
  #mayTakeOver = false;
  /** What the last commitment was sent to mend, so that a table that ignores it gets no flood. */
  #sentFor = "";

  /** @param {boolean} isShown A table that is out of sight may be in play on another device. */
  watchBegins(isShown) {
    [this.#mayTakeOver, this.#sentFor] = [isShown, ""];
  }

  /** Call it when the player opens the table or acts at it, in this tab. */
  playerIsHere() {
    [this.#mayTakeOver, this.#sentFor] = [true, ""];
  }

  /** @param {pb.TableView} view */
  commitIfNeeded(view) {
    const seat = view.seats.find(isMe);
    if (!seat) this.#sentFor = "";
    if (!seat || !view.takesCuts || view.lockedRound) return;
    const share = ownShare(seat.cutCommitment);
    const isNeeded = share ? share.spentBy : !seat.cutCommitment || this.#mayTakeOver;
    const situation = `${view.nextSeedHash} ${seat.cutCommitment}`;
    this.#mayTakeOver = false;
    if (!isNeeded || situation === this.#sentFor) return;
    this.#sentFor = situation;
    command("TableService/Cut", { tableId: view.tableId, nextCommitment: commitShare() }).catch(
      (error) => {
        ignoring()(error);
        this.#sentFor = "";
      },
    );
  }
}
