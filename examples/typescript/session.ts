// A guest's connection. Its calls and watches outlast restarts and the access token.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import { Code, ConnectError, createClient, type Transport } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";

import { LobbyService, type Session as Tokens } from "./gen/paigow/v1/lobby_pb.js";
import { TableService, type WatchTableResponse } from "./gen/paigow/v1/table_pb.js";

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 1000;
const LONGEST_CALL_MS = 20_000;
const GIVE_UP_AFTER_MS = 120_000;
// After these, the same call may succeed.
const PASSING = ["UNAVAILABLE", "RESUME", "OVERLOADED", "BUY_IN_PENDING"];

/** The name of a refusal's Reason, or else of the gRPC status. */
export function reason(error: unknown): string {
  const failure = ConnectError.from(error);
  return failure.metadata.get("paigow-reason") ?? Code[failure.code];
}

function mayPass(error: unknown): boolean {
  // A failure of gRPC itself has no reason.
  const named = ConnectError.from(error).metadata.get("paigow-reason");
  return !named || PASSING.includes(named);
}

/** It is the transport of the generated clients. Aborting `signal` ends all that it is doing. */
export class Session implements Transport {
  private grpc: Transport;
  private tokens?: Tokens;

  constructor(
    address: string,
    private signal: AbortSignal,
  ) {
    const baseUrl = `http://${address}`;
    this.grpc = createGrpcTransport({ baseUrl, pingIntervalMs: 10_000, pingTimeoutMs: 5000 });
  }

  /** Gives the player's id. It is tried once, since a repeat would make another guest. */
  async signIn(name: string): Promise<string> {
    const lobby = createClient(LobbyService, this.grpc);
    this.tokens = (await lobby.signInAsGuest({ name, bot: true })).session;
    return this.tokens!.player!.playerId;
  }

  /** Makes each unary call. All its attempts have one request id. */
  unary: Transport["unary"] = (method, _signal, _timeoutMs, _headers, input) => {
    const takesId = "requestId" in method.input.field;
    const request = takesId ? { ...input, requestId: randomUUID() } : input;
    return this.retry(() =>
      this.grpc.unary(method, this.signal, LONGEST_CALL_MS, this.headers(), request),
    );
  };

  stream: Transport["stream"] = (method, _signal, timeoutMs, _headers, input) =>
    this.grpc.stream(method, this.signal, timeoutMs, this.headers(), input);

  /** Gives a table's updates until it closes, and resumes the watch when it breaks. */
  async *watch(tableId: string): AsyncGenerator<WatchTableResponse> {
    const tables = createClient(TableService, this);
    let updates: AsyncIterator<WatchTableResponse> | undefined;
    let afterSeq = 0n;
    while (true) {
      const next = await this.retry(() => {
        updates ??= tables.watchTable({ tableId, afterSeq })[Symbol.asyncIterator]();
        return updates.next().catch((error) => {
          updates = undefined;
          throw error;
        });
      });
      if (next.done) return;
      afterSeq = next.value.seq;
      yield next.value;
    }
  }

  private headers() {
    return { authorization: `Bearer ${this.tokens!.accessToken}` };
  }

  private async retry<T>(attempt: () => Promise<T>): Promise<T> {
    const deadline = performance.now() + GIVE_UP_AFTER_MS;
    let expired = false;
    let reported = false;
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      try {
        if (expired) await this.refresh();
        return await attempt();
      } catch (error) {
        this.signal.throwIfAborted();
        expired = reason(error) === "TOKEN_EXPIRED";
        if (!(expired || mayPass(error)) || performance.now() > deadline) throw error;
        if (!expired && !reported) {
          reported = true;
          console.error(`trying again after ${reason(error)}`);
        }
        await sleep((pause * (1 + Math.random())) / 2);
      }
    }
  }

  private async refresh(): Promise<void> {
    const { session } = await createClient(LobbyService, this.grpc).refreshToken(
      { refreshToken: this.tokens!.refreshToken },
      { signal: this.signal, timeoutMs: LONGEST_CALL_MS },
    );
    this.tokens = session;
  }
}
