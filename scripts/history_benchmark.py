"""Times calls as history grows: python -m scripts.history_benchmark [--json]

Two stacks run side by side, one with a tenth of the other's tables, players and postings, which are
loaded by SQL. They take turns to answer the same calls over gRPC. Postgres's CPU, which
includes the sweeps in the background, shows growth that the round trip would hide. It needs Linux.
"""

import argparse
import asyncio
import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import asyncpg
import psutil

from paigow_api import Client
from paigow_api.channels import open_channel
from paigow_api.v1 import lobby_pb2 as lobby
from paigow_api.v1 import settlement_pb2 as settlement
from paigow_api.v1.internal_pb2 import ListHeadsRequest
from paigow_api.v1.internal_pb2_grpc import TableInternalServiceStub
from paigow_lobby.domain.options import Options
from paigow_lobby.game_file import Game
from paigow_runtime.clock import now_ms
from paigow_runtime.guard import CREDENTIAL
from paigow_runtime.keys import load_keyring
from paigow_runtime.tokens import issue_token
from paigow_tools.stack import Stack
from tests.support.playing import NO_SIGN_IN_LIMITS, staff_token
from tests.support.waiting import eventually

TURNS = 150
# Postgres settles on a plan at a statement's sixth run.
WARM_UP_TURNS = 8
QUICK_SEATS = 20
PAGE = 20
TOKEN_SECONDS = 3600
GAME = """
stakes.regular = { min_bet = 10, max_bet = 100 }
stakes.high = { min_bet = 100, max_bet = 1000 }
"""

# Each statement that takes an index off the postings, and the one that puts it back.
_INDEXES = """
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
        format('ALTER TABLE %s ADD CONSTRAINT %I ', conrelid::regclass, conname)
            || pg_get_constraintdef(oid)
    FROM pg_constraint WHERE conrelid = $1::text::regclass AND contype = 'p'
    UNION ALL
    SELECT format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index WHERE indrelid = $1::text::regclass AND NOT indisunique
"""
_SIZES = """
    SELECT (SELECT count(*) FROM paigow_lobby.directory WHERE listed) AS open_tables,
        (SELECT count(*) FROM paigow_lobby.directory WHERE closed) AS closed_tables,
        (SELECT count(*) FROM paigow_settlement.players) AS players,
        (SELECT count(*) FROM paigow_settlement.postings) AS postings
"""

Call = Callable[[], Awaitable[object]]


async def load(stack: Stack, tables: int) -> dict[str, int]:
    rules = Options(Game()).rules(lobby.CreateTableRequest()).SerializeToString()
    settings = {
        "history.tables": str(tables),
        "history.rules": rules.hex(),
        # The rows skip the ledger's checks, which would take minutes.
        "session_replication_role": "replica",
        "maintenance_work_mem": "1GB",
        "work_mem": "256MB",
    }
    database = await asyncpg.connect(stack.admin_database_url, server_settings=settings)
    try:
        indexes = await database.fetch(_INDEXES, "paigow_settlement.postings")
        drop, restore = (";".join(statements) for statements in zip(*indexes, strict=True))
        rows = Path(__file__).with_suffix(".sql").read_text("utf-8")
        await database.execute(f"{drop}; {rows}; {restore}")
        await database.execute("VACUUM ANALYZE")
        await database.execute("CHECKPOINT")
        return dict((await database.fetch(_SIZES))[0])
    finally:
        await database.close()


class Room:
    """Makes one stack's calls, and checks each answer so that no empty page is timed."""

    def __init__(self, stack: Stack, client: Client, tables: int) -> None:
        self._stack, self._client, self._tables = stack, client, tables
        self._random = random.Random(1)
        self._auditor = client.with_token(staff_token(stack, "auditor", TOKEN_SECONDS))
        self._table_channel = open_channel(stack.address_of("table"), None, use_proxy=False)
        self._credential = ((CREDENTIAL, load_keyring(stack.keys_dir, "service").current.hex()),)
        token = issue_token(
            load_keyring(stack.keys_dir, "token"),
            "player",
            _player_id(0),
            TOKEN_SECONDS,
            session_id="benchmark",
        )
        self._veteran = client.with_token(token)

    def calls(self) -> dict[str, Call]:
        lobbies, ledger = self._client.lobby, self._client.settlement
        tables, statement = lobby.ListTablesRequest, settlement.GetStatementRequest

        def rows(rpc: Any, request: Callable[[], Any], field: str, least: int = PAGE) -> Call:
            async def call() -> None:
                asked = request()
                caller = self._auditor if getattr(asked, "player_id", "") else self._veteran
                _require(len(getattr(await caller.call(rpc, asked), field)) >= least, field)

            return call

        def deep_table() -> str:
            return str(round(self._tables * self._random.uniform(4.9, 5)))

        def deep_entry() -> str:
            return str(round(self._tables * self._random.uniform(20, 160)))

        return {
            "tables, first page": rows(lobbies.ListTables, tables, "tables"),
            "tables, later page": rows(
                lobbies.ListTables, lambda: tables(page_token=deep_table()), "tables"
            ),
            "tables of a rare stake": rows(
                lobbies.ListTables, lambda: tables(stake="high"), "tables"
            ),
            "tables of a stake, later page": rows(
                lobbies.ListTables,
                lambda: tables(stake="regular", page_token=deep_table()),
                "tables",
            ),
            "my tables": rows(lobbies.ListMyTables, lobby.ListMyTablesRequest, "seated", 1),
            "one listing": lambda: self._veteran.listing(f"T{self._any(self._tables):07}"),
            "balance": self._balance,
            "statement, any player": rows(
                ledger.GetStatement, lambda: statement(player_id=self._anyone()), "lines"
            ),
            "statement, busiest player": rows(ledger.GetStatement, statement, "lines"),
            "statement, deep page": rows(
                ledger.GetStatement, lambda: statement(page_token=deep_entry()), "lines"
            ),
            "leaderboard": rows(ledger.GetLeaderboard, settlement.GetLeaderboardRequest, "leaders"),
            "settlement status": self._status,
            "a sweep's list of heads": self._heads,
        }

    async def open_a_table(self) -> None:
        """Opens a real table with one seat left, so that quick seat picks it."""
        players = [await self._client.guest("Regular") for _ in range(5)]
        self._table_id = (await players[0].create_table()).table_id
        for player in players:
            await player.table(self._table_id).sit()
        self._newcomer = await self._client.guest("Newcomer")

    async def quick_seat(self) -> float:
        newcomer = self._newcomer

        async def one_seat_left() -> bool:
            return (await newcomer.listing(self._table_id)).seated == 5

        await eventually(one_seat_left, timeout=60)
        milliseconds = await _milliseconds(newcomer.quick_seat)
        await newcomer.table(self._table_id).stand()
        return milliseconds

    def postgres_nanoseconds(self) -> Counter[int]:
        """Returns the CPU time of each of the services' connections, finer than psutil gives it."""
        used = Counter[int]()
        for backend in psutil.Process(self._stack.pid("postgres")).children():
            with suppress(OSError, psutil.Error):
                if "paigow_" in " ".join(backend.cmdline()):
                    scheduled = Path(f"/proc/{backend.pid}/schedstat").read_text()
                    used[backend.pid] = int(scheduled.split()[0])
        return used

    async def close(self) -> None:
        await self._table_channel.close()

    async def _balance(self) -> None:
        _require((await self._auditor.balance(self._anyone())).stacks > 0, "stack")

    async def _status(self) -> None:
        status = await self._auditor.settlement_status()
        expected = (0, 1000 * self._tables // 6)
        _require((status.ledger_total, status.rounds_settled) == expected, "status")

    async def _heads(self) -> None:
        request = ListHeadsRequest(changed_since_ms=now_ms() - 3_600_000)
        stub = TableInternalServiceStub(self._table_channel)
        _require(
            len((await stub.ListHeads(request, metadata=self._credential)).heads) == 1, "heads"
        )

    def _any(self, count: int) -> int:
        return self._random.randrange(count)

    def _anyone(self) -> str:
        return _player_id(self._any(6 * self._tables))


def _player_id(number: int) -> str:
    return f"P{number:015}"


def _require(as_loaded: bool, what: str) -> None:
    if not as_loaded:
        raise RuntimeError(f"the answer's {what} is not what was loaded")


async def _milliseconds(call: Call) -> float:
    began = time.perf_counter()
    await call()
    return 1000 * (time.perf_counter() - began)


async def measure(tables: int) -> dict[str, Any]:
    async with AsyncExitStack() as cleanup:
        game = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "game.toml")
        game.write_text(GAME)
        env = {**NO_SIGN_IN_LIMITS, "PAIGOW_GAME_FILE": str(game)}
        rooms, sizes = [], []
        for count in (tables // 10, tables):
            print(f"Loading {count:,} open tables", file=sys.stderr)
            stack = await cleanup.enter_async_context(Stack(bus="direct", env=env))
            sizes.append(await load(stack, count))
            client = await cleanup.enter_async_context(Client(stack.address))
            rooms.append(room := Room(stack, client, count))
            cleanup.push_async_callback(room.close)
        for room in rooms:
            await room.open_a_table()
        calls = {}
        for name in rooms[0].calls():
            timers = [partial(_milliseconds, room.calls()[name]) for room in rooms]
            calls[name] = await compare(rooms, timers, TURNS)
        calls["quick seat"] = await compare(rooms, [room.quick_seat for room in rooms], QUICK_SEATS)
    return {"tenth": sizes[0], "whole": sizes[1], "calls": calls}


async def compare(
    rooms: list[Room], timers: Sequence[Callable[[], Awaitable[float]]], turns: int
) -> dict[str, dict[str, float]]:
    for _ in range(WARM_UP_TURNS):
        for timer in timers:
            await timer()
    before = [room.postgres_nanoseconds() for room in rooms]
    times = [[await timer() for timer in timers] for _ in range(turns)]
    used = [room.postgres_nanoseconds() - was for room, was in zip(rooms, before, strict=True)]
    figures = {
        "median_ms": [statistics.median(column) for column in zip(*times, strict=True)],
        "postgres_cpu_ms": [each.total() / turns / 1e6 for each in used],
    }
    return {
        name: {"tenth": round(tenth, 2), "whole": round(whole, 2), "ratio": round(whole / tenth, 2)}
        for name, (tenth, whole) in figures.items()
    }


def show(figures: dict[str, Any]) -> None:
    for name, count in figures["whole"].items():
        print(f"{name.replace('_', ' '):30}{count:12,}, against {figures['tenth'][name]:,}")
    print(f"{'':30}{'median ms':>21}{'Postgres CPU ms':>24}")
    print(f"{'':30}" + "   ".join(["  tenth  whole  ratio"] * 2))
    for name, call in figures["calls"].items():
        columns = ("".join(f"{value:7.2f}" for value in each.values()) for each in call.values())
        print(f"{name:30}" + "   ".join(columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tables", type=int, default=10_000, help="open tables, with 1,000 postings for each"
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    arguments = parser.parse_args()
    if arguments.tables < 10_000:
        parser.error("--tables must be at least 10000, or the smaller stack has no full pages")
    figures = asyncio.run(asyncio.wait_for(measure(arguments.tables), arguments.tables / 5))
    if arguments.json:
        print(json.dumps(figures))
    else:
        show(figures)


if __name__ == "__main__":
    main()
