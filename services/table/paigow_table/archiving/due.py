"""Finds the tables that have something to archive, and how far each may go."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from google.protobuf.message import DecodeError

from paigow_api.v1.events_pb2 import Event
from paigow_runtime.archive.shelves import shelved
from paigow_runtime.database import Database
from paigow_table.tree.archived_leaves import places_sql
from paigow_table.tree.store import Tree

_ARCHIVED = shelved("events", "h.table_id")
# A stretch ends at a signed leaf. An open table keeps its last showdown, which every new watcher
# is sent, so that play never reads the archive.
_DUE = f"""
    SELECT h.table_id, coalesce(reach.seq, 0), (
        SELECT data FROM events WHERE table_id = h.table_id AND seq > archived ORDER BY seq LIMIT 1
    ), EXISTS (
        SELECT FROM trees t, LATERAL (
            SELECT FROM leaves l WHERE l.tree = t.tree AND l.table_id = h.table_id
                AND l.seq > {shelved("places", places_sql("t.tree", "h.table_id"))}
                AND l.seq <= archived AND l.index < t.checkpoint_size LIMIT 1
        ) loose
    )
    FROM unnest($1::text[], $2::bigint[]) asked (table_id, passed)
    JOIN heads h USING (table_id) LEFT JOIN relayed r USING (table_id),
    LATERAL (SELECT {_ARCHIVED} AS archived OFFSET 0) a LEFT JOIN LATERAL (
        SELECT seq FROM leaves l
        WHERE l.tree = $3 AND l.table_id = h.table_id AND l.index < $4 AND l.seq > archived
            AND l.seq <= least(
                passed,
                CASE WHEN $5 THEN coalesce(r.seq, 0) END,
                CASE WHEN h.open THEN coalesce((
                    SELECT seq - 1 FROM events WHERE table_id = h.table_id AND showdown_of > 0
                    ORDER BY showdown_of DESC LIMIT 1
                ), 0) END
            )
        ORDER BY seq DESC LIMIT 1
    ) reach ON true
    ORDER BY h.table_id
"""


class Due(NamedTuple):
    table_id: str
    reach: int
    """The last event that may go if it is old enough. With 0, only leaves are due."""


async def due_tables(
    database: Database,
    table_ids: Sequence[str],
    consumers: Sequence[Mapping[str, int]],
    tree: Tree,
    before_ms: int,
    *,
    relayed: bool,
) -> list[Due]:
    """`consumers` has each one's cursors. With `relayed`, Kafka must have the events too."""
    passed = [min(cursors.get(id, 0) for cursors in consumers) for id in table_ids]
    due = []
    rows = await database.fetch(_DUE, table_ids, passed, tree.id, tree.note_size, relayed)
    for table_id, reach, oldest, has_loose_leaves in rows:
        if reach and date_of(oldest) < before_ms:
            due.append(Due(table_id, reach))
        elif has_loose_leaves:
            due.append(Due(table_id, 0))
    return due


def date_of(encoded: bytes | None) -> int:
    """Takes a damaged or missing event for an old one, so that the reading of it reports that."""
    try:
        return Event.FromString(encoded or b"").at_ms
    except DecodeError:
        return 0
