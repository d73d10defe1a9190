"""The RPCs about who a player is."""

import asyncpg

from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.log import PLAYER_ID_LENGTH, is_player_id
from paigow_api.v1 import internal_pb2
from paigow_api.v1 import lobby_pb2 as pb
from paigow_lobby.domain.names import player_name
from paigow_lobby.passwords import Passwords
from paigow_lobby.settings import LobbySettings
from paigow_lobby.store.sessions import Sessions, player_of
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Database
from paigow_runtime.guard import Guard
from paigow_runtime.ids import new_id
from paigow_runtime.limits import RateLimit
from paigow_runtime.text import name_key
from paigow_runtime.tokens import Caller

MAX_IDS = 200


class AccountsApi:
    def __init__(
        self,
        database: Database,
        sessions: Sessions,
        hashing: Passwords,
        guard: Guard,
        settings: LobbySettings,
    ) -> None:
        self._database = database
        self._sessions = sessions
        self._guard = guard
        self._passwords = hashing
        players, passwords = settings.new_players_per_minute, settings.passwords_per_minute
        self._new_players = RateLimit("new players from your address", players / 60, players)
        self._attempts = RateLimit("password attempts", passwords / 60, passwords)

    async def sign_in_as_guest(
        self, request: pb.SignInAsGuestRequest, caller: Caller
    ) -> pb.SignInAsGuestResponse:
        name = player_name(request.name)
        self._new_players.take(caller.address)
        return pb.SignInAsGuestResponse(session=await self._create(name, None, request.bot))

    async def sign_up(self, request: pb.SignUpRequest, caller: Caller) -> pb.SignUpResponse:
        name = player_name(request.name)
        self._new_players.take(caller.address)
        self._attempts.take(caller.address)
        password_hash = await self._passwords.hash(request.password)
        return pb.SignUpResponse(session=await self._create(name, password_hash, request.bot))

    async def _create(self, name: str, password_hash: str | None, bot: bool) -> pb.Session:
        async with self._database.transaction() as connection:
            row = await connection.fetchrow(
                """
                INSERT INTO players (player_id, name, name_key, password_hash, bot)
                VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING *
                """,
                *(new_id(PLAYER_ID_LENGTH), name, name_key(name), password_hash, bot),
            )
            if row is None:
                raise _name_taken()
            return await self._sessions.begin(connection, player_of(row))

    async def upgrade_guest(
        self, request: pb.UpgradeGuestRequest, caller: Caller
    ) -> pb.UpgradeGuestResponse:
        name = player_name(request.name)
        self._attempts.take(caller.id)
        try:
            row = await self._database.fetchrow(
                """
                UPDATE players SET name = $2, name_key = $3, password_hash = $4
                WHERE player_id = $1 AND password_hash IS NULL AND NOT erased RETURNING *
                """,
                *(caller.id, name, name_key(name), await self._passwords.hash(request.password)),
            )
        except asyncpg.UniqueViolationError:
            raise _name_taken() from None
        if row is None:
            raise Refusal(Reason.NOT_A_GUEST, "you already have an account")
        return pb.UpgradeGuestResponse(player=player_of(row))

    async def sign_in(self, request: pb.SignInRequest, caller: Caller) -> pb.SignInResponse:
        name = player_name(request.name)
        self._attempts.take(caller.address)
        row = await self._database.fetchrow(
            "SELECT * FROM players WHERE name_key = $1 AND password_hash IS NOT NULL",
            name_key(name),
        )
        stored = row["password_hash"] if row else None
        if not await self._passwords.matches(request.password, stored) or row is None:
            raise _wrong_password()
        async with self._database.transaction() as connection:
            # The password may have changed while it was being checked.
            query = "SELECT * FROM players WHERE player_id = $1 FOR SHARE"
            (row,) = await connection.fetch(query, row["player_id"])
            if row["password_hash"] != stored:
                raise _wrong_password()
            if row["banned"]:
                raise Refusal(Reason.NOT_ALLOWED, "this account is banned")
            return pb.SignInResponse(session=await self._sessions.begin(connection, player_of(row)))

    async def refresh_token(
        self, request: pb.RefreshTokenRequest, caller: Caller
    ) -> pb.RefreshTokenResponse:
        return pb.RefreshTokenResponse(session=await self._sessions.refresh(request.refresh_token))

    async def sign_out(self, request: pb.SignOutRequest, caller: Caller) -> pb.SignOutResponse:
        await self._sessions.end(caller.session_id)
        await self.note_ended_sessions()
        return pb.SignOutResponse()

    async def change_password(
        self, request: pb.ChangePasswordRequest, caller: Caller
    ) -> pb.ChangePasswordResponse:
        self._attempts.take(caller.id)
        query = "SELECT password_hash FROM players WHERE player_id = $1"
        stored = await self._database.fetchval(query, caller.id)
        if not await self._passwords.matches(request.old_password, stored):
            raise _wrong_password()
        new_hash = await self._passwords.hash(request.new_password)
        async with self._database.transaction() as connection:
            # An operator may have reset or erased it while it was being checked.
            query = """
                UPDATE players SET password_hash = $2 WHERE player_id = $1 AND password_hash = $3
                RETURNING true
            """
            if not await connection.fetchval(query, caller.id, new_hash, stored):
                raise _wrong_password()
            await self._sessions.end_others(connection, caller.id, caller.session_id)
        await self.note_ended_sessions()
        return pb.ChangePasswordResponse()

    async def set_ban(self, request: pb.SetBanRequest, caller: Caller) -> pb.SetBanResponse:
        player_id, banned = request.player_id, request.banned
        async with self._database.transaction() as connection:
            query = "SELECT * FROM players WHERE player_id = $1 FOR NO KEY UPDATE"
            row = is_player_id(player_id) and await connection.fetchrow(query, player_id)
            if not row:
                raise invalid("player_id", "is not a player's")
            kind = "ban" if banned else "lift-ban"
            act = NewAct(kind, player_id, "", request.reason, request.request_id)
            if (await record(connection, caller, act)).is_new:
                query = "UPDATE players SET banned = $2 WHERE player_id = $1"
                await connection.execute(query, player_id, banned)
                query = "INSERT INTO bans (player_id, banned, set_by) VALUES ($1, $2, $3)"
                await connection.execute(query, player_id, banned, caller.id)
        await self.note_ended_sessions()
        return pb.SetBanResponse(player=player_of(row))

    async def get_players(
        self, request: pb.GetPlayersRequest, caller: Caller
    ) -> pb.GetPlayersResponse:
        if len(request.player_ids) > MAX_IDS:
            raise invalid("player_ids", f"has more than {MAX_IDS}")
        ids = [player_id for player_id in request.player_ids if is_player_id(player_id)]
        rows = await self._database.fetch("SELECT * FROM players WHERE player_id = ANY($1)", ids)
        return pb.GetPlayersResponse(players=map(player_of, rows))

    async def list_ended_sessions(
        self, request: internal_pb2.ListEndedSessionsRequest, caller: Caller
    ) -> internal_pb2.ListEndedSessionsResponse:
        return internal_pb2.ListEndedSessionsResponse(session_ids=await self._sessions.ended())

    async def note_ended_sessions(self) -> None:
        self._guard.ended_sessions = set(await self._sessions.ended())


def _name_taken() -> Refusal:
    return Refusal(Reason.NAME_TAKEN, "an account already has this name")


def _wrong_password() -> Refusal:
    return Refusal(Reason.WRONG_PASSWORD, "the name or the password is wrong")
