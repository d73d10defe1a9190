"""Pai Gow and its peers in one run, taking turns: python -m scripts.speed.side_by_side [--json]

It needs Node 22 and npm, and installs the peers once into the cache folder. `--part people` is
10,002 players at a human pace, and `--part flat-out` is our shared stream beside boardgame.io with
Postgres.
"""

import argparse
import asyncio
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from pathlib import Path

import psutil
import uvloop

from paigow_runtime.open_files import raise_open_file_limit
from paigow_table.store import postgres_store
from paigow_tools.bench import run as bench
from paigow_tools.bench.meters import FOUR_SERVICES, LOAD, TABLE_POSTGRES, WHOLE_STACK
from paigow_tools.bench.pages import run as pages
from paigow_tools.bench.plan import SEATS, PagePlan, Plan
from paigow_tools.bench.steps import Result
from paigow_tools.bench.target import local_target
from paigow_tools.stack.locations import cache_dir
from paigow_tools.stack.ports import free_port

from . import long_log

DRIVERS = Path(__file__).parent / "peers"
NODE_PEERS = (
    "boardgame.io@0.50.2",
    "bgio-postgres@1.0.16",
    "@colyseus/core@0.18.17",
    "@colyseus/sdk@0.18.4",
    "@colyseus/schema@5.0.34",
    "@colyseus/ws-transport@0.18.4",
)
PYTHON_PEERS = ("eventsourcing[postgres]==9.5.6", "psycopg[binary]")
PACED = 300
REPLAYED_EVENTS = 50_000
ANSWER_SECONDS = 300
PEOPLES_TABLES = 1667
ROUND_SECONDS = 30
# Each player sends a Ready or the Deal, and a Submit. The cut's shares count as one more.
PEERS_MOVES_A_ROUND = 2 * SEATS + 1
PARTS = {
    "people": ("boardgame.io, people", "pages", "Colyseus, people"),
    "flat-out": ("boardgame.io with Postgres", "whole stack, shared stream"),
}
COLUMNS = {
    "per_second": "a second",
    "server_us": "CPU µs",
    "cores": "cores",
    "p50_ms": "p50 ms",
    "p99_ms": "p99 ms",
    "resident_mb": "MB",
}

Figures = dict[str, float]
# What is compared: ours, theirs, and the figure.
RATIOS = (
    ("whole stack, stream per player", "boardgame.io", "server_us"),
    ("stream per player", "boardgame.io", "server_us"),
    ("shared stream", "boardgame.io", "server_us"),
    ("shared stream", "Colyseus", "server_us"),
    ("whole stack, stream per player", "boardgame.io with Postgres", "per_second"),
    ("whole stack, shared stream", "boardgame.io with Postgres", "per_second"),
    ("unary", "grpc.aio alone", "server_us"),
    ("stream per player, paced", "boardgame.io, paced", "p99_ms"),
    ("whole stack, paced", "boardgame.io, paced", "p99_ms"),
    ("whole stack, shared, paced", "boardgame.io, paced", "p99_ms"),
    ("pages", "boardgame.io, people", "cores"),
    ("pages", "Colyseus, people", "cores"),
    ("pages", "boardgame.io, people", "p99_ms"),
    ("replay", "pyeventsourcing replay", "per_second"),
)


def install_peers() -> dict[str, str]:
    """Returns the environment in which they are found."""
    node = shutil.which("node")
    if not node or int(subprocess.check_output([node, "-v"]).split(b".")[0][1:]) < 22:
        sys.exit("Colyseus needs Node 22 or newer on the PATH")
    folder = cache_dir() / "peers"
    stamp, wanted = folder / "installed", repr((NODE_PEERS, PYTHON_PEERS, sys.version))
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing the peers into {folder}", file=sys.stderr)
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, *NODE_PEERS], check=True)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder / "python"], check=True)
        subprocess.run([folder / "python/bin/pip", "install", "-q", *PYTHON_PEERS], check=True)
        stamp.write_text(wanted)
    return {**os.environ, "NODE_PATH": str(folder / "node_modules"), "NODE_ENV": "production"}


@contextlib.asynccontextmanager
async def child(
    env: dict[str, str], *command: object
) -> AsyncIterator[tuple[int, Callable[[], Awaitable[bytes]]]]:
    """Starts a process, and gives its id and a function that reads its next line."""
    process = await asyncio.create_subprocess_exec(
        *map(str, command), env=env, stdout=subprocess.PIPE
    )

    async def next_line() -> bytes:
        assert process.stdout
        if line := await asyncio.wait_for(process.stdout.readline(), ANSWER_SECONDS):
            return line
        raise RuntimeError(f"{command[1]} ended early")

    try:
        yield process.pid, next_line
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def cpu_seconds(roots: list[int]) -> float:
    total = 0.0
    for root in map(psutil.Process, roots):
        for process in (root, *root.children()):
            with contextlib.suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


async def peer(
    driver: str,
    env: dict[str, str],
    seconds: int,
    rate: float = 0,
    *,
    stored: bool = False,
    tables: int = Plan.tables,
) -> Figures:
    program = "node" if driver.endswith(".cjs") else sys.executable, DRIVERS / driver
    async with contextlib.AsyncExitStack() as running:
        port, servers, storage = free_port(), [], []
        if stored:
            postgres = await running.enter_async_context(long_log.scratch_postgres())
            servers, storage = [postgres.pid], [postgres.url().partition("?")[0]]
        pid, said = await running.enter_async_context(child(env, *program, "serve", port, *storage))
        while await said() != b"ready\n":
            pass
        load = child(env, *program, "load", port, rate, seconds, tables)
        _, said = await running.enter_async_context(load)
        await said()
        before = cpu_seconds([pid, *servers])
        counted = json.loads(await said())
        used = cpu_seconds([pid, *servers]) - before
        resident = psutil.Process(pid).memory_info().rss
    return {
        "per_second": counted["moves"] / seconds,
        "server_us": 1e6 * used / counted["moves"],
        "cores": used / seconds,
        "resident_mb": resident / 1e6,
        **{name: ms for name, ms in counted.items() if name.endswith("_ms")},
    }


def require_sound(result: Result) -> None:
    if not (result["reconcile"]["sound"] and result["reconcile"]["caught_up"]):
        sys.exit(f"the ledger does not match the log: {result['reconcile']}")


async def our_pages(plan: PagePlan) -> Figures:
    async with local_target("kafka") as target:
        result = await pages.run(target, plan)
    require_sound(result)
    return {
        "per_second": result["rounds_per_second"] * PEERS_MOVES_A_ROUND,
        "server_us": 1000 * result["cpu_ms_per_round"][WHOLE_STACK] / PEERS_MOVES_A_ROUND,
        "cores": result["cores"][WHOLE_STACK],
        "p50_ms": result["submit_ms"]["p50"],
        "p99_ms": result["submit_ms"]["p99"],
        "resident_mb": result["resident_mb"][FOUR_SERVICES],
        "generator_p99_ms": result["generator_delay_ms"]["p99"],
        "hands_timed_out": result["hands_timed_out"],
        "shares_missed": result["cuts"]["missed"],
        **{f"{name} cores": cores for name, cores in result["cores"].items()},
        **{f"{name} bytes": size for name, size in result["page_bytes_per_round"].items()},
        **{f"restart {name}": n for name, n in result.get("gateway_restart", {}).items()},
    }


async def ours(streams: str, seconds: int, rate: int = 0, *, gateway: bool = False) -> Figures:
    async with local_target("kafka", skip_gateway=not gateway) as target:
        result = await bench.run(target, Plan(seconds=seconds, streams=streams, rate=rate))
    require_sound(result)
    cpu = result["cpu_us_per_move"]
    return {
        "per_second": result["moves_per_second"],
        "server_us": cpu["table"] + cpu[TABLE_POSTGRES],
        "p99_ms": result["submit_ms"]["p99"],
        "settled_after_seconds": result["settled_after_seconds"],
        "all_servers_us": sum(cpu.values()) - cpu[LOAD],
        **{f"{name} us": cost for name, cost in cpu.items()},
        **{f"{name} bytes": size for name, size in result["bytes_per_round"].items()},
    }


async def our_replay() -> Figures:
    async with long_log.scratch_postgres() as postgres:
        database = await long_log.table_database(postgres)
        store = postgres_store(database)
        await long_log.Player(store.log, "TAB1E000").play(REPLAYED_EVENTS)
        loads = [await long_log.timed_load(store, "TAB1E000") for _ in range(5)]
        await database.close()
    return {"per_second": statistics.median(loaded.table.seq / time for time, loaded in loads)}


async def their_replay(env: dict[str, str], seconds: int) -> Figures:
    command = cache_dir() / "peers/python/bin/python", DRIVERS / "eventsourcing_replay.py"
    async with (
        long_log.scratch_postgres() as postgres,
        child(env, *command, postgres.url(), seconds) as (_, said),
    ):
        return {"per_second": float(await said())}


def contenders(
    env: dict[str, str], seconds: int, people: PagePlan
) -> dict[str, Callable[[], Awaitable[Figures]]]:
    boardgame = partial(peer, "boardgameio.cjs", env, seconds)
    rate = people.tables * PEERS_MOVES_A_ROUND / people.round_seconds
    at_their_pace = partial(peer, env=env, seconds=ROUND_SECONDS, rate=rate, tables=people.tables)
    return {
        "boardgame.io, people": partial(at_their_pace, "boardgameio.cjs"),
        "pages": partial(our_pages, people),
        "Colyseus, people": partial(at_their_pace, "colyseus.cjs"),
        "boardgame.io": boardgame,
        "stream per player": partial(ours, "player", seconds),
        "shared stream": partial(ours, "shared", seconds),
        "Colyseus": partial(peer, "colyseus.cjs", env, seconds),
        "boardgame.io with Postgres": partial(boardgame, stored=True),
        "whole stack, stream per player": partial(ours, "player", seconds, gateway=True),
        "whole stack, shared stream": partial(ours, "shared", seconds, gateway=True),
        "grpc.aio alone": partial(peer, "grpc_echo.py", env, seconds),
        "unary": partial(ours, "unary", seconds),
        "boardgame.io, paced": partial(boardgame, PACED),
        "stream per player, paced": partial(ours, "player", seconds, PACED),
        "whole stack, paced": partial(ours, "player", seconds, PACED, gateway=True),
        "whole stack, shared, paced": partial(ours, "shared", seconds, PACED, gateway=True),
        "pyeventsourcing replay": partial(their_replay, env, seconds),
        "replay": our_replay,
    }


async def main(runs: int, seconds: int, people: PagePlan, only: list[str], as_json: bool) -> None:
    raise_open_file_limit()
    everyone = contenders(install_peers(), seconds, people)
    if unknown := set(only) - set(everyone):
        sys.exit(f"there is no {min(unknown)!r}; there are: {'; '.join(everyone)}")
    measured: dict[str, list[Figures]] = {name: [] for name in only or everyone}
    for turn in range(1, runs + 1):
        for name, figures in measured.items():
            print(f"Run {turn} of {runs}: {name}", file=sys.stderr)
            figures.append(await everyone[name]())
    medians = {
        name: {key: round(statistics.median(run[key] for run in each), 3) for key in each[0]}
        for name, each in measured.items()
    }
    ratios = {
        f"{mine} / {theirs}: {key}": round(medians[mine][key] / medians[theirs][key], 2)
        for mine, theirs, key in RATIOS
        if mine in medians and theirs in medians
    }
    if as_json:
        print(json.dumps({"medians": medians, "ratios": ratios, "runs": measured}))
        return
    print(f"{'':32}" + "".join(f"{title:>10}" for title in COLUMNS.values()))
    for name, median in medians.items():
        cells = (f"{median[key]:10,.2f}" if key in median else " " * 10 for key in COLUMNS)
        print(f"{name:32}{''.join(cells).rstrip()}")
    print("", *(f"{ratio:6.2f}  {what}" for what, ratio in ratios.items()), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, choices=range(1, 10), metavar="1-9")
    parser.add_argument("--seconds", type=int, default=6, choices=range(1, 61), metavar="1-60")
    parser.add_argument("--only", action="append", default=[], metavar="NAME", help="repeatable")
    parser.add_argument("--part", action="append", default=[], choices=PARTS, help="repeatable")
    parser.add_argument("--tables", type=int, default=PEOPLES_TABLES, help="at the people's pace")
    parser.add_argument("--restart-gateway", action="store_true", help="after measuring pages")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if arguments.tables < 1:
        parser.error("--tables must be at least 1")
    plan = PagePlan(arguments.tables, ROUND_SECONDS, ROUND_SECONDS, arguments.restart_gateway)
    names = [name for part in arguments.part for name in PARTS[part]] + arguments.only
    uvloop.run(main(arguments.runs, arguments.seconds, plan, names, arguments.json))
