"""Reads the part of a table's log that has moved to the archive."""

import logging
from collections.abc import AsyncIterator

from paigow_api.v1.archive_pb2 import BlockRef
from paigow_api.v1.events_pb2 import Event
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.shelves import read_shelf
from paigow_runtime.database import Database
from paigow_table.engine.chain import Logged

log = logging.getLogger(__name__)


class ArchivedEvents:
    """A shelf only grows, so it has all that an earlier query found to have left Postgres."""

    def __init__(self, database: Database, archive: Archive) -> None:
        self._database = database
        self._archive = archive

    async def between(self, table_id: str, first_seq: int, last_seq: int) -> list[bytes]:
        if first_seq > last_seq:
            return []
        shelf = await read_shelf(self._database, "events", table_id)
        found: list[bytes] = []
        for block in await self._archive.between(shelf.refs, first_seq, last_seq):
            start = Event.FromString(block.events[0]).seq
            found += block.events[max(0, first_seq - start) : last_seq - start + 1]
        return found

    async def showdowns(self, table_id: str, first: int, last: int) -> AsyncIterator[Logged]:
        """Yields those of the rounds from `first`, which is 1 or more, to `last`, newest first."""

        def has_any(ref: BlockRef) -> bool:
            return 0 < ref.first_round <= last and first <= ref.last_round

        shelf = await read_shelf(self._database, "events", table_id)
        async for block in self._archive.highest_first(shelf.refs, has_any):
            for logged in map(Logged.decode, reversed(block.events)):
                if first <= logged.event.showdown.round <= last:
                    yield logged


async def warn_if_archived(database: Database) -> None:
    """Play needs no archive, so a replica that was given none starts all the same."""
    if await database.fetchval("SELECT true FROM segments LIMIT 1"):
        log.error("old rounds are in an archive, and cannot be read: set PAIGOW_ARCHIVE_URL")
