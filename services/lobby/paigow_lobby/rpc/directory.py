"""The RPCs that read the directory of tables."""

import asyncio
import time
from collections.abc import AsyncIterator

import asyncpg

from paigow_api.errors import Reason, Refusal
from paigow_api.log import is_table_id
from paigow_api.v1 import lobby_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_AUDITOR
from paigow_api.v1.game_pb2 import TableRules
from paigow_lobby.domain.options import Options
from paigow_runtime.database import Database
from paigow_runtime.limits import Quota
from paigow_runtime.paging import MAX_PAGE_SIZE, Page
from paigow_runtime.rpc import HEARTBEAT_SECONDS
from paigow_runtime.tokens import Caller

LIVE_LIST_SECONDS = 0.5
WATCHES_PER_PLAYER = 16
MAX_OWN_TABLES = 200

_LISTINGS = """
    SELECT table_id, d.number, title, rules, private, bet, seated, d.waiting, closed, invitation
    FROM directory d JOIN tables USING (table_id)
"""
_ALL = f"{_LISTINGS} WHERE listed AND d.number < $1 ORDER BY d.number DESC LIMIT $2"
_OF_STAKE = f"""
    {_LISTINGS} WHERE listed AND d.number < $1 AND stake = $3 ORDER BY d.number DESC LIMIT $2
"""
_ONE = f"""
    {_LISTINGS} WHERE table_id = $1 AND (NOT private OR $3 OR EXISTS (
        SELECT FROM admissions a WHERE a.table_id = $1 AND a.player_id = $2
    ))
"""
_MINE = f"""
    SELECT l.*, p.waiting AS is_waiting FROM ({_LISTINGS}) l JOIN places p USING (table_id)
    WHERE player_id = $1 ORDER BY number DESC LIMIT {MAX_OWN_TABLES}
"""


class DirectoryApi:
    def __init__(self, database: Database, options: Options) -> None:
        self._database = database
        self._options = options
        self._watches = Quota("live lists at once", WATCHES_PER_PLAYER)
        self._live_lists: dict[str, tuple[float, asyncio.Task[bytes]]] = {}

    async def list_tables(self, request: pb.ListTablesRequest, _: Caller) -> pb.ListTablesResponse:
        return await self._page(request)

    async def _page(self, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
        page = Page(request)
        if request.stake:
            stake = self._options.stake(request.stake)
            rows = await self._database.fetch(_OF_STAKE, page.before, page.limit, stake)
        else:
            rows = await self._database.fetch(_ALL, page.before, page.limit)
        kept, token = page.cut(rows, lambda row: row["number"])
        tables = [_listing(row, invitation="") for row in kept]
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

    async def _live_list(self, stake: str) -> bytes:
        """Read and encoded once for all watchers, and the same on any replica."""
        cached = self._live_lists.get(stake)
        if cached is None or time.monotonic() - cached[0] >= LIVE_LIST_SECONDS:
            cached = time.monotonic(), asyncio.create_task(self._read_live_list(stake))
            self._live_lists[stake] = cached
        return await asyncio.shield(cached[1])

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
            row := await self._database.fetchrow(_ONE, table_id, caller.id, auditor)
        ):
            return _listing(row, invitation="" if auditor else row["invitation"])
        raise Refusal(Reason.TABLE_NOT_FOUND, "there is no such table, or you need an invitation")

    async def list_my_tables(
        self, request: pb.ListMyTablesRequest, caller: Caller
    ) -> pb.ListMyTablesResponse:
        mine = pb.ListMyTablesResponse()
        for row in await self._database.fetch(_MINE, caller.id):
            tables = mine.waiting if row["is_waiting"] else mine.seated
            tables.append(_listing(row, invitation=row["invitation"]))
        return mine


def _listing(row: asyncpg.Record, invitation: str) -> pb.Listing:
    return pb.Listing(
        table_id=row["table_id"],
        title=row["title"],
        rules=TableRules.FromString(row["rules"]),
        private=row["private"],
        bet=row["bet"],
        seated=row["seated"],
        waiting=row["waiting"],
        closed=row["closed"],
        invitation=invitation,
    )
