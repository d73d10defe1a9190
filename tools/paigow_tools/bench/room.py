"""Seats the players. They are bots at private tables, so they meet nobody and top no list."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple, TypeVar

from paigow_api import Client, Player, Reason, Refusal, Table
from paigow_api.retries import new_request_id
from paigow_api.v1.play_pb2 import Command
from paigow_api.v1.table_pb2 import SitRequest
from paigow_tools.bench.plan import SEATS
from paigow_tools.bench.shares import Shares

CALLS_AT_ONCE = 32
T = TypeVar("T")


class SeatedTable(NamedTuple):
    id: str
    watchers: list[Player]
    """The players in the order of their seats, and then any observers."""
    shares: list[Shares]


class Room:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._seats: list[Table] = []

    async def fill(
        self, tables: int, observers: int, watch: Callable[[SeatedTable], Awaitable[None]]
    ) -> None:
        """Seats each table and has it watched at once, before its players count as absent."""

        async def seat(index: int) -> None:
            await watch(await self._seat_table(0 if index else observers))

        await self._client.public_keys.fetch()
        await for_each_concurrently(seat, range(tables))

    async def leave(self) -> None:
        await stand_up(self._seats)

    async def _seat_table(self, observers: int) -> SeatedTable:
        host = await self._client.guest("Bench", bot=True)
        listing = await host.create_table("Bench", seats=SEATS, no_waits=True, private=True)
        table = SeatedTable(listing.table_id, [host], [])

        async def invite(_: int) -> None:
            table.watchers.append(guest := await self._client.guest("Bench", bot=True))
            await guest.accept_invitation(listing.invitation)

        await for_each_concurrently(invite, range(SEATS - 1 + observers))
        for seat, player in enumerate(table.watchers[:SEATS], 1):
            # The load cuts for them, on the links that are measured.
            self._seats.append(player.table(table.id, cuts=False))
            table.shares.append(
                shares := Shares(table.id, player.id, self._client.public_keys.known)
            )
            request = SitRequest(table_id=table.id, request_id=new_request_id(), seat=seat)
            shares.add_to_sit(request)
            await player.play(Command(sit=request))
        return table


async def stand_up(seats: Iterable[Table]) -> None:
    await for_each_concurrently(_stand, seats)


async def _stand(seat: Table) -> None:
    try:
        await seat.stand()
    except Refusal as refusal:
        if refusal.reason not in (Reason.NOT_SEATED, Reason.TABLE_CLOSED):
            raise


async def for_each_concurrently(work: Callable[[T], Awaitable[object]], items: Iterable[T]) -> None:
    left = iter(items)

    async def worker() -> None:
        for item in left:
            await work(item)

    async with asyncio.TaskGroup() as group:
        for _ in range(CALLS_AT_ONCE):
            group.create_task(worker())
