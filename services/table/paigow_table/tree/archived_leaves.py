"""Reads the leaves that have moved to the archive: by their index, or by their table's event."""

from paigow_api.log import event_hash
from paigow_api.tree.leaves import event_leaf
from paigow_api.v1.archive_pb2 import ArchivedLeaf
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.shelves import Shelf, read_shelf
from paigow_runtime.database import Database
from paigow_table.store.archived_events import ArchivedEvents


def places_name(tree_id: int, table_id: str) -> str:
    return f"{tree_id}/{table_id}"


def places_sql(tree_id: str, table_id: str) -> str:
    """Returns the SQL for `places_name`."""
    return f"({tree_id} || '/' || {table_id})"


class ArchivedLeaves:
    def __init__(self, database: Database, archive: Archive) -> None:
        self._database = database
        self._archive = archive
        self._events = ArchivedEvents(database, archive)

    async def at(self, tree_id: int, indexes: range) -> list[ArchivedLeaf]:
        shelf = await read_shelf(self._database, "leaves", str(tree_id))
        blocks = await self._archive.between(shelf.refs, indexes.start, indexes.stop - 1)
        return [leaf for block in blocks for leaf in block.leaves if leaf.index in indexes]

    async def places(self, shelf: Shelf, first_seq: int, last_seq: int) -> list[ArchivedLeaf]:
        blocks = await self._archive.between(shelf.refs, first_seq, last_seq)
        return [p for block in blocks for p in block.leaves if first_seq <= p.seq <= last_seq]

    async def of_events(
        self, shelf: Shelf, table_id: str, first_seq: int, last_seq: int
    ) -> list[tuple[int, int, bytes]]:
        """Returns the seq, index and leaf of all that a shelf of places has of a stretch."""
        if not (places := await self.places(shelf, first_seq, last_seq)):
            return []
        first = places[0].seq
        events = await self._events.between(table_id, first, places[-1].seq)
        return [
            (
                p.seq,
                p.index,
                event_leaf(shelf.first_hash, p.round, event_hash(events[p.seq - first])),
            )
            for p in places
        ]
