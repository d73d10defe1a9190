"""The RPCs that read the directory of tables."""

import asyncio
import time
from collections.abc import AsyncIterator

from cachetools import TTLCache

from paigow_api.errors import Reason, Refusal
from paigow_api.log import is_table_id
from paigow_api.v1 import internal_pb2
from paigow_api.v1 import lobby_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_AUDITOR
from paigow_lobby.domain.game import MAX_STAKES
from paigow_lobby.domain.options import Options
from paigow_lobby.store.directory import Directory
from paigow_runtime.limits import Quota
from paigow_runtime.paging import MAX_PAGE_SIZE, Page
from paigow_runtime.rpc import HEARTBEAT_SECONDS
from paigow_runtime.tokens import Caller

LIVE_LIST_SECONDS = 0.5
WATCHES_PER_PLAYER = 16


class DirectoryApi:
    def __init__(self, directory: Directory, options: Options) -> None:
        self._directory = directory
        self._options = options
        self._watches = Quota("live lists at once", WATCHES_PER_PLAYER)
        # There is a list for each stake, and one of them all.
        self._live_lists: TTLCache[str, asyncio.Task[bytes]] = TTLCache(
            MAX_STAKES + 1, LIVE_LIST_SECONDS
        )

    async def list_tables(self, request: pb.ListTablesRequest, _: Caller) -> pb.ListTablesResponse:
        return await self._page(request)

    async def _page(self, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
        page = Page(request)
        stake = request.stake and self._options.stake(request.stake)
        tables, token = await self._directory.public_tables(page, stake)
        return pb.ListTablesResponse(tables=tables, next_page_token=token)

    async def watch_tables(
        self, request: pb.WatchTablesRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchTablesResponse | bytes]:
        stake = request.stake and self._options.stake(request.stake)
        with self._watches.held(caller.id):
            sent, sent_at = None, 0.0
            while True:
                if (current := await self._live_list(stake)) != sent:
                    sent, sent_at = current, time.monotonic()
                    yield current
                elif time.monotonic() - sent_at >= HEARTBEAT_SECONDS:
                    sent_at = time.monotonic()
                    yield pb.WatchTablesResponse(heartbeat=True)
                await asyncio.sleep(LIVE_LIST_SECONDS)

    async def get_live_list(
        self, request: internal_pb2.GetLiveListRequest, _: Caller
    ) -> internal_pb2.GetLiveListResponse:
        live = pb.WatchTablesResponse.FromString(await self._read_live_list(""))
        return internal_pb2.GetLiveListResponse(list=live)

    async def _live_list(self, stake: str) -> bytes:
        """Returns the first page, read and encoded once for all watchers. Replicas agree on it."""
        if (reading := self._live_lists.get(stake)) is None:
            reading = self._live_lists[stake] = asyncio.create_task(self._read_live_list(stake))
        return await asyncio.shield(reading)

    async def _read_live_list(self, stake: str) -> bytes:
        page = await self._page(pb.ListTablesRequest(stake=stake, page_size=MAX_PAGE_SIZE))
        live = pb.WatchTablesResponse(tables=page.tables, next_page_token=page.next_page_token)
        return live.SerializeToString()

    async def get_listing(
        self, request: pb.GetListingRequest, caller: Caller
    ) -> pb.GetListingResponse:
        return pb.GetListingResponse(table=await self.listing(request.table_id, caller))

    async def listing(self, table_id: str, caller: Caller) -> pb.Listing:
        auditor = caller.role == ROLE_AUDITOR
        if is_table_id(table_id) and (
            listing := await self._directory.listing(table_id, caller.id, auditor)
        ):
            return listing
        raise Refusal(Reason.TABLE_NOT_FOUND, "there is no such table, or you need an invitation")

    async def list_my_tables(
        self, request: pb.ListMyTablesRequest, caller: Caller
    ) -> pb.ListMyTablesResponse:
        return (await self._directory.tables_of([caller.id]))[caller.id]

    async def list_tables_of_players(
        self, request: internal_pb2.ListTablesOfPlayersRequest, _: Caller
    ) -> internal_pb2.ListTablesOfPlayersResponse:
        tables = await self._directory.tables_of(list(set(request.player_ids)))
        return internal_pb2.ListTablesOfPlayersResponse(tables=tables)
