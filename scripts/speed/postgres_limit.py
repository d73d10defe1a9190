"""How many rounds a second one Postgres takes, with no game to share the machine with.

python -m scripts.speed.postgres_limit [--tables 16000] [--seconds 60]

One real round of six people is played. With the services stopped, copies of it are then written as
fast as they go, by the services' own storage code: each move's append, the relay's cursors,
snapshots, the ledger, the lobby's cursors, each player's balance, and the tree.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import os
from time import perf_counter
from typing import Any

import psutil
import uvloop

from paigow_api.v1.events_pb2 import Event, EventRun
from paigow_api.v1.internal_pb2 import ListMintedRequest, ListMintedResponse
from paigow_api.v1.settlement_pb2 import ENTRY_KIND_TO_STACK
from paigow_lobby.store.projection import DirectoryProjection
from paigow_runtime.database import Database, open_database
from paigow_runtime.feed.follower import Follower
from paigow_runtime.ids import new_id
from paigow_runtime.keys import load_keyring
from paigow_settlement.domain.entries import Entry, Posting
from paigow_settlement.store import ledger
from paigow_settlement.store.projection import LedgerProjection
from paigow_settlement.store.wallets import Wallets
from paigow_table.engine.chain import Head, Logged
from paigow_table.engine.storage import Append
from paigow_table.store import postgres_store
from paigow_table.tree.keeper import TreeKeeper
from paigow_tools.bench.target import Target, local_target
from paigow_tools.schemas import MIGRATIONS
from paigow_tools.stack import Stack
from tests.support.waiting import eventually

from .archive.setting import answer_of, ask, start

# A full replica gathers about so many moves for a commit.
TABLES_PER_COMMIT = 16
WRITERS = 8
ROUNDS_PER_SNAPSHOT = 7
STACK = 10**9

_SECOND_ROUND = """
    SELECT array_agg(data ORDER BY seq) FROM paigow_table.events
    WHERE seq > (SELECT seq FROM paigow_table.events WHERE showdown_of = 1)
        AND seq <= (SELECT seq FROM paigow_table.events WHERE showdown_of = 2)
"""
_WAL = "SELECT (pg_current_wal_lsn() - '0/0')::bigint"


class Unchecked(LedgerProjection):
    """Redoing a deal is settlement's work, and none of Postgres's."""

    def objection(self, event: Event) -> str | None:
        return None


class Table:
    def __init__(self) -> None:
        self.id, self.head, self.round = new_id(8), Head(), 0
        self.players = [new_id(16) for _ in range(6)]
        self.unsent: list[bytes] = []

    def append(self, model: list[Event]) -> Append:
        after, entries = self.head, []
        for each in model:
            event = Event()
            event.CopyFrom(each)
            event.table_id, event.seq = self.id, self.head.seq + 1
            if event.HasField("showdown"):
                event.showdown.round = self.round = self.round + 1
                for hand, player_id in zip(event.showdown.hands, self.players, strict=True):
                    hand.player_id = player_id
            entries.append(logged := Logged.chain(event, self.head))
            self.head = logged.head
            self.unsent.append(logged.encoded)
        return Append(self.id, after, entries)

    def run(self) -> EventRun:
        events, self.unsent = self.unsent, []
        return EventRun(table_id=self.id, first_seq=self.head.seq - len(events) + 1, events=events)


class Writer:
    def __init__(
        self, databases: dict[str, Database], moves: list[list[Event]], snapshot: int
    ) -> None:
        self.rounds = 0
        self._moves, self._snapshot = moves, os.urandom(snapshot)
        self._store = postgres_store(databases["table"])
        self._ledger = databases["settlement"]
        nothing: Any = None
        self._wallets = Wallets(self._ledger, nothing)
        self._consumers = [
            Follower(self._ledger, Unchecked(), nothing, nothing),
            Follower(databases["lobby"], DirectoryProjection(), nothing, nothing),
        ]

    async def seat(self, tables: list[Table]) -> None:
        query = "INSERT INTO players (player_id, bot) SELECT unnest($1::text[]), false"
        entries = [
            Entry(ENTRY_KIND_TO_STACK, 0, (Posting("", "mint", -6 * STACK), *stacks), table.id, 0)
            for table in tables
            for stacks in [[Posting(id, "stack", STACK) for id in table.players]]
        ]
        async with self._ledger.transaction() as connection:
            await connection.execute(query, [id for table in tables for id in table.players])
            await ledger.post(connection, entries)

    async def play(self, tables: list[Table]) -> None:
        ids = [table.id for table in tables]
        for move in self._moves:
            won = await self._store.log.commit([table.append(move) for table in tables])
            assert len(won) == len(tables)
            await self._store.relay.unsent(ids, 100)
            # A busy replica holds the other events back, for these to take along.
            if move[-1].WhichOneof("kind") in ("round_dealt", "showdown"):
                await self._store.relay.mark_sent({table.id: table.head.seq for table in tables})
                runs = [table.run() for table in tables]
                for consumer in self._consumers:
                    cursors = await consumer._apply(runs, via_kafka=False)
                    assert not any(cursor.hold for cursor in cursors.values())
        await self._wallets.standings([id for table in tables for id in table.players])
        for table in tables:
            if (table.round + hash(table.id)) % ROUNDS_PER_SNAPSHOT == 0:
                await self._store.snapshots.save(table.id, table.head.seq, "", self._snapshot)
        self.rounds += len(tables)


async def one_real_round(target: Target, stack: Stack) -> list[list[Event]]:
    """Returns its events by commit. The showdown shares the last hand's."""
    where = "--address", target.address, "--url", target.url
    pages = "--clients", "page", "--tables", 1, "--round-seconds", 1, "--seconds", 5
    await answer_of(await start("bench", *where, *pages))
    *moves, showdown = [[Event.FromString(each)] for each in await ask(stack, _SECOND_ROUND)]
    moves[-1] += showdown
    return moves


def cpu_seconds(stack: Stack) -> dict[str, float]:
    postmaster = psutil.Process(stack.pid("postgres"))
    used = {"postgres": sum(postmaster.cpu_times()[:4])}
    for backend in postmaster.children():
        with contextlib.suppress(psutil.NoSuchProcess):
            used["postgres"] += sum(backend.cpu_times()[:2])
    used["writer"] = sum(psutil.Process().cpu_times()[:2])
    return used


async def no_minted(request: ListMintedRequest) -> ListMintedResponse:
    return ListMintedResponse()


async def measure(count: int, seconds: int, snapshot: int) -> dict[str, object]:
    async with local_target(bus="direct") as target:
        stack = target.stack
        assert stack is not None
        moves = await one_real_round(target, stack)
        await asyncio.gather(*map(stack.stop, ("gateway", "lobby", "table", "settlement")))
        databases = {
            name: await open_database(stack.database_url(name), schema, migrations)
            for schema, migrations in MIGRATIONS.items()
            for name in [schema.removeprefix("paigow_")]
        }
        writer, log = Writer(databases, moves, snapshot), databases["table"]
        groups = [
            [Table() for _ in range(TABLES_PER_COMMIT)] for _ in range(count // TABLES_PER_COMMIT)
        ]
        for group in groups:
            await writer.seat(group)
        epoch, keys = (
            await log.fetchval("SELECT id FROM epoch"),
            load_keyring(stack.keys_dir, "receipt"),
        )

        async def keep_playing(own: list[list[Table]]) -> None:
            for group in itertools.cycle(own):
                await writer.play(group)

        async with asyncio.TaskGroup() as work:
            tasks = [work.create_task(keep_playing(groups[n::WRITERS])) for n in range(WRITERS)]
            tasks.append(
                work.create_task(TreeKeeper(log, epoch, keys, no_minted).run(lambda: True))
            )
            await eventually(lambda: writer.rounds > count, timeout=600, poll_seconds=1)
            began, first = perf_counter(), writer.rounds
            before, wal = cpu_seconds(stack), await ask(stack, _WAL)
            await asyncio.sleep(seconds)
            took, rounds = perf_counter() - began, writer.rounds - first
            used = {name: cpu - before[name] for name, cpu in cpu_seconds(stack).items()}
            wal = await ask(stack, _WAL) - wal
            unsigned = writer.rounds - await log.fetchval("SELECT checkpoint_size FROM trees")
            for task in tasks:
                task.cancel()
    return {
        "rounds_per_second": round(rounds / took),
        "appends_a_round": len(moves),
        "cores": {name: round(cpu / took, 2) for name, cpu in used.items()},
        "postgres_ms_a_round": round(1000 * used["postgres"] / rounds, 2),
        "wal_bytes_a_round": wal // rounds,
        "rounds_not_yet_in_a_checkpoint": unsigned,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=16_000)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--snapshot", type=int, default=12_000, help="its bytes, once compressed")
    given = parser.parse_args()
    print(json.dumps(uvloop.run(measure(given.tables, given.seconds, given.snapshot)), indent=1))


if __name__ == "__main__":
    main()
