"""Finds the showdowns and closings that a tree lacks. Each table's come in the log's order."""

from datetime import timedelta
from typing import NamedTuple

import asyncpg

from paigow_api.tree.leaves import CLOSING, event_leaf
from paigow_runtime.database import ONCE_REPLICATED, Database, columns
from paigow_table.store.log import PostgresLog
from paigow_table.tree.store import Leaf, Tree

LEAVES_AT_ONCE = 2000
TABLES_SWEPT = 50
TABLES_SWEPT_TO_FILL = 1000
# A head is stamped when its statement starts. The sweep finds one that took longer to commit.
COMMIT_MARGIN = timedelta(seconds=8)

_BEHIND = f"""
    SELECT h.table_id, h.seq, h.open, coalesce(last.round, 0) AS taken, played
    FROM looked h LEFT JOIN LATERAL (
        SELECT seq, round FROM leaves l WHERE tree = $1 AND l.table_id = h.table_id
        ORDER BY seq DESC LIMIT 1
    ) last ON true, LATERAL (
        SELECT coalesce(max(showdown_of), 0) AS played FROM events e WHERE e.table_id = h.table_id
    ) showdowns
    WHERE h.seq > coalesce(last.seq, 0) AND (NOT h.open OR played > coalesce(last.round, 0))
    LIMIT {LEAVES_AT_ONCE}
"""
# A range with two ends is taken to be narrow, so no plan walks every table there has ever been.
_CHANGED = f"""
    WITH looked AS MATERIALIZED (
        SELECT table_id, seq, open FROM heads WHERE changed_at >= $2
            AND changed_minute BETWEEN date_trunc('minute', $2::timestamptz) AND 'infinity'
    ) {_BEHIND}
"""
_NAMED = f"""
    WITH looked AS MATERIALIZED (SELECT table_id, seq, open FROM heads WHERE table_id = ANY($2))
    {_BEHIND}
"""
# The leaves are written later, perhaps to another primary, which must have these events too.
_EVENTS = f"""
    SELECT w.table_id, e.seq, round, sha256(e.data), first_hash, {ONCE_REPLICATED}
    FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[])
        w (table_id, after, through, closing),
    LATERAL (
        SELECT sha256(data) AS first_hash FROM events
        WHERE table_id = w.table_id AND seq = 1 LIMIT 1
    ) opened, LATERAL (
        SELECT seq, showdown_of AS round, data FROM events
        WHERE table_id = w.table_id AND showdown_of > after AND showdown_of <= through
        UNION ALL
        SELECT seq, {CLOSING}, data FROM events WHERE table_id = w.table_id AND seq = closing
    ) e
    ORDER BY w.table_id, e.seq
"""


class Found(NamedTuple):
    leaves: list[Leaf]
    tree: Tree
    """With its cursors moved past them."""
    more: bool


class _Stretch(NamedTuple):
    after_round: int
    through_round: int
    closing_seq: int | None


async def new_leaves(database: Database, tree: Tree) -> Found:
    """Looks at the tables that have just changed, and then at the sweep's next ones."""
    stretches: dict[str, _Stretch] = {}
    changed = await database.fetch(_CHANGED, tree.id, tree.looked_at - COMMIT_MARGIN)
    if is_done := _take(changed, stretches):
        tree = tree._replace(looked_at=tree.read_at)
        count = TABLES_SWEPT_TO_FILL if tree.filling else TABLES_SWEPT
        ids = await PostgresLog(database).table_ids(tree.swept_to, "", count)
        if is_done := _take(await database.fetch(_NAMED, tree.id, ids), stretches):
            goes_on = len(ids) == count
            tree = tree._replace(
                swept_to=ids[-1] if goes_on else "", filling=tree.filling and goes_on
            )
    wanted = [(table_id, *stretch) for table_id, stretch in stretches.items()]
    rows = await database.fetch(_EVENTS, *columns(wanted, 4)) if wanted else []
    leaves = [
        Leaf(table_id, seq, round, event_leaf(first_hash, round, hash))
        for table_id, seq, round, hash, first_hash, _ in rows
    ]
    return Found(leaves, tree, more=tree.filling or not is_done)


def _take(behind: list[asyncpg.Record], stretches: dict[str, _Stretch]) -> bool:
    """Adds stretches while there is room, and says whether that was all.

    The shortest go first, so that one long log does not hold up the other tables' rounds.
    """
    room = LEAVES_AT_ONCE - sum(through - after + 1 for after, through, _ in stretches.values())
    for table_id, seq, is_open, taken, played in sorted(behind, key=lambda row: row[4] - row[3]):
        if table_id in stretches:
            continue
        if played - taken >= room:
            if room > 0:
                stretches[table_id] = _Stretch(taken, taken + room, None)
            return False
        stretches[table_id] = _Stretch(taken, played, None if is_open else seq)
        room -= played - taken + 1
    return len(behind) < LEAVES_AT_ONCE
