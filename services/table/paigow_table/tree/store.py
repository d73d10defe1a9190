"""The trees in Postgres. Each write is one statement, so a frozen replica holds no lock."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from paigow_api.tree import leaves
from paigow_api.tree.merkle import leaf_hash
from paigow_api.tree.notes import Checkpoint, Note
from paigow_api.tree.tiles import ENTRIES, HEIGHT, WIDTH, Tile, TileReader, bundle
from paigow_runtime.archive.reader import NO_ARCHIVE, Archive
from paigow_runtime.archive.shelves import read_shelf, read_shelves
from paigow_runtime.database import ONCE_REPLICATED, Database, columns
from paigow_table.tree.archived_leaves import ArchivedLeaves, places_name

_TREE = """
    SELECT tree, epoch, size, root, minted, looked_at, swept_to, filling, checkpoint,
        checkpoint_size, lost, now(), EXISTS (SELECT FROM stopped_tables),
        ARRAY(SELECT key FROM witnesses w WHERE w.tree = t.tree AND contradicts), {}
    FROM trees t WHERE epoch = $1
"""
_PREVIOUS = "SELECT checkpoint FROM trees WHERE checkpoint <> '' ORDER BY tree DESC LIMIT 1"
_BEGIN = """
    WITH begun AS (
        INSERT INTO trees (tree, epoch, size, root)
        SELECT (SELECT coalesce(max(tree), 0) + 1 FROM trees), id, 1, $2 FROM epoch WHERE id = $1
        ON CONFLICT DO NOTHING RETURNING tree
    )
    INSERT INTO leaves (tree, index, table_id, seq, round, data)
    SELECT tree, 0, '', 0, 0, $3 FROM begun
"""
_EXTEND = """
    WITH swapped AS (
        UPDATE trees
        SET size = $4, root = $5, minted = $6, looked_at = $7, swept_to = $8, filling = $9
        WHERE tree = $1 AND size = $2 AND root = $3 AND epoch = (SELECT id FROM epoch)
        RETURNING tree
    ), added AS (
        INSERT INTO leaves (tree, table_id, seq, round, data, index)
        SELECT tree, table_id, seq, round, data, $2 + place - 1
        FROM swapped, unnest($10::text[], $11::bigint[], $12::bigint[], $13::bytea[])
            WITH ORDINALITY l (table_id, seq, round, data, place)
    ), hashed AS (
        INSERT INTO tile_hashes (tree, level, index, hash)
        SELECT * FROM swapped, unnest($14::int[], $15::bigint[], $16::bytea[])
    )
    SELECT true FROM swapped
"""
_PUBLISH = """
    UPDATE trees SET checkpoint = $2, checkpoint_size = $3
    WHERE tree = $1 AND checkpoint_size <= $3 AND size >= $3
"""
_LEAVES = "SELECT index, data FROM leaves WHERE tree = $1 AND index >= $2 AND index < $3"
_HASHES = """
    SELECT hash FROM tile_hashes WHERE tree = $1 AND index >= $2 AND index < $3 AND level = $4
    ORDER BY index
"""
_FIND = """
    SELECT table_id, seq, index, data FROM unnest($2::text[], $3::bigint[]) w (table_id, seq),
        LATERAL (
            SELECT index, data FROM leaves l
            WHERE (l.tree, l.table_id, l.seq) = ($1, w.table_id, w.seq) LIMIT 1
        ) found
    WHERE index < $4
"""
_BETWEEN = """
    SELECT seq, index, data FROM leaves
    WHERE tree = $1 AND table_id = $2 AND seq BETWEEN $3 AND $4 ORDER BY seq
"""


class Tree(NamedTuple):
    """A row of `trees`, with what else bears on whether it may be signed."""

    id: int
    epoch: str
    size: int
    root: bytes
    minted: int
    looked_at: datetime
    swept_to: str
    filling: bool
    note: str
    note_size: int
    lost: str
    read_at: datetime
    tables_are_stopped: bool
    contradicted_by: list[str]

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(leaves.origin_of(self.epoch), self.size, self.root)


class Leaf(NamedTuple):
    table_id: str
    seq: int
    round: int
    data: bytes


class TreeStore:
    def __init__(self, database: Database, archive: Archive = NO_ARCHIVE) -> None:
        self.archive = archive
        self.archived = ArchivedLeaves(database, archive)
        self._database = database

    async def read(self, epoch: str, *, to_sign: bool = False) -> Tree | None:
        """With `to_sign`, it waits until no failover could take the tree back."""
        row = await self._database.fetchrow(_TREE.format(ONCE_REPLICATED if to_sign else 0), epoch)
        return Tree(*row[:-1]) if row else None

    async def begin(self, epoch: str) -> None:
        """Does nothing if the epoch has a tree, or is no longer the log's."""
        text = await self._database.fetchval(_PREVIOUS)
        previous = Note.parse(text).checkpoint if text else None
        first = leaves.first_leaf(leaves.origin_of(epoch), previous)
        await self._database.execute(_BEGIN, epoch, leaf_hash(first), first)

    async def extend(self, tree: Tree, new: Sequence[Leaf]) -> Tree | None:
        """Adds leaves and stores the tree's cursors. Returns None if another writer came first."""
        grown, hashes = tree, []
        if new:
            frontier = await self.reader(tree.id, tree.size).frontier(tree.size)
            if frontier.root() != tree.root:
                raise ValueError("the stored leaves do not lead to the tree's root")
            for leaf in new:
                completed = frontier.add(leaf_hash(leaf.data))
                for level, hash in enumerate(completed[HEIGHT::HEIGHT], 1):
                    hashes.append((level, (frontier.size >> level * HEIGHT) - 1, hash))
            grown = tree._replace(size=frontier.size, root=frontier.root())
        won = await self._database.fetchval(
            _EXTEND,
            *(tree.id, tree.size, tree.root, grown.size, grown.root),
            *(tree.minted, tree.looked_at, tree.swept_to, tree.filling),
            *columns(list(new), 4),
            *columns(hashes, 3),
        )
        return grown if won else None

    async def publish(self, tree: Tree, note: Note) -> None:
        await self._database.execute(_PUBLISH, tree.id, str(note), note.checkpoint.size)

    async def note_loss(self, tree: Tree, signed: Checkpoint) -> None:
        query = "UPDATE trees SET lost = $2 WHERE tree = $1"
        await self._database.execute(query, tree.id, signed.body)

    def reader(self, tree_id: int, size: int) -> TileReader:
        return TileReader(size, partial(self.tile, tree_id))

    async def tile(self, tree_id: int, tile: Tile) -> bytes:
        stretch = tree_id, tile.number * WIDTH, tile.number * WIDTH + tile.width
        if tile.level > 0:
            rows = await self._database.fetch(_HASHES, *stretch, tile.level)
            return b"".join(row[0] for row in rows)
        known = {row[0]: row[1] for row in await self._database.fetch(_LEAVES, *stretch)}
        if len(known) < tile.width:
            archived = await self.archived.at(tree_id, range(*stretch[1:]))
            known |= {each.index: each.leaf for each in archived}
        found = [known[index] for index in sorted(known)]
        return bundle(found) if tile.level == ENTRIES else b"".join(map(leaf_hash, found))

    async def between(
        self, tree_id: int, size: int, table_id: str, first_seq: int, last_seq: int
    ) -> list[tuple[int, int, bytes]]:
        """Returns the seq, index and leaf of all that the first `size` leaves hold of a stretch."""
        rows = await self._database.fetch(_BETWEEN, tree_id, table_id, first_seq, last_seq)
        shelf = await read_shelf(self._database, "places", places_name(tree_id, table_id))
        found = await self.archived.of_events(shelf, table_id, first_seq, last_seq)
        both = sorted({*found, *((seq, index, data) for seq, index, data in rows)})
        return [(seq, index, data) for seq, index, data in both if index < size]

    async def find(
        self, tree_id: int, size: int, wanted: list[tuple[str, int]]
    ) -> dict[tuple[str, int], tuple[int, bytes]]:
        """Returns the index and the leaf of each table's seq that the first `size` leaves hold."""
        rows = await self._database.fetch(_FIND, tree_id, *columns(wanted, 2), size)
        found = {(table_id, seq): (index, data) for table_id, seq, index, data in rows}
        if rest := {each: places_name(tree_id, each[0]) for each in wanted if each not in found}:
            shelves = await read_shelves(self._database, "places", set(rest.values()))
            for (id, seq), name in rest.items():
                for _, index, data in await self.archived.of_events(shelves[name], id, seq, seq):
                    if index < size:
                        found[id, seq] = index, data
        return found
