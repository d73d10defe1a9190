"""Reads a stretch of leaves, each with its table's events since that table's previous leaf."""

import asyncio
import time

from paigow_api.v1.follow_pb2 import SourcedLeaf
from paigow_runtime.archive.shelves import read_shelf, shelved
from paigow_runtime.database import Database
from paigow_table.store.log import PostgresLog
from paigow_table.tree.archived_leaves import places_name, places_sql
from paigow_table.tree.store import TreeStore

MAX_EVENTS_PER_LEAF = 64
MAX_BYTES = 2 << 20
# Each archived leaf may cost reads of the store, and the call must end well before its deadline.
ARCHIVED_AT_ONCE = 4
ARCHIVE_SECONDS = 2.0

_SHELVED = shelved("places", places_sql("l.tree", "l.table_id"))
_SOURCES = f"""
    SELECT l.index, l.data, l.table_id, l.seq, after, ARRAY(
        SELECT data FROM events e
        WHERE e.table_id = l.table_id AND e.seq > after AND e.seq <= l.seq ORDER BY e.seq
    ), l.seq <= {shelved("events", "l.table_id")}
    FROM leaves l, LATERAL (
        SELECT greatest(max(seq), {_SHELVED}, l.seq - {MAX_EVENTS_PER_LEAF}) AS after FROM leaves p
        WHERE p.tree = $1 AND p.table_id = l.table_id AND p.seq < l.seq
    ) previous
    WHERE l.tree = $1 AND l.index >= $2 AND l.index < $3
"""
_PREVIOUS = (
    "SELECT coalesce(max(seq), 0) FROM leaves WHERE tree = $1 AND table_id = $2 AND seq < $3"
)


async def sourced_leaves(
    database: Database, store: TreeStore, tree_id: int, wanted: range
) -> list[SourcedLeaf]:
    """May stop early, to keep an answer small. A minted entry's leaf has its id as `seq`."""
    leaves: dict[int, SourcedLeaf] = {}
    archived: set[int] = set()
    rows = await database.fetch(_SOURCES, tree_id, wanted.start, wanted.stop)
    for index, leaf, table_id, seq, after, events, is_archived in rows:
        leaves[index] = SourcedLeaf(
            leaf=leaf, table_id=table_id, seq=seq, after_seq=after, events=events
        )
        if is_archived and table_id:
            archived.add(index)
    if len(leaves) < len(wanted):
        for each in await store.archived.at(tree_id, wanted):
            if each.index not in leaves:
                leaves[each.index] = SourcedLeaf(
                    leaf=each.leaf, table_id=each.table_id, seq=each.seq
                )
                archived.add(each.index)
    found: list[SourcedLeaf] = []
    room, deadline, indexes = MAX_BYTES, time.monotonic() + ARCHIVE_SECONDS, sorted(leaves)
    for start in range(0, len(indexes), ARCHIVED_AT_ONCE):
        turn = indexes[start : start + ARCHIVED_AT_ONCE]
        if lacking := [leaves[index] for index in turn if index in archived]:
            await asyncio.gather(*(_add_events(database, store, tree_id, each) for each in lacking))
        for index in turn:
            found.append(leaves[index])
            if (room := room - sum(map(len, leaves[index].events))) < 0:
                return found
        if time.monotonic() > deadline:
            break
    return found


async def _add_events(database: Database, store: TreeStore, tree_id: int, to: SourcedLeaf) -> None:
    earliest = max(to.seq - MAX_EVENTS_PER_LEAF, 0)
    # The rows come first, since those that leave meanwhile are then on the shelf.
    kept = await database.fetchval(_PREVIOUS, tree_id, to.table_id, to.seq)
    shelf = await read_shelf(database, "places", places_name(tree_id, to.table_id))
    places = await store.archived.places(shelf, earliest, to.seq - 1)
    to.after_seq = max(earliest, kept, *(place.seq for place in places))
    log = PostgresLog(database, store.archive)
    to.events[:] = await log.read_range(to.table_id, to.after_seq + 1, to.seq)
