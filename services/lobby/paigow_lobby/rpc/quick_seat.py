"""Finds a player any seat."""

from collections.abc import AsyncIterator
from datetime import timedelta

import grpc

from paigow_api.errors import Reason, Refusal
from paigow_api.retries import ATTEMPT_SECONDS
from paigow_api.status import from_rpc_error
from paigow_api.v1 import lobby_pb2 as pb
from paigow_api.v1.game_pb2 import TableRules
from paigow_api.v1.table_pb2 import SitRequest
from paigow_api.v1.table_pb2_grpc import TableServiceStub
from paigow_lobby.domain.options import Options
from paigow_lobby.rpc.tables import HostApi, Plan
from paigow_runtime.database import Database
from paigow_runtime.peers import Peers
from paigow_runtime.requests import (
    REQUEST_MEMORY_MS,
    fingerprint,
    request_id_hash,
    request_id_reused,
)
from paigow_runtime.tokens import Caller

LISTED_TABLES_TRIED = 4
NEW_TABLES_TRIED = 8

_TRY_ANOTHER = {
    Reason.TABLE_FULL,
    Reason.TABLE_CLOSED,
    Reason.TABLE_QUARANTINED,
    Reason.ALREADY_SEATED,
}
# Nobody is sent unasked to a table with a shorter clock than usual.
_WITH_ROOM = f"""
    SELECT table_id FROM directory d
    WHERE listed AND seated < seats AND waiting = 0 AND stake = $1 AND time_limit_ms >= $2
        AND NOT EXISTS (SELECT FROM places p WHERE p.table_id = d.table_id AND player_id = $3)
    ORDER BY seated DESC, number LIMIT {LISTED_TABLES_TRIED}
"""
_NEWEST = "SELECT * FROM tables WHERE quick_stake = $1 ORDER BY number DESC LIMIT 1"
_REMEMBER = """
    INSERT INTO quick_seats (player_id, id_hash, fingerprint, table_id) VALUES ($1, $2, $3, $4)
    ON CONFLICT (player_id, id_hash) DO UPDATE SET table_id = $4, at = now()
"""


class QuickSeatApi:
    def __init__(self, database: Database, peers: Peers, host: HostApi, options: Options) -> None:
        self._database = database
        self._peers = peers
        self._tables = TableServiceStub(peers.table)
        self._host = host
        self._options = options

    async def quick_seat(
        self, request: pb.QuickSeatRequest, caller: Caller
    ) -> pb.QuickSeatResponse:
        rules = self._options.rules(pb.CreateTableRequest(stake=request.stake))
        stamp = (caller.id, request_id_hash(request.request_id), fingerprint(request))
        tried = set()
        async for table_id in self._candidates(rules, *stamp):
            if table_id in tried:
                continue
            tried.add(table_id)
            if request.request_id:
                await self._database.execute(_REMEMBER, *stamp, table_id)
            sit = SitRequest(
                table_id=table_id,
                request_id=request.request_id,
                entropy_commitment=request.entropy_commitment,
            )
            try:
                headers = self._peers.headers(caller.token)
                seat = await self._tables.Sit(sit, metadata=headers, timeout=ATTEMPT_SECONDS)
            except grpc.aio.AioRpcError as error:
                if from_rpc_error(error).reason in _TRY_ANOTHER:
                    continue
                raise
            listing = await self._host.listing(table_id, caller)
            return pb.QuickSeatResponse(table=listing, seat=seat.seat, stack=seat.stack)
        raise Refusal(Reason.OVERLOADED, "the tables fill as fast as they open; try again")

    async def _candidates(
        self, rules: TableRules, player_id: str, id_hash: bytes, request_fingerprint: bytes
    ) -> AsyncIterator[str]:
        query = "SELECT * FROM quick_seats WHERE player_id = $1 AND id_hash = $2"
        if earlier := await self._database.fetchrow(query, player_id, id_hash):
            if earlier["fingerprint"] != request_fingerprint:
                raise request_id_reused()
            yield earlier["table_id"]
        stake = rules.stake
        for row in await self._database.fetch(_WITH_ROOM, stake, rules.time_limit_ms, player_id):
            yield row["table_id"]
        # Each quick table has one successor, so players who arrive together sit together.
        table = await self._database.fetchrow(_NEWEST, stake)
        for _ in range(NEW_TABLES_TRIED):
            if table is not None:
                await self._host.open(table)
                yield table["table_id"]
            cause = f"follows {table['table_id']}" if table else f"first quick {stake}"
            plan = Plan(cause, player_id, rules.SerializeToString(), quick_stake=stake)
            table = await self._host.record(plan)

    async def forget_old_requests(self) -> None:
        memory = timedelta(milliseconds=REQUEST_MEMORY_MS)
        query = "DELETE FROM quick_seats WHERE at < now() - $1::interval"
        await self._database.execute(query, memory)
