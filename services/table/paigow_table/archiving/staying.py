"""Says why old rounds are still in Postgres, after a pass that moved none."""

from collections import Counter
from collections.abc import Mapping, Sequence

from paigow_runtime.database import Database
from paigow_table.archiving.due import date_of

_OLDEST_ROUND = """
    SELECT h.table_id, oldest.seq, oldest.data, coalesce(r.seq, 0), h.open AND NOT EXISTS (
        SELECT FROM events WHERE table_id = h.table_id AND showdown_of > oldest.showdown_of
    )
    FROM heads h LEFT JOIN relayed r USING (table_id), LATERAL (
        SELECT seq, data, showdown_of FROM events WHERE table_id = h.table_id AND showdown_of > 0
        ORDER BY showdown_of LIMIT 1
    ) oldest
    WHERE h.table_id = ANY($1)
"""


async def why_rounds_stay(
    database: Database,
    table_ids: Sequence[str],
    consumers: Mapping[str, Mapping[str, int]],
    before_ms: int,
    *,
    relayed: bool,
) -> Counter[str]:
    """Counts the tables that have an old round, by what keeps it. Consumers are given by name."""
    causes: Counter[str] = Counter()
    for table_id, seq, data, sent, is_latest in await database.fetch(_OLDEST_ROUND, table_ids):
        if date_of(data) >= before_ms:
            continue
        behind = [name for name, cursors in consumers.items() if cursors.get(table_id, 0) < seq]
        if is_latest:
            causes["latest"] += 1
        elif behind:
            causes[behind[0]] += 1
        elif relayed and sent < seq:
            causes["kafka"] += 1
        else:
            causes["unfinished"] += 1
    return causes
