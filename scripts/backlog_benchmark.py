"""Measures settlement against the table service: python -m scripts.backlog_benchmark [--json]

Fifty tables of six play flat out on one shared stream, straight to the table service, which is the
fastest way to make events. Settlement is stopped while they play on, then started to work off the
backlog from Kafka. A move is a Submit here, and bears its share of the deal and the showdown. CPU
is a service's own and that of its connections to Postgres. The run ends with `audit reconcile`.
"""

import argparse
import asyncio
import json
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

import asyncpg
import psutil

from paigow_api import Client
from paigow_tools.bench.links import Links
from paigow_tools.bench.plan import Plan
from paigow_tools.bench.room import Room
from paigow_tools.bench.run import take_seats
from paigow_tools.bench.tally import Score, Tally
from paigow_tools.bench.target import STACK_SETTINGS
from paigow_tools.stack import Stack, StackError
from tests.support.command_line import paigow

PLAN = Plan(tables=50, streams="shared")
POLL_SECONDS = 0.05
SERVICES = ("table", "settlement", "lobby")

_BACKENDS = "SELECT pid, application_name FROM pg_stat_activity WHERE datname = current_database()"
_LOGGED = "SELECT sum(seq)::bigint FROM paigow_table.heads"
_RELAYED = "SELECT sum(seq)::bigint FROM paigow_table.relayed"
_APPLIED = "SELECT sum(seq)::bigint FROM paigow_settlement.cursors"
_VIA_KAFKA = "SELECT sum(via_kafka)::bigint FROM paigow_settlement.cursors"

Figures = dict[str, Any]


class Meter:
    """Measures wall and CPU time from one moment to another."""

    def __init__(self, stack: Stack, database: "asyncpg.Connection[asyncpg.Record]") -> None:
        self._stack, self._database = stack, database
        self._began, self._before = 0.0, Counter[tuple[str, int]]()

    async def start(self) -> None:
        self._began, self._before = time.monotonic(), await self._cpu_ms()

    async def per(self, moves: float) -> Figures:
        seconds, used = time.monotonic() - self._began, Counter[str]()
        for (name, _), milliseconds in (await self._cpu_ms() - self._before).items():
            used[name] += milliseconds
        return {
            "moves": round(moves),
            "moves_per_second": round(moves / seconds),
            "cpu_us_per_move": {name: round(ms * 1000 / moves, 1) for name, ms in used.items()},
        }

    async def _cpu_ms(self) -> Counter[tuple[str, int]]:
        processes = [
            (f"{name} postgres", pid)
            for pid, application in await self._database.fetch(_BACKENDS)
            if (name := application.removeprefix("paigow_")) in SERVICES
        ]
        for name in (*SERVICES, "kafka"):
            with suppress(StackError):
                processes.append((name, self._stack.pid(name)))
        used = Counter[tuple[str, int]]()
        for name, pid in processes:
            with suppress(psutil.NoSuchProcess):
                used[name, pid] = round(1000 * sum(psutil.Process(pid).cpu_times()[:2]))
        return used


@asynccontextmanager
async def playing(stack: Stack, client: Client) -> AsyncIterator[Score]:
    score = Score()
    async with Links(stack.address_of("table"), None, PLAN) as links, asyncio.TaskGroup() as group:
        loads, tasks = await take_seats(Room(client), PLAN, links, score, group)
        tasks += (group.create_task(player) for load in loads for player in load.players(None))
        await asyncio.sleep(PLAN.warm_up)
        yield score
        for task in tasks:
            task.cancel()


async def play(score: Score, meter: Meter, seconds: float) -> Figures:
    await meter.start()
    score.tally = tally = Tally()
    await asyncio.sleep(seconds)
    return await meter.per(len(tally.submit_seconds))


async def reached(database: "asyncpg.Connection[asyncpg.Record]", query: str, goal: int) -> int:
    while (count := await database.fetchval(query)) < goal:
        await asyncio.sleep(POLL_SECONDS)
    return count


async def measure(seconds: float) -> Figures:
    async with AsyncExitStack() as cleanup:
        stack = await cleanup.enter_async_context(Stack(bus="kafka", env=STACK_SETTINGS))
        database = await asyncpg.connect(stack.admin_database_url)
        cleanup.push_async_callback(database.close)
        meter, phases = Meter(stack, database), {}
        client = await cleanup.enter_async_context(Client(stack.address))
        async with playing(stack, client) as score:
            phases["keeping up"] = await play(score, meter, seconds / 2)
            await stack.stop("settlement")
            logged = await database.fetchval(_LOGGED)
            phases["making a backlog"] = making = await play(score, meter, seconds)
            moves_per_event = making["moves"] / (await database.fetchval(_LOGGED) - logged)
        await reached(database, _RELAYED, last := await database.fetchval(_LOGGED))
        first, via_kafka = await database.fetchval(_APPLIED), await database.fetchval(_VIA_KAFKA)

        began = time.monotonic()
        starting = asyncio.create_task(stack.start("settlement"))
        # From its first commit, so that the rate does not depend on the backlog's size.
        applied = await reached(database, _APPLIED, first + 1)
        start_seconds = time.monotonic() - began
        await meter.start()
        done = await reached(database, _APPLIED, last)
        if done == applied:
            sys.exit("the backlog was gone at the first commit: give more --seconds")
        phases["working it off"] = await meter.per(moves_per_event * (done - applied))
        via_kafka = await database.fetchval(_VIA_KAFKA) - via_kafka
        await starting
        status, report = await paigow("audit", "reconcile", "--data", stack.data, "--wait", 60)
    if status:
        sys.exit(f"the ledger does not match the log:\n{report}")
    return {
        "phases": phases,
        **ratios(phases["making a backlog"], phases["working it off"]),
        "seconds_to_first_commit": round(start_seconds, 1),
        "share_via_kafka": round(via_kafka / (done - first), 3),
        "reconciled": True,
    }


def ratios(making: Figures, working: Figures) -> Figures:
    """Compares rates by CPU, which bounds a one-process service on any number of cores."""
    made, settled = making["cpu_us_per_move"], working["cpu_us_per_move"]
    with_postgres = settled["settlement"] + settled["settlement postgres"]
    return {
        "ratio_by_wall_time": round(working["moves_per_second"] / making["moves_per_second"], 1),
        "ratio_by_own_cpu": round(made["table"] / settled["settlement"], 1),
        "ratio_by_cpu_with_postgres": round(
            (made["table"] + made["table postgres"]) / with_postgres, 1
        ),
        "table_moves_per_cpu_second": round(1e6 / made["table"]),
        "settlement_moves_per_cpu_second": round(1e6 / settled["settlement"]),
    }


def show(figures: Figures) -> None:
    print(f"{'':18}{'':16}   CPU µs a move: the service + its Postgres")
    print(f"{'':18}{'moves':>8}{'a second':>9}", *(f"{name:>14}" for name in (*SERVICES, "kafka")))
    for name, phase in figures.pop("phases").items():
        cpu = Counter(phase["cpu_us_per_move"])
        cells = [f"{cpu[each]:.0f} + {cpu[f'{each} postgres']:.0f}" for each in SERVICES]
        counts = f"{name:18}{phase['moves']:8,}{phase['moves_per_second']:9,}"
        print(counts, *(f"{cell:>14}" for cell in (*cells, f"{cpu['kafka']:.0f}")))
    for name, value in figures.items():
        print(f"{name.replace('_', ' ')}: {value}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="of play with settlement stopped")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    arguments = parser.parse_args()
    figures = asyncio.run(asyncio.wait_for(measure(arguments.seconds), 600 + 2 * arguments.seconds))
    if arguments.json:
        print(json.dumps(figures))
    else:
        show(figures)


if __name__ == "__main__":
    main()
