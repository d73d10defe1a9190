"""Reads a stretch of leaves, each with its table's events since that table's previous leaf."""

from paigow_api.v1.follow_pb2 import SourcedLeaf
from paigow_runtime.database import Database

MAX_EVENTS_PER_LEAF = 64
MAX_BYTES = 2 << 20

_SOURCES = f"""
    SELECT l.data, l.table_id, l.seq, after, ARRAY(
        SELECT data FROM events e
        WHERE e.table_id = l.table_id AND e.seq > after AND e.seq <= l.seq ORDER BY e.seq
    )
    FROM leaves l, LATERAL (
        SELECT greatest(max(seq), l.seq - {MAX_EVENTS_PER_LEAF}, 0) AS after FROM leaves p
        WHERE p.tree = $1 AND p.table_id = l.table_id AND p.seq < l.seq
    ) previous
    WHERE l.tree = $1 AND l.index >= $2 AND l.index < $3 ORDER BY l.index
"""


async def sourced_leaves(database: Database, tree_id: int, wanted: range) -> list[SourcedLeaf]:
    """May stop early, to keep an answer small. A minted entry's leaf has its id as `seq`."""
    found, room = [], MAX_BYTES
    rows = await database.fetch(_SOURCES, tree_id, wanted.start, wanted.stop)
    for leaf, table_id, seq, after, events in rows:
        found.append(
            SourcedLeaf(leaf=leaf, table_id=table_id, seq=seq, after_seq=after, events=events)
        )
        if (room := room - sum(map(len, events))) < 0:
            break
    return found
