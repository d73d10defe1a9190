"""Moves the entries of archived events to the archive, and their lines for players' statements.

It runs in the archiver, and never in a replica.
"""

from collections import defaultdict
from collections.abc import Sequence

import asyncpg

from paigow_api.log import round_reference
from paigow_api.v1.archive_pb2 import ArchiveBlock
from paigow_api.v1.settlement_pb2 import EntryKind
from paigow_runtime.archive import shelves
from paigow_runtime.archive.segment import Segment, in_blocks
from paigow_runtime.database import Database, columns
from paigow_runtime.feed import cursors

ARCHIVE_MIGRATION = 10
ARCHIVER_RIGHTS = {
    **shelves.ARCHIVER_RIGHTS,
    **cursors.ARCHIVER_RIGHTS,
    **dict.fromkeys(["buy_ins", "entries", "postings"], "SELECT, DELETE"),
    "carried": "SELECT, INSERT, UPDATE, DELETE",
    "roll_call": "SELECT",
    "totals": "SELECT, INSERT, UPDATE",
}

_STRETCHES = "unnest($1::text[], $2::bigint[], $3::bigint[]) s (table_id, after, through)"
_ENTRIES = f"""
    SELECT s.table_id, seq, entry_id, kind, at_ms, round, players, accounts, amounts
    FROM {_STRETCHES}, LATERAL (
        SELECT * FROM entries WHERE table_id = s.table_id AND seq > after AND seq <= through
        ORDER BY seq
    ) e, LATERAL (
        SELECT array_agg(player_id) AS players, array_agg(account::text) AS accounts,
            array_agg(amount) AS amounts
        FROM postings WHERE entry_id = e.entry_id
    ) p
"""
_REMOVE = """
    WITH removed AS (DELETE FROM {} WHERE entry_id = ANY($1) RETURNING true)
    SELECT count(*) FROM removed
"""
_FORGET_BUY_INS = f"""
    DELETE FROM buy_ins b USING {_STRETCHES}
    WHERE b.table_id = s.table_id AND buy_in > after AND buy_in <= through
"""

# The entry's id, kind, time, table and round, and the player's change in each account.
_Line = tuple[int, EntryKind.ValueType, int, str, str | None, dict[str, int]]


class LedgerMover:
    """Serves one segment."""

    def __init__(self, database: Database, segment: Segment) -> None:
        self.entry_ids: list[int] = []
        self._database = database
        self._segment = segment
        self._stretches: list[tuple[str, int, int]] = []
        self._postings = 0
        self._lines: dict[str, list[_Line]] = defaultdict(list)

    async def shelve(self, stretches: Sequence[tuple[str, int, int]]) -> None:
        """Takes each stretch's table, the event before it, and its last event."""
        rows_of = defaultdict(list)
        for row in await self._database.fetch(_ENTRIES, *columns(list(stretches), 3)):
            rows_of[row[0]].append(row)
        ids = [table_id for table_id, _, _ in stretches]
        on = await self._segment.shelves(self._database, "entries", ids)
        for table_id, _, through in stretches:
            for rows in in_blocks(sorted(rows_of[table_id], key=lambda row: row[1])):
                self._segment.add(on[table_id], self._block(rows), rows[0][1], rows[-1][1])
            self._segment.advance(on[table_id], through)
        self._stretches += stretches

    def _block(self, rows: Sequence[asyncpg.Record]) -> ArchiveBlock:
        block = ArchiveBlock()
        for table_id, seq, entry_id, kind, at_ms, round, *postings in rows:
            entry = block.entries.add(
                table_id=table_id, seq=seq, entry_id=entry_id, kind=kind, round=round
            )
            reference = round and round_reference(table_id, round)
            changes: dict[str, dict[str, int]] = {}
            for player_id, account, chips in sorted(zip(*(p or () for p in postings), strict=True)):
                entry.postings.add(player_id=player_id, account=account, chips=chips)
                changes.setdefault(player_id, {})[account] = chips
                self._postings += 1
            for player_id, own in changes.items():
                self._lines[player_id].append((entry_id, kind, at_ms, table_id, reference, own))
            self.entry_ids.append(entry_id)
        return block

    async def shelve_lines(self) -> None:
        """Call it last, so that a player has as few blocks as can be."""
        on = await self._segment.shelves(self._database, "lines", self._lines)
        for player_id, all_lines in self._lines.items():
            for lines in in_blocks(sorted(all_lines)):
                block = ArchiveBlock()
                for entry_id, kind, at_ms, table_id, reference, own in lines:
                    block.lines.add(
                        entry_id=entry_id,
                        kind=kind,
                        at_ms=at_ms,
                        table_id=table_id,
                        round_reference=reference,
                        wallet_change=own.get("wallet"),
                        escrow_change=own.get("escrow"),
                        stack_change=own.get("stack"),
                    )
                self._segment.add(on[player_id], block, lines[0][0], lines[-1][0])

    async def remove(self) -> bool:
        """Call it in the segment's transaction. Says whether the rows were all still there."""
        database = self._database
        await shelves.save_shelves(database, self._segment.changed("entries", "lines"))
        # The postings go first, since their sums are carried by their entries' tables.
        postings = await database.fetchval(_REMOVE.format("postings"), self.entry_ids)
        entries = await database.fetchval(_REMOVE.format("entries"), self.entry_ids)
        await database.execute(_FORGET_BUY_INS, *columns(self._stretches, 3))
        await shelves.bar_older_releases(database, "settlement", ARCHIVE_MIGRATION)
        return (postings, entries) == (self._postings, len(self.entry_ids))
