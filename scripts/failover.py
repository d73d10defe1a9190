"""How long play pauses when a table replica is stopped, killed or comes back.

python scripts/failover.py [--replicas 2] [--page-pauses]

Twelve tables play flat out. A pause is the longest time between two showdowns at
any one table. A call that fails through the client ends the run.
"""

import argparse
import asyncio
import contextlib
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable

from paigow_api import Client, Table, retries
from paigow_tools.stack import Stack

TABLES = 12
REPEATS = 3
ROUNDS_AFTERWARDS = 30
# These are the first and the longest of `pauseMs`, in the page's net/socket.js.
PAGE_PAUSES = 0.1, 2.0


class Game:
    def __init__(self) -> None:
        self.rounds = 0
        self.longest_pause = 0.0

    async def play(self, client: Client) -> None:
        players = [await client.guest(name, bot=True) for name in ("One", "Two")]
        listing = await players[0].create_table(no_waits=True)
        async with contextlib.AsyncExitStack() as watches:
            tables = [await watches.enter_async_context(p.table(listing.table_id)) for p in players]
            for table in tables:
                await table.sit()
            while True:
                began = time.monotonic()
                number = (await tables[0].deal()).round
                await asyncio.gather(*(submit(table, number) for table in tables))
                self.rounds += 1
                self.longest_pause = max(self.longest_pause, time.monotonic() - began)


async def submit(table: Table, number: int) -> None:
    await table.until(lambda: table.hand.round == number)
    await table.submit(table.hand.house_way_low)


async def pause_from(games: list[Game], happening: Awaitable[None]) -> float:
    for game in games:
        game.longest_pause = 0
    await happening
    await asyncio.sleep(1)  # Shards move at the next renewal of leases.
    goals = [game.rounds + ROUNDS_AFTERWARDS for game in games]
    while any(game.rounds < goal for game, goal in zip(games, goals, strict=True)):
        await asyncio.sleep(0.05)
    return max(game.longest_pause for game in games)


async def measure(replicas: int) -> None:
    games = [Game() for _ in range(TABLES)]
    pauses = defaultdict(list)
    async with (
        asyncio.timeout(900),
        Stack(bus="kafka", replicas=replicas) as stack,
        Client(stack.address) as client,
        asyncio.TaskGroup() as playing,
    ):
        tasks = [playing.create_task(game.play(client)) for game in games]
        await pause_from(games, asyncio.sleep(5))
        for turn in range(REPEATS):
            pauses["nothing happens"].append(await pause_from(games, asyncio.sleep(1)))
            for name, end in (("SIGTERM", stack.stop), ("kill -9", stack.kill)):
                pauses[name].append(await pause_from(games, end("table", turn % 2)))
                pauses["it returns"].append(await pause_from(games, stack.start("table", turn % 2)))
        for task in tasks:
            task.cancel()
    for name, seconds in pauses.items():
        print(f"{name:<16} median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicas", type=int, choices=range(2, 9), default=2)
    parser.add_argument("--page-pauses", action="store_true", help="retry as slowly as the page")
    arguments = parser.parse_args()
    if arguments.page_pauses:
        retries.FIRST_PAUSE, retries.LONGEST_PAUSE = PAGE_PAUSES
    asyncio.run(measure(arguments.replicas))
