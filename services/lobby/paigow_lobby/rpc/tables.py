"""The RPCs that open tables and show players to them."""

import secrets
from typing import NamedTuple

import asyncpg
import grpc

from paigow_api.errors import Reason, Refusal
from paigow_api.log import TABLE_ID_LENGTH
from paigow_api.status import from_rpc_error
from paigow_api.v1 import lobby_pb2 as pb
from paigow_api.v1.game_pb2 import TableRules
from paigow_api.v1.internal_pb2 import AdmitRequest, OpenTableRequest
from paigow_api.v1.internal_pb2_grpc import TableInternalServiceStub
from paigow_lobby.domain.names import table_title
from paigow_lobby.domain.options import Options
from paigow_lobby.rpc.directory import DirectoryApi
from paigow_runtime.database import Database
from paigow_runtime.feed.follower import LOG_END, Follower
from paigow_runtime.ids import new_id
from paigow_runtime.limits import limit_reached
from paigow_runtime.peers import Peers
from paigow_runtime.requests import fingerprint, request_id_hash, request_id_reused
from paigow_runtime.tokens import Caller

INVITATION_BYTES = 12

_PLAN = """
    INSERT INTO tables
        (table_id, cause, created_by, rules, title, private, invitation, quick_stake, fingerprint)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING RETURNING *
"""
# A table that is not yet in the directory counts for a minute, in case it never opened.
_OPEN_TABLES = """
    SELECT count(*) FROM tables t LEFT JOIN directory d USING (table_id)
    WHERE created_by = $1 AND coalesce(NOT d.closed, t.created_at > now() - interval '1 minute')
"""


class Plan(NamedTuple):
    """A table to open. Plans with the same cause get the same table."""

    cause: str | None
    created_by: str
    rules: bytes
    title: str = ""
    private: bool = False
    invitation: str = ""
    quick_stake: str | None = None
    fingerprint: bytes = b""


class HostApi:
    def __init__(
        self,
        database: Database,
        peers: Peers,
        follower: Follower,
        directory: DirectoryApi,
        options: Options,
        tables_per_player: int,
    ) -> None:
        self._database = database
        self._peers = peers
        self._tables = TableInternalServiceStub(peers.table)
        self._follower = follower
        self._directory = directory
        self._options = options
        self._tables_per_player = tables_per_player

    async def create_table(
        self, request: pb.CreateTableRequest, caller: Caller
    ) -> pb.CreateTableResponse:
        id_hash = request_id_hash(request.request_id).hex()
        plan = Plan(
            cause=f"request {caller.id} {id_hash}" if request.request_id else None,
            created_by=caller.id,
            rules=self._options.rules(request).SerializeToString(),
            title=table_title(request.title),
            private=request.private,
            fingerprint=fingerprint(request),
        )
        table = await self.record(plan)
        if table["fingerprint"] != plan.fingerprint:
            raise request_id_reused()
        await self._admit(table, caller)
        return pb.CreateTableResponse(table=await self.listing(table["table_id"], caller))

    async def accept_invitation(
        self, request: pb.AcceptInvitationRequest, caller: Caller
    ) -> pb.AcceptInvitationResponse:
        code = request.invitation.strip()
        query = "SELECT * FROM tables WHERE invitation = $1 ORDER BY number DESC LIMIT 1"
        table = await self._database.fetchrow(query, code) if code.isprintable() else None
        if table is None:
            raise Refusal(Reason.INVITATION_NOT_FOUND, "this invitation leads to no table")
        if not await self._admit(table, caller):
            kept = {field: table[field] for field in ("rules", "title", "private", "invitation")}
            table = await self.record(Plan(f"reopens {table['table_id']}", caller.id, **kept))
            await self._admit(table, caller)
        return pb.AcceptInvitationResponse(table=await self.listing(table["table_id"], caller))

    async def record(self, plan: Plan) -> asyncpg.Record:
        """Gives the plan a table id. The table itself exists only after `open`."""
        plan = plan._replace(invitation=plan.invitation or secrets.token_urlsafe(INVITATION_BYTES))
        async with self._database.transaction() as connection:
            await connection.execute("SELECT pg_advisory_xact_lock(hashtext($1))", plan.created_by)
            while True:
                query = "SELECT * FROM tables WHERE cause = $1"
                if table := await connection.fetchrow(query, plan.cause):
                    return table
                opened = await connection.fetchval(_OPEN_TABLES, plan.created_by)
                if opened >= self._tables_per_player:
                    raise limit_reached("open tables for each player", self._tables_per_player)
                if table := await connection.fetchrow(_PLAN, new_id(TABLE_ID_LENGTH), *plan):
                    return table

    async def open(self, table: asyncpg.Record) -> None:
        request = OpenTableRequest(
            table_id=table["table_id"],
            rules=TableRules.FromString(table["rules"]),
            private=table["private"],
        )
        await self._peers.call(self._tables.OpenTable, request)

    async def _admit(self, table: asyncpg.Record, caller: Caller) -> bool:
        """False if the table has closed."""
        await self.open(table)
        try:
            request = AdmitRequest(table_id=table["table_id"], player_id=caller.id)
            await self._peers.call(self._tables.Admit, request)
        except grpc.aio.AioRpcError as error:
            if from_rpc_error(error).reason is not Reason.TABLE_CLOSED:
                raise
            return False
        return True

    async def listing(self, table_id: str, caller: Caller) -> pb.Listing:
        """Read after catching up, so that the caller finds their own change in the directory."""
        await self._follower.catch_up({table_id: LOG_END})
        return await self._directory.listing(table_id, caller)
