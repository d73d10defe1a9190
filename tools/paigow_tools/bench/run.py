"""Runs the bench: seats the players, warms up, measures, leaves and reconciles the ledger."""

import asyncio
import gc
import random
from dataclasses import asdict
from time import perf_counter

import grpc

from paigow_api import Client
from paigow_api.status import from_rpc_error
from paigow_runtime.gc_tuning import collect_in_steps
from paigow_tools.bench import meters
from paigow_tools.bench.links import Links
from paigow_tools.bench.load import Schedule, TableLoad
from paigow_tools.bench.plan import MOVES_PER_ROUND, Plan
from paigow_tools.bench.room import Room, SeatedTable
from paigow_tools.bench.steps import Progress, Result, let_play, play_and_reconcile
from paigow_tools.bench.tally import Score, Tally, percentiles_ms
from paigow_tools.bench.target import Target


async def run(target: Target, plan: Plan, progress: Progress = lambda *_: None) -> Result:
    async with Client(target.address, credentials=target.credentials) as client:
        room = Room(client)
        return await play_and_reconcile(
            target, lambda: _play(target, plan, room, progress), room.leave, progress
        )


async def _play(target: Target, plan: Plan, room: Room, progress: Progress) -> Result:
    score, phases = Score(), random.Random(0)
    try:
        async with (
            Links(target.play_address or target.address, target.credentials, plan) as links,
            asyncio.TaskGroup() as group,
        ):
            loads, tasks = await take_seats(room, plan, links, score, group, progress)
            # The load generator's own pauses would otherwise be counted as the game's.
            gc.collect()
            tasks.append(group.create_task(collect_in_steps()))
            for load in loads:
                schedule = None
                if plan.rate:
                    pause = plan.tables / plan.rate
                    # Real tables do not all deal at once.
                    spread = max(pause, min(MOVES_PER_ROUND * pause, plan.warm_up))
                    schedule = Schedule(perf_counter() + phases.uniform(0, spread), pause)
                tasks += map(group.create_task, load.players(schedule))
            await let_play("Warming up", plan.warm_up, score, progress)
            result = await _measure(target, plan, score, progress)
            for task in tasks:
                task.cancel()
    except* grpc.aio.AioRpcError as errors:
        (error, *_) = errors.exceptions
        assert isinstance(error, grpc.aio.AioRpcError)
        raise from_rpc_error(error) from None
    return result


async def take_seats(
    room: Room,
    plan: Plan,
    links: Links,
    score: Score,
    group: asyncio.TaskGroup,
    progress: Progress = lambda *_: None,
) -> tuple[list[TableLoad], list[asyncio.Task[None]]]:
    """Returns the tables, ready to play, and the tasks in `group` that watch them."""
    loads: list[TableLoad] = []
    watches: list[asyncio.Task[None]] = []

    async def watch(table: SeatedTable) -> None:
        opened = [links.open(await each.access_token()) for each in table.watchers]
        loads.append(load := TableLoad(table.id, opened, table.shares, score))
        watches.extend(map(group.create_task, load.watches()))
        await load.watched()
        progress("Seating players", len(loads) / plan.tables)

    await room.fill(plan.tables, plan.observers, watch)
    return loads, watches


async def _measure(target: Target, plan: Plan, score: Score, progress: Progress) -> Result:
    stack = target.stack
    stored = await meters.stored_bytes(stack) if stack else {}
    before, began = meters.usage(stack, target.replicas), perf_counter()
    score.tally = tally = Tally()
    await let_play("Measuring", plan.seconds, score, progress)
    score.tally, seconds = Tally(), perf_counter() - began
    after, moves = meters.usage(stack, target.replicas), max(tally.moves, 1)
    result: Result = {
        "plan": asdict(plan),
        "moves": tally.moves,
        "moves_per_second": round(tally.moves / seconds, 1),
        "cuts": {"taken": tally.shares_taken, "missed": tally.shares_missed},
        "submit_ms": percentiles_ms(tally.submit_seconds),
        "cpu_us_per_move": {
            name: round(1e6 * (used - before.cpu_seconds.get(name, 0)) / moves, 1)
            for name, used in after.cpu_seconds.items()
        },
        "resident_mb": {name: round(size / 1e6) for name, size in after.resident_bytes.items()},
    }
    if stack:
        result["bytes_per_round"] = {
            name: round((size - stored[name]) * MOVES_PER_ROUND / moves)
            for name, size in (await meters.stored_bytes(stack)).items()
        }
        result |= {"bus": stack.bus, "postgres": await meters.postgres_settings(stack)}
    return result
