"""Makes a table's part of the directory again from its events."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import NamedTuple

from paigow_api.v1.events_pb2 import Event
from paigow_runtime.database import Connection, Database
from paigow_runtime.feed.follower import Projection

ReadEvents = Callable[[str, int, int], Awaitable[list[Event]]]
"""Reads a table's events that come after one seq, up to and including another."""

_COMPARED = (
    "directory",
    "places",
    "admissions",
    "tournament_states",
    "tournament_entrants",
    "tournament_tables",
)
# Format 1 kept neither lost places nor who sits out, so these may rightly differ from the log.
_BUILT_FROM_THE_LOG = (*_COMPARED, "lost_places")
_NOT_COMPARED = "sitting_out"
_NEXT_TABLE = "SELECT table_id, seq FROM cursors WHERE table_id > $1 ORDER BY table_id LIMIT 1"


class Difference(NamedTuple):
    """These are the rows, as JSON, that a rebuild took from a relation and added to it."""

    relation: str
    removed: set[str]
    added: set[str]


async def cursors(database: Database) -> AsyncIterator[tuple[str, int]]:
    """Yields each table's id, with the seq of the last event that the directory has taken."""
    table_id = ""
    while row := await database.fetchrow(_NEXT_TABLE, table_id):
        table_id, seq = row
        yield table_id, seq


async def rebuild_table(
    database: Database, projection: Projection, table_id: str, seq: int, read: ReadEvents
) -> list[Difference]:
    events = await read(table_id, 0, seq)
    async with database.transaction() as connection:
        # The consumer waits at this lock, so only the log's last few events are read under it.
        query = "SELECT seq FROM cursors WHERE table_id = $1 FOR UPDATE"
        events += await read(table_id, seq, await connection.fetchval(query, table_id))
        old = await _rows(connection, table_id)
        for relation in _BUILT_FROM_THE_LOG:
            await connection.execute(f"DELETE FROM {relation} WHERE table_id = $1", table_id)
        await projection.apply(connection, events)
        new = await _rows(connection, table_id)
    return [
        Difference(relation, old[relation] - new[relation], new[relation] - old[relation])
        for relation in _COMPARED
        if old[relation] != new[relation]
    ]


async def _rows(connection: Connection, table_id: str) -> dict[str, set[str]]:
    found = {}
    for relation in _COMPARED:
        rows = await connection.fetch(f"SELECT * FROM {relation} WHERE table_id = $1", table_id)
        kept = ({key: value for key, value in row.items() if key != _NOT_COMPARED} for row in rows)
        found[relation] = {json.dumps(row, default=str) for row in kept}
    return found
