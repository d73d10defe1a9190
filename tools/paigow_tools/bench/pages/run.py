"""Runs the bench with pages: seats them, lets a round pass, measures, and may kill the gateway."""

import asyncio
import gc
from dataclasses import asdict
from time import perf_counter

from paigow_api import Client, Reason, Refusal
from paigow_runtime.gc_tuning import collect_in_steps
from paigow_tools.bench import meters
from paigow_tools.bench.pages.crowd import Crowd
from paigow_tools.bench.pages.socket import Site
from paigow_tools.bench.pages.traffic import Traffic
from paigow_tools.bench.plan import SEATS, PagePlan
from paigow_tools.bench.room import stand_up
from paigow_tools.bench.steps import Progress, Result, let_play, play_and_reconcile
from paigow_tools.bench.tally import Tally, percentiles_ms
from paigow_tools.bench.target import Target
from paigow_tools.stack import Stack

TICK_SECONDS = 0.01
LOOK_SECONDS = 0.1
RETURN_SECONDS = 300


async def run(target: Target, plan: PagePlan, progress: Progress = lambda *_: None) -> Result:
    seats: list[tuple[str, str]] = []

    async def play() -> Result:
        async with Site(target.url) as site, asyncio.TaskGroup() as group:
            crowd = Crowd(site, plan, group, seats)
            try:
                return await _play(target, plan, crowd, progress)
            finally:
                crowd.stop()

    async def leave() -> None:
        # A throwaway stack takes its seats with it, and thousands would take long to leave.
        if target.stack is None:
            async with Client(target.address, credentials=target.credentials) as client:
                await stand_up(
                    client.with_token(token).table(table, cuts=False) for token, table in seats
                )

    return await play_and_reconcile(target, play, leave, progress)


async def _play(target: Target, plan: PagePlan, crowd: Crowd, progress: Progress) -> Result:
    began = perf_counter()
    crowd.start(collect_in_steps())
    await crowd.seat(
        # Strangers must not sit down among them.
        private=target.stack is None,
        on_seated=lambda tables: progress("Seating players", tables / plan.tables),
    )
    seated = {"players": len(crowd.pages), "seated_after_seconds": round(perf_counter() - began, 1)}
    # A collection that walked every page would be counted as the game's pause.
    gc.collect()
    gc.freeze()
    crowd.play()
    await let_play("Warming up", plan.round_seconds, crowd.score, progress)
    result = {"clients": "page", "plan": asdict(plan)} | seated
    result |= await _measure(target, plan, crowd, progress)
    if plan.restart_gateway and target.stack:
        result["gateway_restart"] = await _restart_gateway(target.stack, plan, crowd, progress)
    return result


async def _measure(target: Target, plan: PagePlan, crowd: Crowd, progress: Progress) -> Result:
    stack, score = target.stack, crowd.score
    traffic_before = await _traffic(crowd)
    before, began = meters.usage(stack, target.replicas), perf_counter()
    score.tally = tally = Tally()
    delays: list[float] = []
    timing = asyncio.create_task(_time_own_delays(delays))
    try:
        await let_play("Measuring", plan.seconds, score, progress)
    finally:
        timing.cancel()
    score.tally, seconds = Tally(), perf_counter() - began
    after, traffic = meters.usage(stack, target.replicas), await _traffic(crowd)

    cpu = {name: used - before.cpu_seconds.get(name, 0) for name, used in after.cpu_seconds.items()}
    memory = dict(after.resident_bytes)
    if stack:
        load = cpu.pop(meters.LOAD)
        cpu |= {meters.WHOLE_STACK: sum(cpu.values()), meters.LOAD: load}
        memory[meters.FOUR_SERVICES] = sum(memory[name] for name in meters.SERVICES)
    rounds = max(len(tally.submit_seconds) + tally.hands_timed_out, 1) / SEATS
    result: Result = {
        "moves": tally.moves,
        "rounds": round(rounds),
        "rounds_per_second": round(rounds / seconds, 2),
        "cuts": {"taken": tally.shares_taken, "missed": tally.shares_missed},
        "hands_timed_out": tally.hands_timed_out,
        "submit_ms": percentiles_ms(tally.submit_seconds),
        "generator_delay_ms": percentiles_ms(delays),
        "page_bytes_per_round": {
            name: round((now - then) / rounds / SEATS)
            for name, now, then in zip(Traffic._fields, traffic, traffic_before, strict=True)
            if now is not None and then is not None
        },
        "cores": {name: round(used / seconds, 3) for name, used in cpu.items()},
        "cpu_ms_per_round": {name: round(1000 * used / rounds, 2) for name, used in cpu.items()},
        "resident_mb": {name: round(size / 1e6) for name, size in memory.items()},
    }
    if stack:
        result |= {"bus": stack.bus, "postgres": await meters.postgres_settings(stack)}
    return result


async def _traffic(crowd: Crowd) -> Traffic:
    counts = []
    for page in crowd.pages:
        counts.append(page.socket.traffic())
        await asyncio.sleep(0)  # Play goes on meanwhile.
    frames, packets = zip(*counts, strict=True)
    return Traffic(sum(frames), None if None in packets else sum(packets))


async def _time_own_delays(delays: list[float]) -> None:
    """Notes how late this process's timers ring. Every latency that it measures includes that."""
    while True:
        due = perf_counter() + TICK_SECONDS
        await asyncio.sleep(TICK_SECONDS)
        delays.append(max(0, perf_counter() - due))


async def _restart_gateway(
    stack: Stack, plan: PagePlan, crowd: Crowd, progress: Progress
) -> Result:
    crowd.score.tally = tally = Tally()
    killed = perf_counter()
    await stack.kill("gateway")
    dead = perf_counter()
    await stack.start("gateway")
    serving = perf_counter()
    away = crowd.pages
    while away := [
        page for page in away if min(page.watch_began_at, page.reads.news_began_at) < dead
    ]:
        if perf_counter() - killed > RETURN_SECONDS:
            problem = f"{len(away):,} pages were not back {RETURN_SECONDS} s after the restart"
            raise Refusal(Reason.UNAVAILABLE, problem)
        progress("Reconnecting", 1 - len(away) / len(crowd.pages))
        await asyncio.sleep(LOOK_SECONDS)
    all_back = max(page.watch_began_at for page in crowd.pages)
    all_news = max(page.reads.news_began_at for page in crowd.pages)
    # Each hand that was open at the kill is then either set or timed out.
    await let_play("Playing on", plan.round_seconds, crowd.score, progress)
    return {
        "serving_after_seconds": round(serving - killed, 2),
        "all_back_after_seconds": round(all_back - killed, 2),
        "all_have_news_after_seconds": round(all_news - killed, 2),
        "hands_timed_out": tally.hands_timed_out,
        "shares_missed": tally.shares_missed,
    }
