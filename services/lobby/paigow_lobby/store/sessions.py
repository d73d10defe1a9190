"""Keeps sessions. Each has a long-lived refresh token, stored as a hash, for access tokens."""

import secrets
from datetime import timedelta
from functools import lru_cache
from hashlib import sha256

import asyncpg

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.lobby_pb2 import Player, Session
from paigow_lobby.domain.looks import loose_look
from paigow_runtime.database import Connection, Database
from paigow_runtime.ids import new_id
from paigow_runtime.keys import Keyring
from paigow_runtime.tokens import issue_token

SESSION_LIFE = timedelta(days=90)
# This allows for the clocks of the services that read a token.
CLOCK_MARGIN = timedelta(minutes=1)
LOOKS_REMEMBERED = 20_000

_SIGN_OUT_ACCOUNTS = """
    UPDATE sessions SET ended = true
    WHERE NOT ended AND player_id IN (SELECT player_id FROM players WHERE password_hash IS NOT NULL)
"""

# Working out a look costs more than reading its player, and each is named to a whole table.
_look_of = lru_cache(LOOKS_REMEMBERED)(loose_look)


def player_of(row: asyncpg.Record) -> Player:
    return Player(
        player_id=row["player_id"],
        name=row["name"],
        guest=row["password_hash"] is None,
        bot=row["bot"],
        look=_look_of(row["name"]),
    )


class Sessions:
    def __init__(self, database: Database, keys: Keyring, token_seconds: int) -> None:
        self._database = database
        self._keys = keys
        self._token_seconds = token_seconds
        self._token_life = timedelta(seconds=token_seconds) + CLOCK_MARGIN

    async def begin(self, connection: Connection, player: Player) -> Session:
        session_id, refresh_token = new_id(16), secrets.token_urlsafe(32)
        await connection.execute(
            """
            INSERT INTO sessions (session_id, player_id, refresh_hash, expires_at, tokens_until)
            VALUES ($1, $2, $3, now() + $4, now() + $5)
            """,
            session_id,
            player.player_id,
            _hashed(refresh_token),
            SESSION_LIFE,
            self._token_life,
        )
        return self._session(session_id, player, refresh_token)

    async def refresh(self, refresh_token: str) -> Session:
        # The token is not rotated: a guest whose answer was lost would lose their chips with it.
        row = await self._database.fetchrow(
            """
            UPDATE sessions s
            SET expires_at = now() + $2, tokens_until = CASE
                WHEN banned THEN tokens_until ELSE greatest(tokens_until, now() + $3)
            END
            FROM players p
            WHERE p.player_id = s.player_id
                AND refresh_hash = $1 AND NOT ended AND expires_at > now()
            RETURNING s.session_id, p.*
            """,
            _hashed(refresh_token),
            SESSION_LIFE,
            self._token_life,
        )
        if row is None:
            raise Refusal(Reason.SESSION_ENDED, "this session has ended; sign in again")
        if row["banned"]:
            message = "this player is banned; the session works again if that is lifted"
            raise Refusal(Reason.SESSION_ENDED, message, banned=1)
        return self._session(row["session_id"], player_of(row), refresh_token)

    async def running(self, player_id: str, refresh_token: str) -> str:
        """Returns the id of this player's session with that token, or "" if none is running."""
        query = """
            SELECT session_id FROM sessions
            WHERE refresh_hash = $2 AND player_id = $1 AND NOT ended AND expires_at > now()
        """
        return await self._database.fetchval(query, player_id, _hashed(refresh_token)) or ""

    async def end(self, session_id: str) -> None:
        query = "UPDATE sessions SET ended = true WHERE session_id = $1"
        await self._database.execute(query, session_id)

    async def end_others(self, connection: Connection, player_id: str, session_id: str) -> None:
        query = "UPDATE sessions SET ended = true WHERE player_id = $1 AND session_id <> $2"
        await connection.execute(query, player_id, session_id)

    async def end_all(self, connection: Connection, player_id: str) -> None:
        await connection.execute("UPDATE sessions SET ended = true WHERE player_id = $1", player_id)

    async def ended(self) -> list[str]:
        """Lists the sessions whose access tokens must be refused, with those of banned players.

        A ban only suspends sessions, since a guest could never come back to an ended one.
        """
        query = """
            SELECT session_id FROM sessions WHERE ended AND tokens_until > now()
            UNION SELECT session_id FROM players JOIN sessions USING (player_id)
            WHERE banned AND tokens_until > now()
        """
        return [row[0] for row in await self._database.fetch(query)]

    async def forget_expired(self) -> None:
        await self._database.execute("DELETE FROM sessions WHERE expires_at < now()")

    def _session(self, session_id: str, player: Player, refresh_token: str) -> Session:
        seconds = self._token_seconds
        return Session(
            player=player,
            access_token=issue_token(
                self._keys,
                "player",
                player.player_id,
                seconds,
                session_id=session_id,
                bot=player.bot,
            ),
            expires_in_ms=seconds * 1000,
            refresh_token=refresh_token,
        )


async def sign_out_accounts(database: Database) -> int:
    """Ends every account's sessions, and counts them. A guest's stay: they are the only way in."""
    async with database.connection() as connection:
        status = await connection.execute(_SIGN_OUT_ACCOUNTS)
    return int(status.split()[-1])


def _hashed(refresh_token: str) -> bytes:
    return sha256(refresh_token.strip().encode()).digest()
