"""All the pages of a run: it seats them and sets them playing."""

import asyncio
import random
from collections.abc import Callable, Coroutine
from typing import Any

from paigow_tools.bench.pages.pace import Pace
from paigow_tools.bench.pages.page import Page, PlayedTable
from paigow_tools.bench.pages.socket import Site
from paigow_tools.bench.plan import SEATS, PagePlan
from paigow_tools.bench.room import for_each_concurrently
from paigow_tools.bench.tally import MoveCounter, Score


class Crowd:
    def __init__(
        self, site: Site, plan: PagePlan, group: asyncio.TaskGroup, seats: list[tuple[str, str]]
    ) -> None:
        """Adds each player's token and table to `seats`, for whoever has them leave."""
        self._site, self._plan, self._group = site, plan, group
        self._tasks: set[asyncio.Task[object]] = set()
        self._chance = random.Random(0)
        self._hosts: list[Page] = []
        self.score = Score()
        self.pages: list[Page] = []
        self._seats = seats

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        self._tasks.add(task := self._group.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def seat(self, *, private: bool, on_seated: Callable[[int], None]) -> None:
        async def seat(_: int) -> None:
            await self._seat_table(private)
            on_seated(len(self._hosts))

        await for_each_concurrently(seat, range(self._plan.tables))

    def play(self) -> None:
        for host in self._hosts:
            host.deal_first()

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _seat_table(self, private: bool) -> None:
        host, *_ = pages = [Page(self._site, self.start) for _ in range(SEATS)]
        await asyncio.gather(*(page.sign_in() for page in pages))
        created = await host.calls.command(
            "LobbyService/CreateTable", title="Bench", seats=SEATS, private=private
        )
        listing = created["table"]
        pace = Pace(self._plan.round_seconds, self._chance)
        table = PlayedTable(listing["tableId"], pace, MoveCounter(SEATS, self.score), self.score)

        async def sit(seat: int, page: Page) -> None:
            if private and page is not host:
                invitation = listing["invitation"]
                await page.calls.call("LobbyService/AcceptInvitation", invitation=invitation)
            self._seats.append((page.calls.token, table.id))
            await page.sit(table, seat)

        await asyncio.gather(*(sit(seat, page) for seat, page in enumerate(pages, 1)))
        await asyncio.gather(*(page.load() for page in pages))
        self.pages += pages
        self._hosts.append(host)
