"""Plays flat out, and then archives all that: a part alone, and the rest beside steady play."""

import asyncio
import contextlib
import gc
import itertools
import random
import signal
import statistics
import sys
from collections.abc import AsyncIterator
from time import perf_counter

from paigow_api import Client
from paigow_runtime.clock import now_ms
from paigow_runtime.gc_tuning import collect_in_steps
from paigow_tools.bench import meters
from paigow_tools.bench.links import Links
from paigow_tools.bench.load import Schedule
from paigow_tools.bench.plan import MOVES_PER_ROUND, Plan
from paigow_tools.bench.room import Room
from paigow_tools.bench.run import take_seats
from paigow_tools.bench.tally import Score, Tally, percentiles_ms
from paigow_tools.bench.target import Target
from paigow_tools.stack import Stack
from paigow_tools.staff.tokens import sign_token
from tests.support.archiving import every_reader_has_passed
from tests.support.club import call

from . import setting

TABLES = 50
SHARE_ALONE = 0.3
TURN_SECONDS = 2.0
OPENINGS = 100
SPIN = "while True: pass"


async def measure(backlog: int, rate: int) -> dict[str, object]:
    async with setting.archiving_stack() as (target, stack), Client(target.address) as client:
        empty, room = await setting.sizes(stack), Room(client)
        async with _playing(target, room, 0) as score:
            began_ms, before = now_ms(), meters.usage(stack).cpu_seconds
            await asyncio.sleep(backlog)
            written, after = score.tally.deals, meters.usage(stack).cpu_seconds
        await room.leave()
        await every_reader_has_passed(stack)
        rounds, ended_ms = await setting.rounds_played(stack), now_ms()
        grown = sum((await setting.sizes(stack)).values()) - sum(empty.values())
        own_cpu = sum(after[name] - before[name] for name in ("table", meters.TABLE_POSTGRES))

        first = await _alone(stack, began_ms + round(SHARE_ALONE * backlog * 1000))
        async with _playing(target, Room(client), rate) as score:
            beside = await _beside_play(stack, score, ended_ms)
        opening = await _open_rounds(stack, client)
        archived = await setting.archived_bytes_a_round(stack)
    return {
        "rounds": rounds,
        "written_rounds_per_second": round(written / backlog),
        "the_same_if_the_table_service_had_a_core_to_itself": round(written / own_cpu),
        "alone": first,
        "beside_play": beside,
        "bytes_a_round": {"postgres": grown // rounds, "archive": archived},
        "opening_a_round_ms": opening,
    }


@contextlib.asynccontextmanager
async def _playing(target: Target, room: Room, rate: int) -> AsyncIterator[Score]:
    plan, score, phases = Plan(TABLES, rate=rate), Score(), random.Random(0)
    async with Links(target.address, None, plan) as links, asyncio.TaskGroup() as group:
        loads, tasks = await take_seats(room, plan, links, score, group)
        gc.collect()
        tasks.append(group.create_task(collect_in_steps()))
        for load in loads:
            pause = TABLES / (rate or 1)
            start = perf_counter() + phases.uniform(0, MOVES_PER_ROUND * pause)
            tasks += map(group.create_task, load.players(Schedule(start, pause) if rate else None))
        await asyncio.sleep(plan.warm_up)
        score.tally = Tally()
        yield score
        for task in tasks:
            task.cancel()


async def _alone(stack: Stack, before_ms: int) -> dict[str, float]:
    """The time is the whole command's, with its start."""
    began, before = perf_counter(), meters.usage(stack).cpu_seconds
    archiver = await setting.start_archiver(stack, (now_ms() - before_ms) // 1000)
    rounds, seconds = (await setting.answer_of(archiver))["rounds"], perf_counter() - began
    used = meters.usage(stack).cpu_seconds[meters.TABLE_POSTGRES] - before[meters.TABLE_POSTGRES]
    return {
        "rounds": rounds,
        "rounds_per_second": round(rounds / seconds),
        "postgres_ms_a_round": round(1000 * used / rounds, 3),
    }


async def _beside_play(stack: Stack, score: Score, before_ms: int) -> dict[str, object]:
    """The archiver takes turns with nothing, and with a loop that shows what a busy core costs."""
    archiver = await setting.start_archiver(stack, (now_ms() - before_ms) // 1000)
    loop = await asyncio.create_subprocess_exec(sys.executable, "-c", SPIN, start_new_session=True)
    setting.give_way(loop.pid)
    answer = asyncio.create_task(setting.answer_of(archiver))
    runners = {"archiver": archiver, "nothing": None, "idle_loop": loop}
    turns: dict[str, list[list[float]]] = {name: [] for name in runners}
    seconds = 0.0
    try:
        for name, runner in itertools.cycle(runners.items()):
            for process in (archiver, loop):
                with contextlib.suppress(ProcessLookupError):
                    process.send_signal(signal.SIGCONT if process is runner else signal.SIGSTOP)
            # A paused archiver's last statement runs on for a moment, and counts for no turn.
            score.tally = Tally()
            await asyncio.sleep(0 if runner else TURN_SECONDS / 4)
            began, score.tally = perf_counter(), Tally()
            await asyncio.wait([answer], timeout=TURN_SECONDS)
            seconds += (perf_counter() - began) * (runner is archiver)
            if answer.done():
                break
            turns[name].append(score.tally.submit_seconds)
    finally:
        loop.kill()
    return {
        "rounds_per_second": round(answer.result()["rounds"] / seconds),
        "submit_ms_beside": {name: _submit_ms(waits) for name, waits in turns.items()},
    }


def _submit_ms(turns: list[list[float]]) -> dict[str, float]:
    """One pause of any process can decide the whole p99, so the median turn's is given too."""
    typical = statistics.median(percentiles_ms(waits)["p99"] for waits in turns)
    pooled = [wait for waits in turns for wait in waits]
    return {"submits": len(pooled), **percentiles_ms(pooled), "median_turns_p99": typical}


async def _open_rounds(stack: Stack, client: Client) -> dict[str, float]:
    """Each is of another block, so none comes from the service's cache."""
    query = """
        SELECT array_agg(name || '-' || round * part / 4) FROM paigow_table.shelves,
            unnest('{1,3}'::int[]) part WHERE kind = 'events' AND round > 4
    """
    operator, waits = client.with_token(sign_token(stack.keys_dir, "operator", "bench").token), []
    for reference in (await setting.ask(stack, query))[:OPENINGS]:
        began = perf_counter()
        await call(operator, "InspectRound", reference=reference)
        waits.append(perf_counter() - began)
    return percentiles_ms(waits)
