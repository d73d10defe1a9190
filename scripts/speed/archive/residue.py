"""New players play at tables that then close, and the same players do so at as many again.

The second growth is the tables' alone, and what the first has more is the players'.
"""

import asyncio
import contextlib

from paigow_api import Client, Player
from paigow_runtime.database import connected
from paigow_tools.bench.plan import SEATS
from paigow_tools.bench.room import for_each_concurrently
from paigow_tools.stack import Stack
from tests.support.archiving import archive_all
from tests.support.club import call
from tests.support.playing import play_round, staff_token

from . import setting

ROUNDS = 3


async def measure(tables: int) -> dict[str, object]:
    async with setting.archiving_stack() as (target, stack), Client(target.address) as client:
        operator = client.with_token(staff_token(stack, "operator", 3600))

        async def play(players: list[Player]) -> None:
            listing = await players[0].create_table(seats=SEATS, no_waits=True)
            async with contextlib.AsyncExitStack() as watches:
                seats = [
                    await watches.enter_async_context(p.table(listing.table_id)) for p in players
                ]
                for seat in seats:
                    await seat.sit()
                for _ in range(ROUNDS):
                    await play_round(seats)
            await call(operator, "CloseTable", table_id=listing.table_id, reason="over")

        async def guests() -> list[Player]:
            return await asyncio.gather(*(client.guest("Guest") for _ in range(SEATS)))

        # The first few fill the pages that an empty table already has.
        await for_each_concurrently(play, [await guests() for _ in range(tables // 5)])
        sizes = [await _size_at_rest(stack)]
        groups = [await guests() for _ in range(tables)]
        for _ in range(2):
            await for_each_concurrently(play, groups)
            sizes.append(await _size_at_rest(stack))
    first, second = sizes[1] - sizes[0], sizes[2] - sizes[1]
    return {
        "bytes_a_closed_table": second // tables,
        "bytes_a_player": (first - second) // (tables * SEATS),
    }


async def _size_at_rest(stack: Stack) -> int:
    await archive_all(stack)
    async with connected(stack.admin_database_url) as connection:
        await connection.execute("VACUUM FULL")
    # Closing a table by hand is recorded, and one that closes by itself is not.
    sizes = await setting.sizes(stack)
    return sum(size for name, size in sizes.items() if name != "paigow_table.acts")
