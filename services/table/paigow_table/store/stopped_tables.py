"""The tables that are stopped because Postgres has lost some of their events."""

import logging
from collections.abc import Sequence

from paigow_runtime.archive.shelves import shelved
from paigow_runtime.database import Database, columns
from paigow_table.engine.storage import SeenEvent

log = logging.getLogger(__name__)

_STOP_IF_LOST = f"""
    WITH stopped AS (
        INSERT INTO stopped_tables (table_id, seq)
        SELECT table_id, max(seq)
        FROM unnest($2::text[], $3::bigint[], $4::bytea[]) s (table_id, seq, hash)
        WHERE seq > {shelved("events", "s.table_id")} AND $1 = (SELECT id FROM epoch)
        AND hash IS DISTINCT FROM (
            SELECT sha256(data) FROM events e WHERE e.table_id = s.table_id AND e.seq = s.seq
        )
        GROUP BY table_id ORDER BY table_id
        ON CONFLICT (table_id) DO UPDATE SET seq = excluded.seq
            WHERE stopped_tables.seq < excluded.seq
        RETURNING table_id, seq, at = now() AS is_new
    )
    SELECT * FROM stopped
    UNION ALL SELECT table_id, seq, false FROM stopped_tables WHERE table_id = ANY($2)
"""
_LAST_CHANGE = """
    SELECT (extract(epoch FROM max(changed_at)) * 1000)::bigint FROM heads
    WHERE changed_minute = (SELECT max(changed_minute) FROM heads)
"""


async def stop_if_lost(database: Database, epoch: str, seen: Sequence[SeenEvent]) -> set[str]:
    rows = await database.fetch(_STOP_IF_LOST, epoch, *columns(list(seen), 3))
    for table_id, seq, is_new in rows:
        if is_new:
            log.error(
                "table stopped: Postgres has lost its commits. "
                "Stop the services, and run `paigow restore --new-epoch`",
                extra={"table": table_id, "lost_seq": seq},
            )
    return {row["table_id"] for row in rows}


async def count_stopped_tables(database: Database) -> int:
    return int(await database.fetchval("SELECT count(*) FROM stopped_tables"))


async def last_change_ms(database: Database) -> int | None:
    """Returns when the log last grew. Whatever Postgres has lost came later."""
    changed_ms: int | None = await database.fetchval(_LAST_CHANGE)
    return changed_ms
