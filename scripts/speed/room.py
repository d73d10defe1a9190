"""What the room's live list costs while many watch it and its tables change.

python -m scripts.speed.room [--watchers 10000] [--changes 5] [--seconds 30] [--whole] [--json]
"""

import argparse
import asyncio
import gc
import itertools
import json
import random
from collections.abc import Coroutine
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import uvloop

from paigow_api import Client, Player
from paigow_runtime.open_files import raise_open_file_limit
from paigow_runtime.paging import MAX_PAGE_SIZE
from paigow_tools.bench import meters
from paigow_tools.bench.pages.calls import Calls
from paigow_tools.bench.pages.socket import Json, PageSocket, Site
from paigow_tools.bench.room import for_each_concurrently
from paigow_tools.bench.tally import percentiles_ms
from paigow_tools.bench.target import local_target
from paigow_tools.stack import Stack

WARM_UP_SECONDS = 5
# A change is timed at this many of the watchers, which spares the script's own CPU.
TIMED_WATCHERS = 200


@dataclass
class Changes:
    """When each table last had someone sit down or stand up, and how long that took to show."""

    last: dict[str, tuple[int, float]] = field(default_factory=dict)
    delays: list[float] = field(default_factory=list)


class Watcher:
    def __init__(self, site: Site, changes: Changes, *, is_timed: bool) -> None:
        self.socket = PageSocket(site)
        self.has_list = asyncio.Event()
        self._calls = Calls(self.socket, self._start)
        self._changes = changes
        self._is_timed = is_timed
        self._seated: dict[str, int] = {}

    def _start(self, work: Coroutine[Any, Any, object]) -> None:
        self._group.create_task(work)

    async def run(self, *, whole: bool) -> None:
        """Sends what a page in the room sends, or with `whole`, what the released page does."""
        async with asyncio.TaskGroup() as self._group:
            self._start(self.socket.stay_connected())
            signed_in = await self._calls.call("LobbyService/SignInAsGuest", name="Watcher")
            self._calls.token = signed_in["session"]["accessToken"]
            if whole:
                await self._calls.watch("LobbyService/WatchTables", dict, self._receive_whole)
            else:
                self._start(self._calls.watch("Gateway/WatchNews", dict, lambda _: None))
                await self._calls.call("SettlementService/GetBalance")
                await self._calls.watch("Gateway/WatchRoom", dict, self._receive_changes)

    def _receive_changes(self, update: Json) -> None:
        if update.get("myTablesChanged") or not self.has_list.is_set():
            self._start(self._calls.call("LobbyService/ListMyTables"))
        self._see({table_id: counts[0] for table_id, counts in update.get("counts", {}).items()})

    def _receive_whole(self, update: Json) -> None:
        self._start(self._calls.call("LobbyService/ListMyTables"))
        self._see({table["tableId"]: table["seated"] for table in update["tables"]})

    def _see(self, seated: dict[str, int]) -> None:
        self.has_list.set()
        if not self._is_timed:
            return
        for table_id, count in seated.items():
            expected, changed_at = self._changes.last.get(table_id, (None, 0))
            if count == expected != self._seated.get(table_id):
                self._changes.delays.append(perf_counter() - changed_at)
        self._seated |= seated


async def keep_changing(hosts: dict[str, Player], per_second: float, changes: Changes) -> None:
    """Has each host in turn sit down at their table, and next time stand up."""
    order = random.Random(0).sample(list(hosts), len(hosts))
    began = perf_counter()
    for count, table_id in enumerate(itertools.cycle(order)):
        await asyncio.sleep(began + count / per_second - perf_counter())
        table, sits = hosts[table_id].table(table_id, cuts=False), count // len(order) % 2 == 0
        changes.last[table_id] = int(sits), perf_counter()
        await (table.sit() if sits else table.stand())


async def measure(stack: Stack, watchers: list[Watcher], changes: Changes, seconds: int) -> Json:
    def received() -> int:
        counts = (watcher.socket.traffic() for watcher in watchers)
        return sum(frames if packets is None else packets for frames, packets in counts)

    bytes_before, before, began = received(), meters.usage(stack), perf_counter()
    changes.delays.clear()
    await asyncio.sleep(seconds)
    after, elapsed, delays = meters.usage(stack), perf_counter() - began, list(changes.delays)
    return {
        "cores": {
            name: round((used - before.cpu_seconds.get(name, 0)) / elapsed, 3)
            for name, used in after.cpu_seconds.items()
        },
        "bytes_to_a_page_a_minute": round(
            (received() - bytes_before) / len(watchers) * 60 / elapsed
        ),
        "delay_ms": percentiles_ms(delays),
        "gateway_mb": round(after.resident_bytes["gateway"] / 1e6),
    }


async def run(options: argparse.Namespace) -> Json:
    raise_open_file_limit()
    changes = Changes()
    hosts: dict[str, Player] = {}
    watchers: list[Watcher] = []
    tasks: list[asyncio.Task[None]] = []

    async def add_table(number: int) -> None:
        host = await client.guest("Host")
        hosts[(await host.create_table(f"Table {number}")).table_id] = host

    async def add_watcher(number: int) -> None:
        is_timed = number % max(1, options.watchers // TIMED_WATCHERS) == 0
        watchers.append(watcher := Watcher(site, changes, is_timed=is_timed))
        tasks.append(group.create_task(watcher.run(whole=options.whole)))
        await watcher.has_list.wait()

    async with (
        local_target(options.bus) as target,
        Client(target.address) as client,
        Site(target.url) as site,
        asyncio.TaskGroup() as group,
    ):
        assert target.stack is not None
        await for_each_concurrently(add_watcher, range(options.watchers))
        # The tables come last, since an empty one closes by itself before long.
        await for_each_concurrently(add_table, range(MAX_PAGE_SIZE))
        gc.freeze()
        tasks.append(group.create_task(keep_changing(hosts, options.changes, changes)))
        await asyncio.sleep(WARM_UP_SECONDS)
        result = await measure(target.stack, watchers, changes, options.seconds)
        for task in tasks:
            task.cancel()
    return {"watchers": options.watchers, "changes_per_second": options.changes} | result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--watchers", type=int, default=10_000)
    parser.add_argument("--changes", type=float, default=5, help="seats taken or left a second")
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--bus", choices=("auto", "kafka", "direct"), default="auto")
    parser.add_argument("--whole", action="store_true", help="watch as the released page does")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if min(options.watchers, options.changes, options.seconds) <= 0:
        parser.error("--watchers, --changes and --seconds must be above 0")
    print(json.dumps(uvloop.run(run(options)), indent=None if options.json else 2))


if __name__ == "__main__":
    main()
