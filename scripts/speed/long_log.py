"""How fast a table is replayed from Postgres, and how long a table of any age takes to open.

python -m scripts.speed.long_log [--events 1000000] [--json]
"""

import argparse
import contextlib
import gc
import json
import statistics
import time
from collections.abc import AsyncIterator

import uvloop

from paigow_api.v1.events_pb2 import RequestStamp
from paigow_rules import commitment
from paigow_runtime.database import Database, open_database
from paigow_runtime.gc_tuning import ALLOCATIONS_BETWEEN_COLLECTIONS
from paigow_runtime.requests import request_id_hash
from paigow_table.engine import snapshots
from paigow_table.engine.chain import Head, chained
from paigow_table.engine.loading import load_table
from paigow_table.engine.storage import Append, LogStore, Store
from paigow_table.ops import MIGRATIONS
from paigow_table.settings import TableSettings
from paigow_table.store import postgres_store
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.postgres import Postgres
from tests.support.pure_table import PureTable

PLAYERS = [f"P{seat:015}" for seat in range(6)]
ROUND_SECONDS = 20
SNAPSHOT_EVERY = TableSettings.model_fields["snapshot_every"].default


@contextlib.asynccontextmanager
async def scratch_postgres() -> AsyncIterator[Postgres]:
    async with DataFolder() as folder:
        postgres = Postgres(folder)
        try:
            await postgres.start()
            yield postgres
        finally:
            await postgres.stop()


async def table_database(postgres: Postgres) -> Database:
    # As in a service.
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    return await open_database(postgres.url(), "paigow_table", MIGRATIONS)


class Player:
    """Plays real rounds of six into the log, with request ids and entropy."""

    def __init__(self, log: LogStore, table_id: str) -> None:
        self._log, self._head = log, Head()
        self._table = PureTable(table_id, no_waits=True).seat(*PLAYERS, chips=10**9)
        self._entropy = dict.fromkeys(PLAYERS, b"")

    async def play(self, events: int) -> None:
        table, goal = self._table, self._head.seq + events
        while self._head.seq < goal:
            while len(table.log) < min(SNAPSHOT_EVERY, goal - self._head.seq):
                self._play_round()
            for event, _ in table.log:
                if event.HasField("hand_submitted") or event.HasField("round_dealt"):
                    event.request.CopyFrom(_stamp(event.seq))
            entries = chained((event for event, _ in table.log), self._head)
            await self._log.commit([Append(table.state.id, self._head, entries)])
            self._head = entries[-1].head
            table.log.clear()

    def _play_round(self) -> None:
        self._table.now += ROUND_SECONDS * 1000
        self._table.deal(PLAYERS[0])
        for player, value in self._entropy.items():
            self._entropy[player] = fresh = commitment(value + player.encode())
            self._table.submit(player, entropy=value, entropy_commitment=commitment(fresh))


def _stamp(seq: int) -> RequestStamp:
    id_hash = request_id_hash(str(seq))
    return RequestStamp(player_id=PLAYERS[seq % 6], id_hash=id_hash, fingerprint=id_hash[:6])


async def timed_load(store: Store, table_id: str) -> tuple[float, snapshots.Loaded]:
    began = time.perf_counter()
    loaded = await load_table(store.log, store.snapshots, table_id)
    return time.perf_counter() - began, loaded


async def measure(database: Database, table_id: str, size: int) -> dict[str, float]:
    store = postgres_store(database)
    player = Player(store.log, table_id)
    await player.play(size - SNAPSHOT_EVERY)
    replay_seconds, loaded = await timed_load(store, table_id)
    await store.snapshots.save(
        table_id, loaded.table.seq, snapshots.FORMAT, snapshots.encode(*loaded[:3])
    )
    # The worst moment to open a table is just before its next snapshot.
    await player.play(SNAPSHOT_EVERY)
    openings = [await timed_load(store, table_id) for _ in range(9)]
    return {
        "events": openings[0][1].table.seq,
        "replayed_per_second": round(loaded.table.seq / replay_seconds),
        "open_ms": round(1000 * statistics.median(seconds for seconds, _ in openings), 1),
    }


async def main(size: int, as_json: bool) -> None:
    async with scratch_postgres() as postgres:
        database = await table_database(postgres)
        rows = [await measure(database, f"TAB1E00{n}", size // 10**n) for n in (1, 0)]
        await database.close()
    if as_json:
        print(json.dumps(rows))
        return
    for row in rows:
        print(
            f"{row['events']:>10,} events: opens in {row['open_ms']} ms; "
            f"without its snapshot, {row['replayed_per_second']:,} events a second"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if arguments.events < 20 * SNAPSHOT_EVERY:
        parser.error(f"--events must be at least {20 * SNAPSHOT_EVERY:,}")
    uvloop.run(main(arguments.events, arguments.json))
