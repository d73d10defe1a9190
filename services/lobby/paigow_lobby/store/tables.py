"""Keeps what the lobby knows of a table and the log does not, from before the table opens."""

import secrets
from typing import NamedTuple

import asyncpg

from paigow_api.log import TABLE_ID_LENGTH
from paigow_api.v1.game_pb2 import TableRules
from paigow_runtime.database import Database
from paigow_runtime.ids import new_id
from paigow_runtime.limits import limit_reached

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
        AND NOT EXISTS (SELECT FROM tournaments WHERE tournament_id = table_id)
"""


class Plan(NamedTuple):
    """This describes a table to open. Plans with the same cause get the same table."""

    cause: str | None
    created_by: str
    rules: bytes
    title: str = ""
    private: bool = False
    invitation: str = ""
    quick_stake: str | None = None
    fingerprint: bytes = b""


class PlannedTable(NamedTuple):
    """A plan has an id once it is recorded. Only the table service can then open the table."""

    table_id: str
    plan: Plan


def new_invitation() -> str:
    return secrets.token_urlsafe(INVITATION_BYTES)


class Tables:
    def __init__(self, database: Database, tables_per_player: int) -> None:
        self._database = database
        self._tables_per_player = tables_per_player

    async def record(self, plan: Plan) -> PlannedTable:
        """Gives the plan a table id, or returns the earlier plan that had the same cause."""
        plan = plan._replace(invitation=plan.invitation or new_invitation())
        async with self._database.transaction() as connection:
            await connection.execute("SELECT pg_advisory_xact_lock(hashtext($1))", plan.created_by)
            while True:
                query = "SELECT * FROM tables WHERE cause = $1"
                if row := await connection.fetchrow(query, plan.cause):
                    return _planned(row)
                opened = await connection.fetchval(_OPEN_TABLES, plan.created_by)
                if opened >= self._tables_per_player:
                    raise limit_reached("open tables for each player", self._tables_per_player)
                if row := await connection.fetchrow(_PLAN, new_id(TABLE_ID_LENGTH), *plan):
                    return _planned(row)

    async def newest_with_invitation(self, invitation: str) -> PlannedTable | None:
        query = "SELECT * FROM tables WHERE invitation = $1 ORDER BY number DESC LIMIT 1"
        row = await self._database.fetchrow(query, invitation)
        # Tournaments and their tables have rows here too, and no invitation opens them as tables.
        if row is None or TableRules.FromString(row["rules"]).HasField("tournament"):
            return None
        return _planned(row)

    async def newest_quick(self, stake: str) -> PlannedTable | None:
        """Returns the last table that quick seat opened at a stake."""
        query = "SELECT * FROM tables WHERE quick_stake = $1 ORDER BY number DESC LIMIT 1"
        row = await self._database.fetchrow(query, stake)
        return _planned(row) if row else None


def _planned(row: asyncpg.Record) -> PlannedTable:
    return PlannedTable(row["table_id"], Plan._make(row[field] for field in Plan._fields))
