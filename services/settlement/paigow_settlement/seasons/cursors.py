"""Keeps how far each table has been counted, and shares out the tables that are behind."""

from collections.abc import Sequence
from typing import NamedTuple

import asyncpg

from paigow_runtime.database import Connection, Database
from paigow_settlement.seasons import state
from paigow_settlement.seasons.tally import Cursor

LISTED_TOGETHER = 5000
# A claim only saves work. `counting.write` is what keeps a round from counting twice.
CLAIM_SECONDS = 10

_LIST = """
    WITH page AS (
        SELECT table_id FROM cursors WHERE table_id > (SELECT listed_to FROM season_state)
        ORDER BY table_id LIMIT $1
    ), listed AS (
        INSERT INTO season_cursors (table_id) TABLE page ON CONFLICT DO NOTHING
    )
    UPDATE season_state SET listed_to = (SELECT max(table_id) FROM page HAVING count(*) = $1)
    RETURNING listed_to IS NOT NULL
"""
SETTLED = "(SELECT c.seq FROM cursors c WHERE c.table_id = s.table_id)"
_BEHIND = (
    f"SELECT table_id FROM season_cursors s WHERE NOT draft AND NOT closed AND seq < {SETTLED}"
)
_CLAIM = f"""
    UPDATE season_cursors s SET turn_at = now() + $2 * interval '1 second'
    WHERE NOT draft AND table_id = ANY(ARRAY(
        {_BEHIND} AND turn_at <= now() ORDER BY turn_at LIMIT $1 FOR UPDATE SKIP LOCKED
    )) RETURNING *, {SETTLED} AS goal
"""
_LOCK = (
    "SELECT table_id, seq FROM season_cursors WHERE draft = $1 AND table_id = ANY($2) FOR UPDATE"
)
_SAVE = """
    INSERT INTO season_cursors VALUES ($1, $2, $3, $4, $5, $6, $7, now())
    ON CONFLICT (draft, table_id) DO UPDATE
    SET seq = $3, private = $4, hints = $5, bots = $6, closed = $7, turn_at = now()
"""


class Due(NamedTuple):
    cursor: Cursor
    goal: int


def cursor_of(row: asyncpg.Record) -> Cursor:
    bots = tuple(row["bots"])
    return Cursor(row["table_id"], row["seq"], row["private"], row["hints"], bots, row["closed"])


async def list_older_tables(database: Database) -> bool:
    """Lists some of the tables from before the trigger. Returns whether there may be more."""
    if await database.fetchval("SELECT listed_to IS NULL FROM season_state"):
        return False
    async with database.transaction() as connection:
        await state.lock(connection)
        return bool(await connection.fetchval(_LIST, LISTED_TOGETHER))


async def claim(database: Database, count: int) -> list[Due]:
    """Takes tables at which the ledger is ahead, those that have waited longest first."""
    rows = await database.fetch(_CLAIM, count, CLAIM_SECONDS)
    return [Due(cursor_of(row), row["goal"]) for row in rows]


async def any_behind(database: Database) -> bool:
    return bool(await database.fetchval(f"SELECT EXISTS ({_BEHIND})"))


async def lock(connection: Connection, draft: bool, table_ids: Sequence[str]) -> dict[str, int]:
    """Returns how far each of those tables has been counted."""
    rows = await connection.fetch(_LOCK, draft, table_ids)
    return dict.fromkeys(table_ids, 0) | {row["table_id"]: row["seq"] for row in rows}


async def save(connection: Connection, draft: bool, cursors: Sequence[Cursor]) -> None:
    await connection.executemany(_SAVE, [(draft, *cursor) for cursor in cursors])


async def release(connection: Connection, table_ids: Sequence[str]) -> None:
    query = "UPDATE season_cursors SET turn_at = now() WHERE NOT draft AND table_id = ANY($1)"
    await connection.execute(query, table_ids)
