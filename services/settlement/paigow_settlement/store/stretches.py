"""Reads the entries that stretches of many tables' logs caused, in one statement."""

from itertools import groupby

from paigow_api.v1.audit_pb2 import ReadLedgerResponse
from paigow_runtime.database import Database, columns
from paigow_settlement.store.audit import entries_from

# The inner order keeps the planner to one scan of the index for each stretch.
_ENTRIES = """
    SELECT place, seq, entry_id, kind, round, player_id, account::text, amount
    FROM unnest($1::text[], $2::bigint[], $3::bigint[])
        WITH ORDINALITY w (table_id, first, last, place),
    LATERAL (
        SELECT seq, entry_id, kind, round FROM entries e
        WHERE e.table_id = w.table_id AND seq BETWEEN first AND last ORDER BY seq
    ) e LEFT JOIN LATERAL (
        SELECT player_id, account, amount FROM postings p WHERE p.entry_id = e.entry_id
        ORDER BY player_id, account
    ) p ON true
    ORDER BY place, seq, entry_id, player_id, p.account
"""


async def entries_of(
    database: Database, stretches: list[tuple[str, int, int]]
) -> list[ReadLedgerResponse]:
    """Takes each stretch's table id, first event and last event."""
    found = [ReadLedgerResponse() for _ in stretches]
    rows = await database.fetch(_ENTRIES, *columns(stretches, 3))
    for place, own_rows in groupby(rows, lambda row: row[0]):
        found[place - 1] = entries_from(stretches[place - 1][0], (row[1:] for row in own_rows))
    return found
