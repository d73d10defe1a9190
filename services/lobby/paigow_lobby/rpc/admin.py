"""The RPCs by which operators look after accounts, and issue tokens."""

import contextlib
import time
from collections.abc import Awaitable, Callable

import asyncpg

from paigow_api.errors import invalid
from paigow_api.log import is_player_id, is_table_id
from paigow_api.v1 import admin_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_AUDITOR, ROLE_OPERATOR
from paigow_api.v1.game_pb2 import TableRules
from paigow_api.v1.lobby_pb2 import Listing
from paigow_lobby.passwords import Passwords
from paigow_runtime.admin import roll_call, staff_tokens
from paigow_runtime.admin.acts import NewAct, page_of_acts, record
from paigow_runtime.database import Connection, Database
from paigow_runtime.feed.follower import Follower
from paigow_runtime.feed.sweep import take_latest
from paigow_runtime.keys import Keyring
from paigow_runtime.outages import OUTAGES
from paigow_runtime.paging import Page
from paigow_runtime.tokens import Caller

ERASED_NAME = "(erased)"

_STAFF = {ROLE_OPERATOR: "operator", ROLE_AUDITOR: "auditor"}
_SEARCH = """
    SELECT t.number, table_id, title, private, bet, seated, waiting, closed, rules
    FROM directory JOIN tables t USING (table_id)
    WHERE t.number < $1 AND ($3 OR NOT closed) AND {} ORDER BY t.number DESC LIMIT $2
"""
_ANY_TABLE = _SEARCH.format("$4 = ''")
_ONE_TABLE = _SEARCH.format("table_id = $4")
_OF_PLAYER = _SEARCH.format("table_id IN (SELECT table_id FROM places WHERE player_id = $4)")
_ERASE_PLAYER = """
    UPDATE players SET name = $2, name_key = '', password_hash = NULL, erased = true
    WHERE player_id = $1
"""
# A table that reopens takes its title and invitation from the first, whose maker wrote it. The
# fingerprint is a hash of the title.
_ERASE_TITLES = """
    UPDATE tables SET title = '', fingerprint = '' WHERE title <> '' AND invitation IN (
        SELECT invitation FROM tables
        WHERE created_by = $1 AND NOT starts_with(coalesce(cause, ''), 'reopens ')
    )
"""
_END_SESSIONS = "UPDATE sessions SET ended = true WHERE player_id = $1"


class AdminApi:
    def __init__(
        self,
        database: Database,
        token_keys: Keyring,
        passwords: Passwords,
        note_ended_sessions: Callable[[], Awaitable[None]],
        follower: Follower,
    ) -> None:
        self._follower = follower
        self._database = database
        self._token_keys = token_keys
        self._note_ended_sessions = note_ended_sessions
        self._passwords = passwords

    async def describe_lobby(
        self, request: pb.DescribeLobbyRequest, caller: Caller
    ) -> pb.DescribeLobbyResponse:
        return pb.DescribeLobbyResponse(
            replicas=await roll_call.present(self._database),
            progress=await roll_call.progress(self._database),
        )

    async def search_tables(
        self, request: pb.SearchTablesRequest, caller: Caller
    ) -> pb.SearchTablesResponse:
        page, table_id, player_id = Page(request), request.table_id, request.player_id
        if table_id and (player_id or not is_table_id(table_id)):
            raise invalid("table_id", "must be a table's id, and not beside a player's")
        if player_id and not is_player_id(player_id):
            raise invalid("player_id", "is not a player's")
        if player_id and not request.page_token:
            # Or a removal would miss a seat taken a moment ago.
            with contextlib.suppress(*OUTAGES):
                await take_latest(self._follower)
        query = _ONE_TABLE if table_id else _OF_PLAYER if player_id else _ANY_TABLE
        rows = await self._database.fetch(
            query, page.before, page.limit, request.closed_too, table_id or player_id
        )
        kept, token = page.cut(rows, lambda row: row["number"])
        return pb.SearchTablesResponse(tables=map(_listing, kept), next_page_token=token)

    async def erase_player(
        self, request: pb.ErasePlayerRequest, caller: Caller
    ) -> pb.ErasePlayerResponse:
        player_id = request.player_id
        act = NewAct("erase", player_id, "", request.reason, request.request_id)
        async with self._database.transaction() as connection:
            await _locked(connection, player_id)
            await record(connection, caller, act)
            await connection.execute(_ERASE_PLAYER, player_id, ERASED_NAME)
            await connection.execute(_ERASE_TITLES, player_id)
            await connection.execute(_END_SESSIONS, player_id)
        await self._note_ended_sessions()
        return pb.ErasePlayerResponse()

    async def reset_password(
        self, request: pb.ResetPasswordRequest, caller: Caller
    ) -> pb.ResetPasswordResponse:
        player_id, password_hash = request.player_id, await self._passwords.hash(request.password)
        act = NewAct("reset-password", player_id, "", request.reason, request.request_id)
        async with self._database.transaction() as connection:
            if (await _locked(connection, player_id))["password_hash"] is None:
                raise invalid("player_id", "is a guest's or was erased, and so has no password")
            if (await record(connection, caller, act)).is_new:
                query = "UPDATE players SET password_hash = $2 WHERE player_id = $1"
                await connection.execute(query, player_id, password_hash)
                await connection.execute(_END_SESSIONS, player_id)
        await self._note_ended_sessions()
        return pb.ResetPasswordResponse()

    async def issue_token(
        self, request: pb.IssueTokenRequest, caller: Caller
    ) -> pb.IssueTokenResponse:
        if request.role not in _STAFF:
            raise invalid("role", "must be operator or auditor")
        if not 0 < request.seconds <= staff_tokens.MAX_SECONDS:
            raise invalid("seconds", f"must be from 1 to {staff_tokens.MAX_SECONDS:,}")
        # Or a stolen token could renew itself for ever.
        seconds = min(request.seconds, caller.expires_at - time.time())
        try:
            issued = staff_tokens.issue_staff_token(
                self._token_keys, _STAFF[request.role], request.name, seconds
            )
        except ValueError as problem:
            raise invalid("name", str(problem)) from None
        act = NewAct("token", issued.token_id, issued.described, request.reason)
        await record(self._database, caller, act)
        return pb.IssueTokenResponse(
            token=issued.token, token_id=issued.token_id, expires_ms=issued.expires_ms
        )

    async def record_key_use(
        self, request: pb.RecordKeyUseRequest, caller: Caller
    ) -> pb.RecordKeyUseResponse:
        if request.kind not in ("token", "keys"):
            raise invalid("kind", "must be token or keys")
        await record(self._database, caller, NewAct(*(getattr(request, f) for f in NewAct._fields)))
        return pb.RecordKeyUseResponse()

    async def list_lobby_acts(
        self, request: pb.ListLobbyActsRequest, caller: Caller
    ) -> pb.ListLobbyActsResponse:
        return pb.ListLobbyActsResponse(page=await page_of_acts(self._database, request.query))


async def _locked(connection: Connection, player_id: str) -> asyncpg.Record:
    query = "SELECT * FROM players WHERE player_id = $1 FOR NO KEY UPDATE"
    row = await connection.fetchrow(query, player_id) if is_player_id(player_id) else None
    if row is None:
        raise invalid("player_id", "is not a player's")
    return row


def _listing(row: asyncpg.Record) -> Listing:
    plain = {key: value for key, value in row.items() if key not in ("number", "rules")}
    return Listing(rules=TableRules.FromString(row["rules"]), **plain)
