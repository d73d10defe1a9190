"""Runs the archiver in the test's own process. The command would lower its thread's priority."""

from paigow_runtime.database import connected
from paigow_tools.archive.archiver import archive_older
from tests.support.playing import query
from tests.support.waiting import eventually

_BEHIND = """
    SELECT FROM paigow_table.heads h
    LEFT JOIN paigow_settlement.cursors s USING (table_id)
    LEFT JOIN paigow_lobby.cursors l USING (table_id)
    LEFT JOIN paigow_table.relayed r USING (table_id)
    WHERE coalesce(s.seq, 0) < h.seq OR coalesce(l.seq, 0) < h.seq
        OR $1 AND coalesce(r.seq, 0) < h.seq
    UNION ALL
    SELECT FROM paigow_table.events e JOIN paigow_table.heads h USING (table_id)
    WHERE (showdown_of > 0 OR e.seq = h.seq AND NOT h.open) AND NOT EXISTS (
        SELECT FROM paigow_table.leaves l JOIN paigow_table.trees t USING (tree)
        WHERE (l.table_id, l.seq) = (e.table_id, e.seq) AND index < checkpoint_size
            AND epoch = (SELECT id FROM paigow_table.epoch)
    )
    UNION ALL
    SELECT WHERE NOT EXISTS (
        SELECT FROM paigow_table.trees
        WHERE epoch = (SELECT id FROM paigow_table.epoch) AND NOT filling AND checkpoint_size = size
    )
"""


async def every_reader_has_passed(stack):
    async def passed():
        return not await query(stack.admin_database_url, _BEHIND, stack.bus == "kafka")

    await eventually(passed, timeout=90, poll_seconds=0.2)


async def archive_now(stack, url=None, seconds=0):
    """One pass. Without `url` it takes the services'. The store's variables must be set here."""
    async with connected(stack.admin_database_url) as connection:
        return await archive_older(connection, url, seconds)


async def archive_all(stack, url=None):
    """Moves all that can ever go: closed tables, and open ones up to their last round."""
    await every_reader_has_passed(stack)
    moved = await archive_now(stack, url)
    assert not (moved.faults or moved.overtaken), moved
    return moved
