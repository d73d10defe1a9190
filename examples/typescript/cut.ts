// Adds this bot's share to each shuffle, and reveals it only once the round is locked.

import { createHash, createPublicKey, randomBytes, verify } from "node:crypto";
import { isDeepStrictEqual } from "node:util";

import { equals, fromBinary, toJsonString } from "@bufbuild/protobuf";

import {
  EventSchema,
  ReceiptSchema,
  TermsSchema,
  type Receipt,
  type RoundLocked,
} from "./gen/paigow/v1/events_pb.js";
import {
  Phase,
  type ListReceiptKeysResponse_Key as Key,
  type Round,
  type SeatView,
  type TableView,
} from "./gen/paigow/v1/table_pb.js";

type Answer = { tableId: string; round: bigint; share: Buffer; nextCommitment: Uint8Array };

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");

function report(what: string, ...receipts: Receipt[]): undefined {
  for (const receipt of receipts) console.error(`${what}: ${toJsonString(ReceiptSchema, receipt)}`);
}

export class Cutter {
  /** The shares that are not revealed yet, by their commitments. */
  private shares = new Map<string, Buffer>();
  /** The last round for which a commitment was sent by itself. */
  private committedFor = 0n;
  private keys: Key[] = [];
  private last?: { receipt: Receipt; lock: RoundLocked; answer?: Answer };

  constructor(
    private playerId: string,
    private listKeys: () => Promise<{ keys: Key[] }>,
  ) {}

  commit(): Uint8Array {
    const share = randomBytes(32);
    const commitment = createHash("sha256").update("paigow cut v1\0").update(share).digest();
    this.shares.set(hex(commitment), share);
    return commitment;
  }

  /** The Cut that an update calls for, if any. */
  async due(view: TableView, seat: SeatView, lock?: Receipt) {
    if (lock) return this.answer(view, lock);
    // A cut that was missed leaves no commitment for the next.
    const lacksOne = view.takesCuts && !view.lockedRound && !seat.cutCommitment.length;
    if (!lacksOne || this.committedFor > view.round) return;
    this.committedFor = view.round + 1n;
    return { tableId: view.tableId, nextCommitment: this.commit() };
  }

  checkShowdown({ number, reference, showdown, receipt }: Round): void {
    const last = this.last?.lock.round === number ? this.last : undefined;
    if (!last || !showdown!.entropy.some(({ value }) => last.answer?.share.equals(value))) {
      console.error(`round ${reference} was dealt without our share`);
    } else if (
      !createHash("sha256").update(showdown!.seed).digest().equals(last.lock.seedHash) ||
      !equals(TermsSchema, showdown!.terms!, last.lock.terms!)
    ) {
      report("a round was not dealt as its lock said", last.receipt, receipt!);
    }
  }

  private async answer(view: TableView, receipt: Receipt) {
    if (!(await this.isSigned(receipt))) return report("a lock is not signed", receipt);
    const { tableId, kind } = fromBinary(EventSchema, receipt.event);
    const lock = kind.case === "roundLocked" && tableId === view.tableId ? kind.value : undefined;
    if (lock?.round !== view.round + 1n || view.phase !== Phase.BETWEEN_ROUNDS) {
      return report("a lock is not for the next round", receipt);
    }
    // A resumed watch repeats a lock that is still open. It gets the same answer.
    if (this.last && hex(receipt.event) === hex(this.last.receipt.event)) return this.last.answer;
    if (this.last && lock.round <= this.last.lock.round) {
      return report("a round was locked twice", this.last.receipt, receipt);
    }
    // Any further cutter would be one more share for the server to take or leave.
    const cutters = lock.cutters.map((each) => each.playerId);
    const players = lock.players.map((each) => each.playerId);
    if (!isDeepStrictEqual(cutters, [...new Set(players)].filter((id) => cutters.includes(id)))) {
      return report("a lock has cutters who are not its players", receipt);
    }
    const own = lock.cutters.find((each) => each.playerId === this.playerId);
    const share = own && this.shares.get(hex(own.commitment));
    this.last = { receipt, lock };
    if (!share) return;
    this.shares.delete(hex(own.commitment));
    this.last.answer = { tableId, round: lock.round, share, nextCommitment: this.commit() };
    return this.last.answer;
  }

  private async isSigned({ event, epoch, keyId, signature }: Receipt): Promise<boolean> {
    const find = () => this.keys.find((key) => key.keyId === keyId);
    // The keys are asked for at the first lock, and again once they are rotated.
    if (!find()) this.keys = (await this.listKeys()).keys;
    const listed = find();
    if (!listed) return false;
    const x = Buffer.from(listed.publicKey).toString("base64url");
    const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
    const signed = Buffer.concat([Buffer.from(`paigow receipt v1\0${epoch}\0`), event]);
    return verify(null, signed, key, signature);
  }
}
