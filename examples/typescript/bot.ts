// A Pai Gow bot. It sits down, plays some rounds by the house way, and stands up.

import { createHash, randomBytes } from "node:crypto";
import { parseArgs } from "node:util";

import { ConnectError, createClient } from "@connectrpc/connect";

import { Cutter } from "./cut.js";
import { LobbyService } from "./gen/paigow/v1/lobby_pb.js";
import { TableService, type Hand, type TableView } from "./gen/paigow/v1/table_pb.js";
import { reason, Session } from "./session.js";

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

// Where rounds are not cut, each Submit reveals this value and commits to another.
let entropy = randomBytes(32);
const playing = new AbortController();

const session = new Session(options.address, playing.signal);
const lobby = createClient(LobbyService, session);
const tables = createClient(TableService, session);

function sha256(value: Uint8Array): Buffer {
  return createHash("sha256").update(value).digest();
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
  for await (const update of session.watch(tableId)) {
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
        .deal({ tableId, round: view.round + 1n })
        .catch(ignoreIfHarmless)
        .catch((error) => playing.abort(error));
    }
  }
}

try {
  if (!/^\d+$/.test(options.rounds)) throw new Error("--rounds takes a whole number");
  const playerId = await session.signIn("TypeScript");
  const cutter = new Cutter(playerId, () => tables.listReceiptKeys({}));
  const tableId = await sit(options.table, cutter.commit());
  await play(tableId, playerId, cutter, Number(options.rounds));
  await tables.stand({ tableId });
} catch (error) {
  console.error(`${reason(error)}: ${ConnectError.from(error).rawMessage}`);
  process.exitCode = 1;
} finally {
  playing.abort();
}
