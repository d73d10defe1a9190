"""What a board costs at ten times the players, and what counting costs for each round.

python -m scripts.speed.seasons [--players 5000] [--tables 50] [--rounds 20]

Settlement's own code runs in this process, on real Postgres. No gRPC is there to hide a growth,
and the log is read from memory, so the table service's part in a read is left out. The second count
is of the same deals as the first, so the solver remembers them, as in time it does most hands.
"""

import argparse
import json
import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import date
from functools import partial
from typing import Any

import psutil
import uvloop

from paigow_api.v1 import seasons_pb2 as pb
from paigow_api.v1.events_pb2 import EventRun
from paigow_api.v1.internal_pb2 import ReadLogRequest
from paigow_runtime.database import Database, connected, open_database
from paigow_runtime.migrate import migrate, migration_files
from paigow_settlement.ops import MIGRATIONS, SCHEMA
from paigow_settlement.seasons import standings
from paigow_settlement.seasons.calendar import Calendar
from paigow_settlement.seasons.tally import Sums, Tally
from tests.services.settlement.seasons.club import Club
from tests.support.servers import SharedServers

TURNS = 300
SEATS = 5
LOADED_TOGETHER = 1000
SEASONS_MIGRATION = 11

_BACKENDS = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"


class ClubInMemory(Club):
    def __init__(self, database: Database) -> None:
        super().__init__(database, None, "")  # type: ignore[no-untyped-call]

    async def read_log(self, request: ReadLogRequest) -> EventRun:
        (table,) = (each for each in self.stored if each.state.id == request.table_id)
        logged = table.log[request.after_seq : request.after_seq + request.limit]
        events = [each.encoded for each in logged]
        return EventRun(table_id=request.table_id, first_seq=request.after_seq + 1, events=events)

    async def post(self) -> None:
        await self.follower.catch_up({table.state.id: len(table.log) for table in self.stored})

    async def score(self) -> None:
        while (await self.scorer.count_batch()).is_full:
            pass

    async def cpu_seconds(self) -> Counter[Any]:
        used: Any = Counter()
        for (pid,) in await self.database.fetch(_BACKENDS):
            with suppress(psutil.NoSuchProcess):
                used[pid] = sum(psutil.Process(pid).cpu_times()[:2])
        return Counter({**used, "own": time.process_time()})


@asynccontextmanager
async def new_club(servers: SharedServers, *, seasons: bool = True) -> AsyncIterator[Any]:
    only = {part: list(migration_files(path)) for part, path in MIGRATIONS.items()}
    only["settlement"] = [n for n in only["settlement"] if seasons or n != SEASONS_MIGRATION]
    async with servers.fresh_database() as url:
        async with connected(url) as connection:
            await migrate(connection, SCHEMA, MIGRATIONS, only=only)
        club = ClubInMemory(await open_database(url, SCHEMA, {}))
        await club.offers.offer(10**6)
        yield club
        await club.database.close()


async def add_play(club: Any, draw: random.Random, numbers: range) -> None:
    """Gives each player 100 more hands, with winnings in tens, so that many share a place."""
    tally = Tally(Calendar())
    for number in numbers:
        sums = Sums(100, 10 * round(draw.gauss(0, 300)), 100, round(draw.expovariate(1 / 3e6)))
        tally.sums[f"P{number}", date(2026, 2, 10), pb.ROUNDS_PUBLIC] = sums
    async with club.database.transaction() as connection:
        await standings.add(connection, False, tally)


async def board_costs(servers: SharedServers, players: int) -> dict[str, Any]:
    draw, sizes = random.Random(1), (players, 10 * players)
    seconds = defaultdict[str, dict[int, list[float]]](lambda: defaultdict(list))
    async with AsyncExitStack() as cleanup:
        clubs = {size: await cleanup.enter_async_context(new_club(servers)) for size in sizes}
        for size, club in clubs.items():
            for first in range(0, size, LOADED_TOGETHER):
                await add_play(club, draw, range(first, min(first + LOADED_TOGETHER, size)))
            await club.database.execute("VACUUM ANALYZE season_standings, season_counts")
        for _ in range(TURNS):
            for size, club in clubs.items():
                for name, call in calls(club, draw, size).items():
                    began = time.perf_counter()
                    answer = await call()
                    seconds[name][size].append(time.perf_counter() - began)
                    assert not answer or (answer.players, len(answer.lines)) == (size, 20)
    figures = {}
    for name, by_size in seconds.items():
        few, many = (1000 * statistics.median(by_size[size]) for size in sizes)
        figures[name] = {"ms": [round(few, 2), round(many, 2)], "ratio": round(many / few, 2)}
    return {"players": sizes, **figures}


def calls(club: Any, draw: random.Random, size: int) -> dict[str, Callable[[], Awaitable[Any]]]:
    number = draw.randrange(size - SEATS)
    board = partial(club.board, "2026-W07", caller=f"P{number}")
    return {
        "first page and own place, by winnings": partial(board, "winnings"),
        "first page and own place, by accuracy": partial(board, "accuracy"),
        "a middle page and own place": partial(board, page_token=f"{draw.randint(-999, 999)}.P"),
        "moving five players": partial(add_play, club, draw, range(number, number + SEATS)),
    }


async def round_costs(servers: SharedServers, tables: int, rounds: int, step: int) -> Any:
    """Plays `step` rounds at every table between visits. The schemas take turns."""
    used = defaultdict[str, list[float]](lambda: [0.0, 0.0])
    async with new_club(servers, seasons=False) as before, new_club(servers) as after:
        for club in (before, after):
            for table in range(tables):
                await club.table(*(f"P{table}S{seat}" for seat in range(SEATS)))
        work = {
            "posting, without seasons": (before, before.post),
            "posting": (after, after.post),
            "counting": (after, after.score),
        }
        for _ in range(0, rounds, step):
            for table in [*before.stored, *after.stored] * step:
                table.play(next(iter(table.state.seats)))
            for name, (club, do) in work.items():
                began = await club.cpu_seconds()
                await do()
                spent = await club.cpu_seconds() - began
                used[name][0] += spent.pop("own", 0)
                used[name][1] += spent.total()
        played = rounds // step * step
        assert set((await after.hands()).values()) == {played}
    return {
        name: {
            "settlement_us": round(own * 1e6 / (played * tables)),
            "postgres_us": round(postgres * 1e6 / (played * tables)),
        }
        for name, (own, postgres) in used.items()
    }


async def measure(players: int, tables: int, rounds: int) -> dict[str, Any]:
    servers = SharedServers()
    try:
        return {
            "boards": await board_costs(servers, players),
            "CPU a round, new hands one by one": await round_costs(servers, tables, rounds, 1),
            "CPU a round, known hands in bulk": await round_costs(servers, tables, rounds, rounds),
        }
    finally:
        await servers.aclose()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=5000, help="on the smaller board")
    parser.add_argument("--tables", type=int, default=50, help=f"of {SEATS} people each")
    parser.add_argument("--rounds", type=int, default=20, help="at each table")
    print(json.dumps(uvloop.run(measure(**vars(parser.parse_args()))), indent=1))


if __name__ == "__main__":
    main()
