"""Puts stretches of the log on their shelves, and then removes them from Postgres."""

from collections.abc import Sequence

from paigow_api.log import event_hash
from paigow_api.v1.archive_pb2 import ArchiveBlock
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.segment import Segment, in_blocks
from paigow_runtime.archive.shelves import save_shelves
from paigow_runtime.database import Database, columns
from paigow_table.archiving.due import Due
from paigow_table.archiving.snapshots import keep_loadable
from paigow_table.archiving.stretches import Stretch, next_stretches
from paigow_table.tree.store import Tree

# The lower bound keeps the scan off the rows of earlier passes, which vacuum has yet to clear.
_REMOVE = """
    WITH removed AS (
        DELETE FROM events e
        USING unnest($1::text[], $2::bigint[], $3::bigint[]) s (table_id, after, through)
        WHERE e.table_id = s.table_id AND e.seq > after AND e.seq <= through RETURNING true
    ) SELECT count(*) FROM removed
"""
# Should Kafka be turned on later, the relay starts after what is archived.
_PASS_OVER = """
    INSERT INTO relayed AS r (table_id, seq)
    SELECT table_id, s.seq FROM unnest($1::text[], $2::bigint[]) s (table_id, seq)
    LEFT JOIN relayed known USING (table_id) WHERE coalesce(known.seq, 0) < s.seq ORDER BY 1
    ON CONFLICT (table_id) DO UPDATE SET seq = greatest(r.seq, excluded.seq)
"""


class EventMover:
    """Serves one segment."""

    def __init__(self, database: Database, archive: Archive, segment: Segment) -> None:
        self.events = self.rounds = 0
        self._database = database
        self._archive = archive
        self._segment = segment
        self._taken: list[tuple[str, int, int]] = []

    async def shelve(self, due: Sequence[Due], tree: Tree, before_ms: int) -> list[Stretch]:
        """Returns each table's stretch, which is empty if nothing of it may go."""
        ids = [each.table_id for each in due]
        shelves = await self._segment.shelves(self._database, "events", ids)
        stretches = await next_stretches(
            self._database, self._archive, due, shelves, tree, before_ms
        )
        await keep_loadable(self._database, self._archive, [s for s in stretches if s.events])
        for stretch in stretches:
            if not (events := stretch.events):
                continue
            shelf, first = shelves[stretch.table_id], stretch.after + 1
            for block, ends in zip(in_blocks(events), in_blocks(stretch.rounds), strict=True):
                rounds, last = list(filter(None, ends)), first + len(block) - 1
                self._segment.add(shelf, ArchiveBlock(events=block), first, last, rounds)
                shelf.round, first = max(rounds, default=shelf.round), last + 1
                self.rounds += len(rounds)
            shelf.first_hash = shelf.first_hash or event_hash(events[0])
            shelf.last_hash = stretch.last_hash
            self._segment.advance(shelf, stretch.through)
            self._taken.append((stretch.table_id, stretch.after, stretch.through))
            self.events += len(events)
        return stretches

    async def remove(self) -> bool:
        """Call it in the segment's transaction. Says whether the rows were all still there."""
        shelves = self._segment.changed("events")
        await save_shelves(self._database, shelves)
        removed = await self._database.fetchval(_REMOVE, *columns(self._taken, 3))
        ends = [(shelf.name, shelf.through) for shelf in shelves]
        await self._database.execute(_PASS_OVER, *columns(ends, 2))
        return bool(removed == self.events)
