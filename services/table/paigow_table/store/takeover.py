"""A store whose reads share queries, for when a replica takes over many tables at once.

Each table is then loaded, and each watcher asks what it missed. A query for each would fill the
pool for so long that the replica could not renew its own lease, and would drop them all again.
"""

from collections.abc import Sequence

from paigow_runtime.archive.reader import NO_ARCHIVE, Archive
from paigow_runtime.archive.shelves import shelved
from paigow_runtime.database import ONCE_REPLICATED, Database, columns
from paigow_table.engine.storage import SeenEvent, Store, StoredSnapshot
from paigow_table.store import postgres_store
from paigow_table.store.gathering import Gathering
from paigow_table.store.log import PostgresLog
from paigow_table.store.snapshots import EVENT_HASH, PostgresSnapshots

TABLES_PER_QUERY = 32

_EVENTS = f"""
    SELECT ARRAY(
        SELECT data FROM events e WHERE e.table_id = asked.table_id AND seq > after_seq
        ORDER BY seq LIMIT most
    ), {shelved("events", "asked.table_id")}, {ONCE_REPLICATED}
    FROM unnest($1::text[], $2::bigint[], $3::int[]) WITH ORDINALITY
        asked (table_id, after_seq, most, place)
    ORDER BY place
"""
_SNAPSHOTS = (
    f"SELECT table_id, format, data, {EVENT_HASH} FROM snapshots s WHERE table_id = ANY($1)"
)


class _GatheredLog(PostgresLog):
    def __init__(self, database: Database, archive: Archive) -> None:
        super().__init__(database, archive)
        self._reads = Gathering(self._read_all, TABLES_PER_QUERY)
        self._checks = Gathering(self._check_all, TABLES_PER_QUERY)

    async def _read_kept(self, table_id: str, after: int, limit: int) -> tuple[list[bytes], int]:
        return await self._reads.ask((table_id, after, limit))

    async def _read_all(self, reads: list[tuple[str, int, int]]) -> list[tuple[list[bytes], int]]:
        rows = await self._database.fetch(_EVENTS, *columns(reads, 3))
        return [(row[0], row[1]) for row in rows]

    async def stop_if_lost(self, epoch: str, seen: Sequence[SeenEvent]) -> set[str]:
        if len(seen) != 1:
            return await super().stop_if_lost(epoch, seen)
        return await self._checks.ask((epoch, seen[0]))

    async def _check_all(self, checks: list[tuple[str, SeenEvent]]) -> list[set[str]]:
        stopped = set()
        for epoch in {epoch for epoch, _ in checks}:
            stopped |= await super().stop_if_lost(epoch, [seen for e, seen in checks if e == epoch])
        return [stopped & {seen.table_id} for _, seen in checks]


class _GatheredSnapshots(PostgresSnapshots):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._reads = Gathering(self._read_all, TABLES_PER_QUERY)

    async def read(self, table_id: str, *formats: str) -> StoredSnapshot | None:
        format, snapshot = await self._reads.ask(table_id)
        return snapshot if format in formats else None

    async def _read_all(self, table_ids: list[str]) -> list[tuple[str, StoredSnapshot | None]]:
        found = {
            table_id: (format, StoredSnapshot(data, event_hash))
            for table_id, format, data, event_hash in await self._database.fetch(
                _SNAPSHOTS, table_ids
            )
            if event_hash
        }
        return [found.get(table_id, ("", None)) for table_id in table_ids]


def gathering_store(database: Database, archive: Archive = NO_ARCHIVE) -> Store:
    return postgres_store(database)._replace(
        log=_GatheredLog(database, archive), snapshots=_GatheredSnapshots(database)
    )
