// A Pai Gow bot. It sits down, plays some rounds by the house way, and stands up.

import { createHash, randomBytes } from "node:crypto";
import { parseArgs } from "node:util";

import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";

import { Cutter } from "./cut.js";
import { LobbyService } from "./gen/paigow/v1/lobby_pb.js";
import { TableService, type Hand, type TableView } from "./gen/paigow/v1/table_pb.js";

// The table moved on, or it is not ours to deal now. A later update says what to do.
const HARMLESS = [
  "ROUND_IN_PROGRESS",
  "STALE_ROUND",
  "TOO_SOON",
  "TOO_FEW_PLAYERS",
  "NOT_FOR_BOTS",
  "MAINTENANCE",
];

const { values: options } = parseArgs({
  options: {
    address: { type: "string", default: "127.0.0.1:8701" },
    table: { type: "string", default: "" },
    rounds: { type: "string", default: "3" },
  },
});

let accessToken = "";
// Where rounds are not cut, each Submit reveals this value and commits to another.
let entropy = randomBytes(32);
const watching = new AbortController();

const authorize: Interceptor = (next) => (request) => {
  if (accessToken) request.header.set("authorization", `Bearer ${accessToken}`);
  return next(request);
};
const transport = createGrpcTransport({
  baseUrl: `http://${options.address}`,
  interceptors: [authorize],
});
const lobby = createClient(LobbyService, transport);
const tables = createClient(TableService, transport);

function sha256(value: Uint8Array): Buffer {
  return createHash("sha256").update(value).digest();
}

/** The name of a refusal's Reason, or else of the gRPC status. */
function reason(error: unknown): string {
  const failure = ConnectError.from(error);
  return failure.metadata.get("paigow-reason") ?? Code[failure.code];
}

function ignoreIfHarmless(error: unknown): void {
  if (!HARMLESS.includes(reason(error))) throw error;
}

async function sit(tableId: string, cutCommitment: Uint8Array): Promise<string> {
  const commitments = { cutCommitment, entropyCommitment: sha256(entropy) };
  if (!tableId) return (await lobby.quickSeat(commitments)).table!.tableId;
  await tables.sit({ tableId, ...commitments });
  return tableId;
}

async function submit({ tableId, takesCuts }: TableView, hand: Hand): Promise<void> {
  const revealed = sha256(entropy).equals(hand.entropyCommitment) ? entropy : undefined;
  entropy = randomBytes(32);
  await tables.submit({
    tableId,
    round: hand.round,
    low: hand.houseWayLow,
    entropy: revealed,
    entropyCommitment: takesCuts ? undefined : sha256(entropy),
  });
}

async function play(tableId: string, playerId: string, cutter: Cutter, rounds: number) {
  let view!: TableView; // A watch's first update always has one.
  let submitted = 0n;
  for await (const update of tables.watchTable({ tableId }, { signal: watching.signal })) {
    view = update.view ?? view;
    for (const round of update.rounds) {
      const hand = round.hands.find((each) => each.playerId === playerId);
      if (!hand) continue;
      console.log(`${round.reference} [${hand.high.join(" ")}] [${hand.low.join(" ")}] ${hand.chips}`);
      cutter.checkShowdown(round);
      rounds--;
    }
    const seat = view.seats.find((each) => each.playerId === playerId);
    if (rounds <= 0 || seat?.stackNeeded) return;
    if (!seat) throw new Error(`no longer seated at ${tableId}`);
    const cut = await cutter.due(view, seat, update.lock);
    if (cut) await tables.cut(cut).catch(ignoreIfHarmless);
    if (view.lockedRound) continue;
    if (update.hand && update.hand.round > submitted) {
      submitted = update.hand.round;
      await submit(view, update.hand).catch(ignoreIfHarmless);
    } else if (!seat.ready) {
      await tables.ready({ tableId, round: view.round }).catch(ignoreIfHarmless);
    } else if (view.enoughPlayers && view.dealAfterMs <= update.nowMs) {
      // Deal is answered only after the cut, so the watch must be read meanwhile.
      tables
        .deal({ tableId, round: view.round + 1n }, { signal: watching.signal })
        .catch(ignoreIfHarmless)
        .catch((error) => watching.abort(error));
    }
  }
}

try {
  if (!/^\d+$/.test(options.rounds)) throw new Error("--rounds takes a whole number");
  const { session } = await lobby.signInAsGuest({ name: "TypeScript", bot: true });
  accessToken = session!.accessToken;
  const playerId = session!.player!.playerId;
  const cutter = new Cutter(playerId, () => tables.listReceiptKeys({}));
  const tableId = await sit(options.table, cutter.commit());
  await play(tableId, playerId, cutter, Number(options.rounds));
  await tables.stand({ tableId });
} catch (error) {
  console.error(`${reason(error)}: ${ConnectError.from(error).rawMessage}`);
  process.exitCode = 1;
} finally {
  watching.abort();
}
