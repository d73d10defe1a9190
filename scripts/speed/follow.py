"""Whether `paigow audit follow` keeps up with the table service at its best rate.

python -m scripts.speed.follow [--seconds 40] [--warm-up 15] [options of paigow bench]

A follower runs beside `paigow bench`, and both it and the table service are charged their CPU over
the same rounds. Then a second follower takes the whole log from its start, with play over.
"""

import argparse
import asyncio
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import uvloop

from paigow_tools.audit.follow.folder import DATABASE, open_folder
from paigow_tools.audit.follow.standing import Standing, standing_of
from paigow_tools.bench import meters
from paigow_tools.bench.target import Target, local_target
from tests.support.playing import query
from tests.support.waiting import eventually

from .tree_cost import start_load

MEGABYTE = 1e6
_PLAYED = "SELECT count(*) FROM paigow_table.events WHERE showdown_of > 0"


def start_follower(target: Target, folder: Path, *options: str) -> psutil.Popen:
    command = [sys.executable, "-m", "paigow_tools", "audit", "follow", str(folder), "--copy"]
    access = ["--address", target.address, "--token", target.auditor_token]
    return psutil.Popen([*command, *access, *options], stdout=subprocess.DEVNULL)


def standing_in(folder: Path) -> Standing:
    with open_folder(folder, to_follow=False) as opened:
        standing = standing_of(opened, (), 0)
    if not standing.is_sound:
        raise SystemExit(f"The follower finds fault: {standing}")
    return standing


async def sample(target: Target, follower: psutil.Process, folder: Path) -> list[float]:
    """Returns the rounds played and the table service's CPU, and the same of the follower."""
    assert target.stack is not None
    played = (await query(target.stack.admin_database_url, _PLAYED))[0][0]
    table = meters.usage(target.stack).cpu_seconds["table"]
    verified = standing_in(folder).counts.get("rounds", 0)
    return [played, table, verified, sum(follower.cpu_times()[:2])]


async def beside_play(
    target: Target, folder: Path, seconds: int, warm_up: int, options: list[str]
) -> dict[str, object]:
    follower = start_follower(target, folder)
    load = start_load(target, warm_up + seconds + 20, options)
    try:
        await eventually((folder / "checkpoint").exists, timeout=120)
        await eventually(lambda: standing_in(folder).counts.get("rounds"), 600, 1)
        await asyncio.sleep(warm_up)
        before = await sample(target, follower, folder)
        await asyncio.sleep(seconds)
        after, memory = await sample(target, follower, folder), follower.memory_info().rss
        if load.poll() is not None:
            raise SystemExit("The load ended before the measurement did.")
    finally:
        for process in (load, follower):
            process.kill()
            process.wait()
    played, table, verified, own = (now - then for now, then in zip(after, before, strict=True))
    return {
        "rounds_per_second": round(played / seconds),
        "table_rounds_per_cpu_second": round(played / table),
        "follower_rounds_per_cpu_second": round(verified / own),
        "ratio": round(verified / own / (played / table), 1),
        "seconds_behind_at_the_end": round((after[0] - after[2]) / (played / seconds), 1),
        "follower_megabytes": round(memory / MEGABYTE),
    }


def from_the_start(target: Target, folder: Path) -> dict[str, object]:
    """The follower's start-up is charged too."""
    assert target.stack is not None

    def own_cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, own, stack = time.monotonic(), own_cpu(), meters.usage(target.stack).cpu_seconds
    start_follower(target, folder, "--once").wait()
    seconds, own = time.monotonic() - began, own_cpu() - own
    after = meters.usage(target.stack).cpu_seconds
    served = sum(after[name] - stack.get(name, 0) for name in after if name != meters.LOAD)
    rounds = standing_in(folder).counts["rounds"]
    return {
        "rounds": rounds,
        "rounds_per_second": round(rounds / seconds),
        "follower_rounds_per_cpu_second": round(rounds / own),
        "whole_stack_cpu_ms_per_round": round(1000 * served / rounds, 2),
        "bytes_per_round_with_copy": (folder / DATABASE).stat().st_size // rounds,
    }


async def measure(seconds: int, warm_up: int, options: list[str]) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        async with local_target() as target:
            live = await beside_play(target, Path(folder, "live"), seconds, warm_up, options)
            late = await asyncio.to_thread(from_the_start, target, Path(folder, "late"))
    return {"beside_play": live, "from_the_start": late}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=40)
    parser.add_argument("--warm-up", type=int, default=15, help="seconds from the first showdown")
    own, others = parser.parse_known_args()
    print(json.dumps(uvloop.run(measure(own.seconds, own.warm_up, others)), indent=2))


if __name__ == "__main__":
    main()
