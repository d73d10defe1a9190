"""Snapshots in Postgres: at most one for each table."""

from typing import NamedTuple

from paigow_runtime.database import Database
from paigow_table.engine.storage import StoredSnapshot

# This reads a row of `snapshots`, named s. A closed table's last event may be in the archive.
EVENT_HASH = """coalesce(
    (SELECT sha256(e.data) FROM events e WHERE e.table_id = s.table_id AND e.seq = s.seq),
    (SELECT last_hash FROM shelves WHERE kind = 'events' AND name = s.table_id AND through = s.seq)
)"""
_READ = f"SELECT data, {EVENT_HASH} FROM snapshots s WHERE table_id = $1 AND format = ANY($2)"
_SAVE = """
    INSERT INTO snapshots (table_id, seq, format, data) VALUES ($1, $2, $3, $4)
    ON CONFLICT (table_id) DO UPDATE SET seq = $2, format = $3, data = $4
"""
_NEXT_DUE = """
    SELECT table_id, least(s.seq, h.seq) AS seq, s.data FROM heads h
    LEFT JOIN (SELECT * FROM snapshots WHERE format = $3) s USING (table_id)
    WHERE table_id > $1 AND (s.seq IS NOT NULL OR h.seq >= $2) ORDER BY table_id LIMIT 1
"""


class DueSnapshot(NamedTuple):
    table_id: str
    seq: int
    stored: bytes | None


class PostgresSnapshots:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, table_id: str, *formats: str) -> StoredSnapshot | None:
        row = await self._database.fetchrow(_READ, table_id, formats)
        return StoredSnapshot(*row) if row and row[1] else None

    async def save(self, table_id: str, seq: int, format: str, data: bytes) -> None:
        await self._database.execute(_SAVE, table_id, seq, format, data)

    async def next_due(self, after: str, every: int, format: str) -> DueSnapshot | None:
        """Finds the next table by id that has a snapshot, or is long enough to have one."""
        row = await self._database.fetchrow(_NEXT_DUE, after, every, format)
        return DueSnapshot(*row) if row else None

    async def delete_all(self) -> int:
        return len(await self._database.fetch("DELETE FROM snapshots RETURNING true"))
