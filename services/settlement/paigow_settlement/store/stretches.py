"""Reads the entries that stretches of many tables' logs caused, in one statement."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from paigow_api.v1.audit_pb2 import ReadLedgerResponse
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.shelves import read_shelves
from paigow_runtime.database import Database, columns
from paigow_settlement.store.archived import with_archived_entries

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
    ORDER BY place, seq, entry_id, player_id, p.account::text
"""


async def entries_of(
    database: Database, archive: Archive, stretches: list[tuple[str, int, int]]
) -> list[ReadLedgerResponse]:
    """Takes each stretch's table id, first event and last event."""
    found = [ReadLedgerResponse() for _ in stretches]
    rows = await database.fetch(_ENTRIES, *columns(stretches, 3))
    for place, own_rows in groupby(rows, lambda row: row[0]):
        found[place - 1] = _entries_from(stretches[place - 1][0], (row[1:] for row in own_rows))
    shelves = await read_shelves(database, "entries", {table_id for table_id, _, _ in stretches})
    for place, (table_id, first, last) in enumerate(stretches):
        if first <= (shelf := shelves[table_id]).through:
            entries = await with_archived_entries(archive, shelf, first, last, found[place].entries)
            found[place] = ReadLedgerResponse(entries=entries)
    return found


def _entries_from(table_id: str, rows: Iterable[Any]) -> ReadLedgerResponse:
    """Takes a row for each posting, in order."""
    found = ReadLedgerResponse()
    for (seq, entry_id, kind, round), postings in groupby(rows, lambda row: row[:4]):
        entry = found.entries.add(
            table_id=table_id, seq=seq, entry_id=entry_id, kind=kind, round=round
        )
        for *_, player_id, account, chips in postings:
            if account is not None:
                entry.postings.add(player_id=player_id, account=account, chips=chips)
    return found
