"""The one row that writers lock, and the club's time zones."""

import contextlib
from collections.abc import AsyncIterator

from paigow_api.errors import Reason, Refusal
from paigow_runtime.database import Connection, Database
from paigow_runtime.time_zones import time_zone
from paigow_settlement.seasons.calendar import Calendar
from paigow_settlement.store.totals import EVENTS_APPLIED

PAUSE_SECONDS = 30
FAR_BEHIND_EVENTS = 10_000

_LOCK = "SELECT paused_until > now() FROM season_state FOR UPDATE"
_RENEW = f"""
    UPDATE season_state SET paused_until = CASE
        WHEN $2 OR paused_until IS NOT NULL THEN now() + interval '{PAUSE_SECONDS} seconds'
    END WHERE rebuild = $1 RETURNING true
"""
_END_REBUILD = "UPDATE season_state SET rebuild = NULL, paused_until = NULL"
# A round that has been counted must keep its date, even if its table's clock ran ahead of ours.
_ADD_ZONE = """
    INSERT INTO season_zones SELECT CASE
        WHEN latest_ms = 0 AND NOT EXISTS (TABLE season_zones) THEN 0
        ELSE greatest($2, latest_ms + 1, (SELECT max(since_ms) + 1 FROM season_zones))
    END, $1 FROM season_state
"""
_FAR_BEHIND = f"""
    SELECT listed_to IS NOT NULL OR {EVENTS_APPLIED} - events > {FAR_BEHIND_EVENTS}
    FROM season_state
"""


async def lock(connection: Connection) -> bool:
    """Takes the writers' lock. Returns False if a rebuild is holding the counts still."""
    paused = await connection.fetchval(_LOCK)
    if paused is False:
        # That rebuild has died or stalled, and must not go on once the counts have moved.
        await connection.execute(_END_REBUILD)
    return not paused


async def begin_rebuild(database: Database, rebuild_id: str) -> None:
    """Takes the draft over from any other rebuild, and has every table listed afresh."""
    query = "UPDATE season_state SET rebuild = $1, paused_until = NULL, listed_to = ''"
    await database.execute(query, rebuild_id)


@contextlib.asynccontextmanager
async def rebuilding(
    database: Database, rebuild_id: str, *, pause: bool = False
) -> AsyncIterator[Connection]:
    """Opens a transaction with the writers' lock. A pause lasts until the rebuild ends."""
    async with database.transaction() as connection:
        if not await connection.fetchval(_RENEW, rebuild_id, pause):
            raise Refusal(Reason.UNAVAILABLE, "this rebuild stalled, or another has begun")
        yield connection


async def end_rebuild(database: Database, rebuild_id: str) -> None:
    await database.execute(f"{_END_REBUILD} WHERE rebuild = $1", rebuild_id)


async def calendar(source: Connection | Database) -> Calendar:
    rows = await source.fetch("SELECT since_ms, name FROM season_zones ORDER BY since_ms")
    return Calendar([(since_ms, name) for since_ms, name in rows])


async def set_zone(database: Database, name: str, now_ms: int) -> None:
    """Dates rounds by this zone from now on. The first zone of all also dates the past."""
    key = time_zone(name).key
    async with database.transaction() as connection:
        await lock(connection)
        known = await calendar(connection)
        if not known.changes or known.zone_name != key:
            await connection.execute(_ADD_ZONE, key, now_ms)


async def is_far_behind(connection: Connection) -> bool:
    return bool(await connection.fetchval(_FAR_BEHIND))
