"""`Gateway/WatchRoom`: changes to the live list, and word of a change in the player's tables."""

import asyncio
import time
from itertools import islice
from typing import NoReturn

from paigow_api.errors import Refusal
from paigow_api.v1.lobby_pb2 import ListMyTablesResponse, WatchTablesResponse
from paigow_gateway.web.reads.list_changes import list_changes
from paigow_gateway.web.reads.sources import TABLE_LISTS_PER_CALL, Sources
from paigow_gateway.web.reads.watches import Watch, Watches
from paigow_gateway.web.upstream import Browser, OnUpdate
from paigow_runtime.guard import Guard

LIVE_LIST_SECONDS = 0.5
# Sending is the cost, so a larger crowd is told less often.
UPDATES_PER_SECOND = 2500
# A short outage is not worth sending everyone the whole list again.
PATIENCE_SECONDS = 5.0
OWN_TABLES_PER_LOOK = 500


class _RoomWatch(Watch):
    own_tables: int | None = None
    """A hash of the player's tables as the page was last told them, or told to ask for them."""


class Room:
    def __init__(self, guard: Guard, sources: Sources) -> None:
        self._sources = sources
        self.watches = Watches(guard, sources, _RoomWatch)
        self._list = WatchTablesResponse()
        self._whole: str | None = None
        self._read_at = 0.0

    async def watch(self, browser: Browser, token: str, on_update: OnUpdate) -> NoReturn:
        if not self.watches.by_browser:
            fresh = await self._sources.live_list.ask()
            # Once anyone watches, the list changes only by being told.
            if not self.watches.by_browser:
                self._keep(fresh)
        async with self.watches.opened(browser, token, on_update) as watch:
            self._whole = self._whole or list_changes(WatchTablesResponse(), self._list) or "{}"
            watch.tell(self._whole)
            raise await watch.ended

    def after_listing(self, browser: Browser, own_tables: ListMyTablesResponse) -> None:
        if watch := self.watches.by_browser.get(browser.identity):
            watch.own_tables = hash(own_tables.SerializeToString())

    async def follow_list(self) -> None:
        while True:
            crowd = len(self.watches.by_browser)
            pause = asyncio.sleep(max(LIVE_LIST_SECONDS, crowd / UPDATES_PER_SECOND))
            await asyncio.gather(pause, self._tell_changes())

    async def _tell_changes(self) -> None:
        if not self.watches.by_browser:
            return
        try:
            fresh = await self._sources.live_list.ask()
        except Refusal as refusal:
            if time.monotonic() - self._read_at > PATIENCE_SECONDS:
                self.watches.end_all(refusal)
            return
        changes = list_changes(self._list, fresh)
        self._keep(fresh)
        if changes:
            await self.watches.tell_all(changes)

    def _keep(self, fresh: WatchTablesResponse) -> None:
        self._list, self._whole, self._read_at = fresh, None, time.monotonic()

    async def look_for_own_tables(self) -> None:
        """Looks up the players who have waited longest. Private tables are in no live list."""
        watches = self.watches.by_browser
        for _ in range(0, min(len(watches), OWN_TABLES_PER_LOOK), TABLE_LISTS_PER_CALL):
            batch = {key: watches.pop(key) for key in list(islice(watches, TABLE_LISTS_PER_CALL))}
            watches.update(batch)
            lists = await self._sources.table_lists.ask({w.player_id for w in batch.values()})
            for watch in batch.values():
                if (now := hash(lists[watch.player_id].SerializeToString())) != watch.own_tables:
                    watch.own_tables = now
                    watch.tell('{"myTablesChanged":true}')
