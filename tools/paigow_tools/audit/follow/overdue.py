"""Looks for showdowns and closings that the log has, and that the tree has long been without.

An outage delays leaves too, so this is a state that may pass, and not a finding.
"""

from paigow_api.log import is_table_id
from paigow_runtime.clock import now_ms
from paigow_runtime.paging import MAX_BIGINT
from paigow_tools.audit.follow.folder import Folder
from paigow_tools.audit.follow.source import Source
from paigow_tools.audit.follow.tables import leaf_number
from paigow_tools.audit.format.export_parts import decoded_event

TABLES_AT_ONCE = 200

_VERIFIED = "coalesce((SELECT seq FROM tables t WHERE t.table_id = heads.table_id), 0)"
_SEE = """
    INSERT INTO heads (table_id, seq, latest_seq, seen_ms) VALUES (?1, ?2, ?2, ?3)
    ON CONFLICT (table_id) DO UPDATE SET latest_seq = ?2
"""
_FORGET = f"DELETE FROM heads WHERE latest_seq <= {_VERIFIED}"
# An overdue table's `seq` is that of the event which lacks a leaf.
_MOVE_ON = f"""
    UPDATE heads SET seq = latest_seq, seen_ms = ?, is_overdue = 0
    WHERE seq <= max(cleared, {_VERIFIED})
"""
_DUE = f"""
    SELECT table_id, max(cleared, {_VERIFIED}), seq FROM heads
    WHERE seen_ms <= ? AND seq > cleared AND NOT is_overdue ORDER BY seen_ms LIMIT {TABLES_AT_ONCE}
"""


async def note_heads(folder: Folder, source: Source) -> None:
    progress, next_since_ms = folder.place().progress, None
    async for page in source.heads(progress.origin, progress.heads_since_ms):
        next_since_ms = page.next_since_ms if next_since_ms is None else next_since_ms
        heads = [each for each in page.last_events if is_table_id(each.table_id)]
        with folder.step():
            rows = [(each.table_id, min(each.seq, MAX_BIGINT), now_ms()) for each in heads]
            folder.sql.executemany(_SEE, rows)
    with folder.step() as place:
        # A time in the future would hide every change until then.
        place.progress.heads_since_ms = max(0, min(next_since_ms or 0, now_ms()))


async def find_overdue(folder: Folder, source: Source, patience_ms: int) -> None:
    origin = folder.place().progress.origin
    with folder.step():
        folder.sql.execute(_FORGET)
        folder.sql.execute(_MOVE_ON, [now_ms()])
    for table_id, after, seq in folder.sql.execute(_DUE, [now_ms() - patience_ms]).fetchall():
        if lacking := await _first_to_need_a_leaf(source, origin, table_id, after, seq):
            change = "seq = ?, is_overdue = 1"
        else:
            change = "cleared = ?"
        query = f"UPDATE heads SET {change} WHERE table_id = ?"
        folder.sql.execute(query, (lacking or seq, table_id))


async def _first_to_need_a_leaf(
    source: Source, origin: str, table_id: str, after: int, through: int
) -> int | None:
    async for page in source.events(origin, table_id, after, through):
        for event in map(decoded_event, page):
            if leaf_number(event) is not None:
                return min(max(event.seq, after + 1), through)
    return None
