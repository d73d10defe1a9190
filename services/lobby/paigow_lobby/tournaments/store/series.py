"""Keeps the tournaments that recur."""

from typing import NamedTuple

import asyncpg

from paigow_api.log import TABLE_ID_LENGTH
from paigow_api.v1.game_pb2 import TournamentRules
from paigow_api.v1.tournament_pb2 import Series
from paigow_lobby.store.tables import new_invitation
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Database
from paigow_runtime.ids import new_id
from paigow_runtime.limits import limit_reached
from paigow_runtime.requests import request_id_hash, request_id_reused
from paigow_runtime.tokens import Caller

MAX_SERIES = 50

_ADD = """
    INSERT INTO tournament_series (series_id, cause, described, rules, invitation)
    VALUES ($1, $2, $3, $4, $5) ON CONFLICT (cause) DO UPDATE SET cause = $2 RETURNING *
"""
_RUNNING = "SELECT * FROM tournament_series WHERE NOT stopped AND next_at_ms <= $1"
_MOVE_ON = """
    UPDATE tournament_series SET next_tournament_id = $2, next_at_ms = $3
    WHERE series_id = $1 AND next_at_ms < $3
"""
_STOP = "UPDATE tournament_series SET stopped = true WHERE series_id = $1 RETURNING *"


class StoredSeries(NamedTuple):
    series: Series
    rules: TournamentRules
    invitation: str


async def add(
    database: Database, asked: Series, rules: TournamentRules, staff: Caller, request_id: str
) -> StoredSeries:
    cause = request_id_hash(request_id).hex() if request_id else None
    described = asked.SerializeToString()
    async with database.transaction() as connection:
        values = described, rules.SerializeToString(), new_invitation()
        (row,) = await connection.fetch(_ADD, new_id(TABLE_ID_LENGTH), cause, *values)
        if row["described"] != described:
            raise request_id_reused()
        query = "SELECT count(*) FROM tournament_series WHERE NOT stopped"
        if await connection.fetchval(query) > MAX_SERIES:
            raise limit_reached("series", MAX_SERIES)
        await record(connection, staff, NewAct("series", row["series_id"], request_id=request_id))
    return _stored(row)


async def running(database: Database, next_by_ms: int) -> list[StoredSeries]:
    rows = await database.fetch(f"{_RUNNING} ORDER BY next_at_ms, series_id", next_by_ms)
    return [_stored(row) for row in rows]


async def move_on(database: Database, series: Series) -> None:
    await database.execute(_MOVE_ON, series.series_id, series.next_tournament_id, series.next_at_ms)


async def stop(database: Database, staff: Caller, act: NewAct) -> Series | None:
    async with database.transaction() as connection:
        if (row := await connection.fetchrow(_STOP, act.subject)) is None:
            return None
        await record(connection, staff, act)
    return _stored(row).series


def _stored(row: asyncpg.Record) -> StoredSeries:
    series = Series.FromString(row["described"])
    series.series_id = row["series_id"]
    series.next_tournament_id, series.next_at_ms = row["next_tournament_id"], row["next_at_ms"]
    return StoredSeries(series, TournamentRules.FromString(row["rules"]), row["invitation"])
