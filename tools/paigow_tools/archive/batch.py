"""One segment's worth of rows, from their reading to their removal."""

from hashlib import sha256
from typing import NamedTuple

from paigow_api.v1.archive_pb2 import Seal, SegmentHeader
from paigow_runtime.archive import files
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.segment import Segment
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Connection, Database
from paigow_runtime.objects import ObjectStore
from paigow_settlement import ops as settlement
from paigow_table import ops as table_service
from paigow_tools.errors import CannotRun

# This is about 2,000 rounds, whose removal is one short transaction.
SEGMENT_BYTES = 4 << 20


class Overtaken(Exception):
    """Another archiver, or a restore, changed the catalogue first."""


class Places(NamedTuple):
    """The databases share the connection, and so any transaction on it."""

    connection: Connection
    log: Database
    ledger: Database
    store: ObjectStore
    archive: Archive


async def write_seal(store: ObjectStore, seal: Seal) -> None:
    await store.put(files.seal_path(seal.segment), files.encode_seal(seal))


class Batch:
    def __init__(self, places: Places, previous: Seal, epoch: str, header: SegmentHeader) -> None:
        number = previous.number + 1
        name = files.new_segment_name(number)
        self.seal = Seal(segment=name, number=number, previous=previous.segment, epoch=epoch)
        own = SegmentHeader(version=files.VERSION, segment=name, previous_hash=previous.hash)
        own.MergeFrom(header)
        self.segment = Segment(own)
        self.events = table_service.EventMover(places.log, places.archive, self.segment)
        self.leaves = table_service.LeafMover(places.log, self.segment)
        self.ledger = settlement.LedgerMover(places.ledger, self.segment)
        self._places = places

    @property
    def is_full(self) -> bool:
        return len(self.segment.content) >= SEGMENT_BYTES

    async def require_turn(self) -> None:
        """Rows that another archiver has just removed must not be reported as lost."""
        newest = await table_service.newest_segment(self._places.log)
        if (newest.seal.segment if newest else "") != self.seal.previous:
            raise Overtaken

    async def finish(self) -> None:
        """Each step is safe to stop at: a segment counts only from the commit that removes rows."""
        await self.ledger.shelve_lines()
        tag = await self._write()
        await self._commit(tag)
        await write_seal(self._places.store, self.seal)

    async def _write(self) -> str:
        store, path = self._places.store, files.segment_path(self.seal.segment)
        content = bytes(self.segment.content)
        await store.put(path, content)
        if not self.segment.is_in(await store.get(path)):
            raise CannotRun(f"{store.url} gave {path} back damaged, so its rounds stay in Postgres")
        self.seal.size, self.seal.hash = len(content), sha256(content).digest()
        self.seal.at_ms, self.seal.rounds = now_ms(), self.events.rounds
        return (await store.describe(path)).tag

    async def _commit(self, tag: str) -> None:
        async with self._places.connection.transaction():
            if not await table_service.add_segment(self._places.log, self.seal, tag):
                raise Overtaken
            await table_service.bar_older_releases(self._places.log)
            await self.leaves.remove()
            if not (await self.events.remove() and await self.ledger.remove()):
                raise CannotRun("rows changed while they were being archived, so none was removed")
