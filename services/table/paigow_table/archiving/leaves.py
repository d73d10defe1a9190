"""Copies the trees' leaves to the archive, and removes those of archived events from Postgres.

A leaf is looked for by its index and by its event, so its row goes only once both shelves have it.
"""

from collections.abc import Mapping, Sequence
from itertools import product

from paigow_api.tree.tiles import WIDTH
from paigow_api.v1.archive_pb2 import ArchiveBlock, ArchivedLeaf
from paigow_runtime.archive.segment import Segment, in_blocks
from paigow_runtime.archive.shelves import Shelf, save_shelves, shelved
from paigow_runtime.database import Database, columns
from paigow_table.tree.archived_leaves import places_name, places_sql
from paigow_table.tree.store import Tree

LEAVES_PER_READ = 10_000
PLACES_PER_READ = 4000

_BY_INDEX = """
    SELECT index, table_id, seq, round, data AS leaf FROM leaves
    WHERE tree = $1 AND index >= $2 AND index < $3 ORDER BY index
"""
_BY_EVENT = f"""
    SELECT place, seq, round, index
    FROM unnest($1::int[], $2::text[], $3::bigint[], $4::bigint[], $5::bigint[]) WITH ORDINALITY
        asked (tree, table_id, after, through, size, place), LATERAL (
        SELECT seq, round, index FROM leaves l
        WHERE l.tree = asked.tree AND l.table_id = asked.table_id
            AND seq > after AND seq <= through AND index < size
        ORDER BY seq LIMIT {PLACES_PER_READ}
    ) found ORDER BY place, seq
"""
# The last tile stays, so that signing never waits for the store.
_KEPT_FROM = f"{shelved('leaves', 's.tree::text')} / {WIDTH} * {WIDTH}"
_REMOVE = f"""
    DELETE FROM leaves l USING (
        SELECT *, {_KEPT_FROM} AS kept_from
        FROM unnest($1::int[], $2::text[], $3::bigint[], $4::bigint[])
            s (tree, table_id, after, through) OFFSET 0
    ) s
    WHERE l.tree = s.tree AND l.table_id = s.table_id AND l.seq > after AND l.seq <= through
        AND l.index + 0 < kept_from
"""
_REMOVE_TILE = f"""
    DELETE FROM leaves l WHERE tree = $1 AND index >= $2 AND index < $2 + {WIDTH}
        AND table_id <> '' AND seq <= {shelved("places", places_sql("l.tree", "l.table_id"))}
"""


class LeavesLost(Exception):
    """Postgres lacks leaves that a checkpoint covers."""


class LeafMover:
    """Serves one segment."""

    def __init__(self, database: Database, segment: Segment) -> None:
        self._database = database
        self._segment = segment
        self._placed: list[tuple[int, str, int, int]] = []
        self._no_longer_last: list[tuple[int, int]] = []

    async def copy_more(self, tree: Tree) -> bool:
        """Copies the next leaves under the tree's checkpoint. Returns False if there are none."""
        name = str(tree.id)
        shelf = (await self._segment.shelves(self._database, "leaves", [name]))[name]
        start, stop = shelf.through, min(shelf.through + LEAVES_PER_READ, tree.note_size)
        if start >= stop:
            return False
        rows = await self._database.fetch(_BY_INDEX, tree.id, start, stop)
        if len(rows) != stop - start:
            raise LeavesLost(f"tree {tree.checkpoint.origin} lacks leaves from {start:,} on")
        for block in in_blocks([ArchivedLeaf(**row) for row in rows]):
            self._segment.add(shelf, ArchiveBlock(leaves=block), block[0].index, block[-1].index)
        self._segment.advance(shelf, stop)
        if start // WIDTH < stop // WIDTH:
            self._no_longer_last.append((tree.id, start // WIDTH * WIDTH))
        return True

    async def shelve_places(self, trees: Sequence[Tree], table_ids: Sequence[str]) -> set[str]:
        """Notes where these tables' archived events have leaves. Returns those with more to do."""
        logs = await self._segment.shelves(self._database, "events", table_ids)
        pairs = {places_name(tree.id, id): (tree, id) for tree, id in product(trees, table_ids)}
        shelves = await self._segment.shelves(self._database, "places", pairs)
        asked = [
            (tree.id, id, shelves[name].through, logs[id].through, tree.note_size)
            for name, (tree, id) in pairs.items()
        ]
        found: dict[int, list[ArchivedLeaf]] = {}
        for place, seq, round, index in await self._database.fetch(_BY_EVENT, *columns(asked, 5)):
            found.setdefault(place - 1, []).append(ArchivedLeaf(seq=seq, round=round, index=index))
        for place, leaves in found.items():
            self._shelve(*asked[place][:2], leaves, shelves, logs)
        return {asked[place][1] for place in found if len(found[place]) == PLACES_PER_READ}

    def _shelve(
        self,
        tree_id: int,
        table_id: str,
        leaves: list[ArchivedLeaf],
        shelves: Mapping[str, Shelf],
        logs: Mapping[str, Shelf],
    ) -> None:
        shelf = shelves[places_name(tree_id, table_id)]
        for block in in_blocks(leaves):
            self._segment.add(shelf, ArchiveBlock(leaves=block), block[0].seq, block[-1].seq)
        self._placed.append((tree_id, table_id, shelf.through, leaves[-1].seq))
        shelf.round, shelf.first_hash = leaves[-1].round, logs[table_id].first_hash
        self._segment.advance(shelf, leaves[-1].seq)

    async def remove(self) -> None:
        """Call it in the segment's transaction."""
        await save_shelves(self._database, self._segment.changed("leaves", "places"))
        await self._database.execute(_REMOVE, *columns(self._placed, 4))
        for tree_id, first_index in self._no_longer_last:
            await self._database.execute(_REMOVE_TILE, tree_id, first_index)
