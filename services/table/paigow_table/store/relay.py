"""The relay's cursors in Postgres."""

from collections.abc import Collection, Mapping, Sequence

from paigow_runtime.database import ONCE_REPLICATED, Database
from paigow_table.engine.storage import Unsent
from paigow_table.store.holding import DUE_SEQ

_BEHIND = """
    SELECT table_id FROM heads h LEFT JOIN relayed r USING (table_id)
    WHERE shard = ANY($1) AND h.seq > coalesce(r.seq, 0)
"""
_UNSENT = f"""
    SELECT table_id, coalesce(r.seq, 0) AS sent,
        CASE WHEN {DUE_SEQ} > coalesce(r.seq, 0) THEN ARRAY(
            SELECT data FROM events e WHERE e.table_id = h.table_id AND e.seq > coalesce(r.seq, 0)
            ORDER BY e.seq LIMIT $2
        ) END AS events, {ONCE_REPLICATED}
    FROM heads h LEFT JOIN relayed r USING (table_id)
    WHERE table_id = ANY($1) AND h.seq > coalesce(r.seq, 0)
"""
_MARK_SENT = """
    INSERT INTO relayed AS r (table_id, seq)
    SELECT * FROM unnest($1::text[], $2::bigint[]) ORDER BY 1
    ON CONFLICT (table_id) DO UPDATE SET seq = greatest(r.seq, excluded.seq)
"""


class PostgresRelay:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def tables_behind(self, shards: Collection[int]) -> list[str]:
        return [row[0] for row in await self._database.fetch(_BEHIND, list(shards))]

    async def unsent(self, tables: Sequence[str], limit: int) -> list[Unsent]:
        """A table whose unsent events are all held is listed with none."""
        rows = await self._database.fetch(_UNSENT, tables, limit)
        return [Unsent(table, sent + 1, events or []) for table, sent, events, _ in rows]

    async def mark_sent(self, last_seqs: Mapping[str, int]) -> None:
        await self._database.execute(_MARK_SENT, list(last_seqs), list(last_seqs.values()))
