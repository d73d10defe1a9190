"""Finds the showdowns and closings that a tree lacks. Each table's come in the log's order."""

from datetime import timedelta
from typing import NamedTuple

import asyncpg

from paigow_api.errors import Refusal
from paigow_api.log import event_hash
from paigow_api.tree.leaves import CLOSING, event_leaf
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.shelves import read_shelves, shelved
from paigow_runtime.database import ONCE_REPLICATED, Database, columns
from paigow_table.store.archived_events import ArchivedEvents
from paigow_table.store.log import PostgresLog
from paigow_table.tree.archived_leaves import places_sql
from paigow_table.tree.store import Leaf, Tree

LEAVES_AT_ONCE = 2000
TABLES_SWEPT = 50
TABLES_SWEPT_TO_FILL = 1000
# A head is stamped when its statement starts. The sweep finds one that took longer to commit.
COMMIT_MARGIN = timedelta(seconds=8)

_BEHIND = f"""
    SELECT h.table_id, h.seq, h.open, coalesce(last.round, 0) AS taken, played
    FROM looked h LEFT JOIN LATERAL (
        (
            SELECT seq, round FROM leaves l WHERE tree = $1 AND l.table_id = h.table_id
            ORDER BY seq DESC LIMIT 1
        ) UNION ALL
        SELECT through, round FROM shelves
        WHERE kind = 'places' AND name = {places_sql("$1", "h.table_id")}
        ORDER BY seq DESC LIMIT 1
    ) last ON true, LATERAL (
        SELECT coalesce(max(showdown_of), {shelved("events", "h.table_id", "round")}) AS played
        FROM events e WHERE e.table_id = h.table_id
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
        SELECT sha256(data) AS first_hash FROM events WHERE table_id = w.table_id AND seq = 1
        UNION ALL SELECT first_hash FROM shelves WHERE kind = 'events' AND name = w.table_id
        LIMIT 1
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


async def new_leaves(database: Database, archive: Archive, tree: Tree) -> Found:
    """Looks at the tables that have just changed, and then at the sweep's next ones."""
    before = tree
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
    archived, unread = await _from_archive(database, archive, stretches)
    leaves = sorted(leaf for leaf in archived + leaves if leaf.table_id not in unread)
    if any(unread.values()):
        # The store is down, so the sweep waits at this page.
        return Found(leaves, tree._replace(swept_to=before.swept_to, filling=before.filling), False)
    return Found(leaves, tree, more=tree.filling or not is_done)


async def _from_archive(
    database: Database, archive: Archive, stretches: dict[str, _Stretch]
) -> tuple[list[Leaf], dict[str, bool]]:
    """Finds the archived events' leaves, which only a tree from after a restore can lack.

    It also returns the tables that could not be read, each with whether that may pass.
    """
    leaves: list[Leaf] = []
    unread: dict[str, bool] = {}
    events = ArchivedEvents(database, archive)
    shelves = await read_shelves(database, "events", stretches) if stretches else {}
    for id, (after, through, closing_seq) in stretches.items():
        shelf = shelves[id]
        if closing_seq == shelf.through:
            leaf = event_leaf(shelf.first_hash, CLOSING, shelf.last_hash)
            leaves.append(Leaf(id, shelf.through, CLOSING, leaf))
        if after >= shelf.round:
            continue
        if any(unread.values()):
            unread[id] = True  # The store has just been down, and is not waited for again.
            continue
        try:
            async for event, encoded in events.showdowns(id, after + 1, through):
                leaf = event_leaf(shelf.first_hash, event.showdown.round, event_hash(encoded))
                leaves.append(Leaf(id, event.seq, event.showdown.round, leaf))
        except Refusal as refusal:
            unread[id] = refusal.retryable
    return leaves, unread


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
