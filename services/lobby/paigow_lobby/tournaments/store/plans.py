"""Keeps what the lobby knows of a tournament and the log does not, from before it opens."""

import secrets
from typing import NamedTuple

import asyncpg

from paigow_api.log import TABLE_ID_LENGTH
from paigow_api.v1.game_pb2 import TableRules, TournamentRules, TournamentStage
from paigow_lobby.store.tables import new_invitation
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Database, columns
from paigow_runtime.ids import new_id
from paigow_runtime.limits import limit_reached
from paigow_runtime.tokens import Caller

SEED_BYTES = 32
UNFINISHED_PER_HOST = 5
UNFINISHED_OF_STAFF = 500

# These rules mark the row as no table's, so that its invitation opens none.
_NO_TABLE = TableRules(tournament=TournamentStage()).SerializeToString()
_PLANS = """
    SELECT tournament_id, t.rules, seed, series_id, opened_stage,
        title, created_by, invitation, fingerprint
    FROM tournaments t JOIN tables ON table_id = tournament_id
"""
_INVITED = """
    invitation = $1 ORDER BY (
        SELECT number FROM tournament_entrants e
        WHERE e.table_id = tournament_id AND player_id = $2 AND playing
    ), number DESC LIMIT 1
"""
_RECORD = """
    WITH named AS (
        INSERT INTO tables
            (table_id, cause, created_by, title, invitation, fingerprint, private, rules)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING RETURNING table_id
    )
    INSERT INTO tournaments (tournament_id, rules, seed, series_id)
    SELECT table_id, $9, $10, $11 FROM named RETURNING tournament_id
"""
_UNFINISHED = f"SELECT count(*) FROM ({_PLANS} WHERE NOT done AND created_by = $1) own"
_RECORD_TABLES = """
    INSERT INTO tables (table_id, cause, rules, private, created_by, title, invitation, fingerprint)
    SELECT *, $4, '', '', '', '' FROM unnest($1::text[], $2::text[], $3::bytea[])
    ON CONFLICT DO NOTHING
"""
_NEARLY_DUE = """
    SELECT tournament_id, s.table_id IS NULL OR due_ms <= $1 AND (
        opened_stage < stage OR awaited_tables <= (
            SELECT count(*) FROM tournament_tables x
            WHERE x.tournament_id = t.tournament_id AND x.stage = s.stage AND closed
        )
    )
    FROM tournaments t LEFT JOIN tournament_states s ON s.table_id = tournament_id
    WHERE NOT done AND coalesce(due_ms, 0) <= $2
"""
_BARRED = "SELECT player_id FROM players WHERE player_id = ANY($1) AND (banned OR erased)"


class NewPlan(NamedTuple):
    """This describes a tournament to open. Plans with the same cause get the same one."""

    cause: str | None
    rules: TournamentRules
    title: str
    host_id: str = ""
    fingerprint: bytes = b""
    series_id: str = ""
    invitation: str = ""


class Plan(NamedTuple):
    tournament_id: str
    rules: TournamentRules
    seed: bytes
    series_id: str
    opened_stage: int
    title: str
    host_id: str
    invitation: str
    fingerprint: bytes


class Plans:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def record(self, new: NewPlan) -> Plan:
        """Gives the plan an id and a seed, or returns the earlier plan that had the same cause."""
        limit = UNFINISHED_PER_HOST if new.host_id else UNFINISHED_OF_STAFF
        async with self._database.transaction() as connection:
            await connection.execute("SELECT pg_advisory_xact_lock(hashtext($1))", new.host_id)
            row = await connection.fetchrow(f"{_PLANS} WHERE cause = $1", new.cause)
            while row is None:
                if await connection.fetchval(_UNFINISHED, new.host_id) >= limit:
                    raise limit_reached("unfinished tournaments for each host", limit)
                tournament_id = await connection.fetchval(
                    _RECORD,
                    new_id(TABLE_ID_LENGTH),
                    new.cause,
                    new.host_id,
                    new.title,
                    new.invitation or new_invitation(),
                    new.fingerprint,
                    new.rules.private,
                    _NO_TABLE,
                    new.rules.SerializeToString(),
                    secrets.token_bytes(SEED_BYTES),
                    new.series_id,
                )
                row = await connection.fetchrow(f"{_PLANS} WHERE table_id = $1", tournament_id)
        return _plan(row)

    async def with_id(self, tournament_id: str) -> Plan | None:
        return await self._one("table_id = $1", tournament_id)

    async def with_cause(self, cause: str | None) -> Plan | None:
        return await self._one("cause = $1", cause)

    async def with_invitation(self, invitation: str, entrant_id: str) -> Plan | None:
        """Of a series' tournaments, gives the first that the entrant is still in, or the newest."""
        return await self._one(_INVITED, invitation, entrant_id)

    async def _one(self, condition: str, *values: str | None) -> Plan | None:
        row = await self._database.fetchrow(f"{_PLANS} WHERE {condition}", *values)
        return _plan(row) if row else None

    async def table_ids(self, tables: list[TableRules], private: bool) -> list[str]:
        """Gives each table of a stage an id, which is the same however often it is asked."""
        causes = [
            f"tournament {each.tournament.tournament_id} {each.tournament.stage} {n} {each.seats}"
            for n, each in enumerate(tables)
        ]
        query = "SELECT cause, table_id FROM tables WHERE cause = ANY($1)"
        found: dict[str, str] = {}
        while len(found) < len(causes):
            rows = [
                (new_id(TABLE_ID_LENGTH), cause, rules.SerializeToString())
                for cause, rules in zip(causes, tables, strict=True)
            ]
            await self._database.execute(_RECORD_TABLES, *columns(rows, 3), private)
            found = {row[0]: row[1] for row in await self._database.fetch(query, causes)}
        return [found[cause] for cause in causes]

    async def retitle(self, title: str, staff: Caller, act: NewAct) -> None:
        async with self._database.transaction() as connection:
            if (await record(connection, staff, act)).is_new:
                query = "UPDATE tables SET title = $2 WHERE table_id = $1"
                await connection.execute(query, act.subject, title)

    async def note_opened(self, tournament_id: str, stage: int) -> None:
        query = "UPDATE tournaments SET opened_stage = $2 WHERE tournament_id = $1"
        await self._database.execute(f"{query} AND opened_stage < $2", tournament_id, stage)

    async def note_done(self, tournament_id: str) -> None:
        query = "UPDATE tournaments SET done = true WHERE tournament_id = $1"
        await self._database.execute(query, tournament_id)

    async def nearly_due(self, now_ms: int, until_ms: int) -> dict[str, bool]:
        """Lists those that may need a step by a time, and says of each whether it does now."""
        rows = await self._database.fetch(_NEARLY_DUE, now_ms, until_ms)
        return {row[0]: row[1] for row in rows}

    async def barred(self, player_ids: list[str]) -> list[str]:
        """Says which of these players are banned or erased."""
        return sorted(row[0] for row in await self._database.fetch(_BARRED, player_ids))

    async def has_account(self, player_id: str) -> bool:
        query = "SELECT password_hash IS NOT NULL FROM players WHERE player_id = $1"
        return bool(await self._database.fetchval(query, player_id))


def _plan(row: asyncpg.Record) -> Plan:
    tournament_id, rules, *rest = row
    return Plan(tournament_id, TournamentRules.FromString(rules), *rest)
