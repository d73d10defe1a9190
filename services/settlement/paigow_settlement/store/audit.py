"""Reads the ledger as it is stored, a bounded part at a time."""

import asyncio
from collections.abc import AsyncIterator

from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.settlement_pb2 import (
    ENTRY_KIND_GRANT,
    ENTRY_KIND_REFILL,
    ENTRY_KIND_STARTING_CHIPS,
    ENTRY_KIND_TAKE_BACK,
)
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.shelves import refs_from
from paigow_runtime.database import Database
from paigow_settlement.store.archived import archived_sums

MAX_TABLES = 1000
PLAYERS_PER_PAGE = 100
MAX_STRAYS = 100
SHELVES_AT_ONCE = 10

# This is one statement, so that the stacks are those of that very cursor.
_POSITIONS = """
    SELECT table_id, seq, hash, coalesce(hold, '') AS hold, player_id, chips FROM cursors
    LEFT JOIN (
        SELECT table_id, player_id, chips FROM balances WHERE account = 'stack' AND chips <> 0
    ) stacks USING (table_id)
    WHERE table_id = ANY($1) ORDER BY table_id, player_id
"""
# This hops through the index from table to table, instead of reading every entry.
_LAST_ENTRIES = f"""
    WITH RECURSIVE tables (id) AS (
        SELECT min(table_id) FROM entries WHERE table_id > $1
        UNION ALL
        SELECT (SELECT min(table_id) FROM entries WHERE table_id > id) FROM tables
        WHERE id IS NOT NULL
    )
    SELECT id, (SELECT coalesce(max(seq), 0) FROM entries WHERE table_id = id)
    FROM tables WHERE id IS NOT NULL LIMIT {MAX_TABLES}
"""
_ACCOUNTS = """
    SELECT player_id, account::text, sum(balance)::bigint AS balance, sum(posted)::bigint AS posted
    FROM (
        SELECT player_id, account, chips AS balance, 0 AS posted FROM balances
        UNION ALL SELECT player_id, account, 0, amount FROM postings
        UNION ALL SELECT player_id, account, 0, chips FROM carried
        -- An escrow or a stack whose archived postings sum to 0 has no row of its own.
        UNION ALL SELECT player_id, unnest('{escrow,stack}'::account[]), 0, 0 FROM carried
    ) both_sides WHERE player_id = ANY($1) GROUP BY player_id, account ORDER BY player_id, account
"""
# This is one statement, so that the sums are those of that very shelf.
_CARRIED = """
    SELECT player_id, refs, wallet, escrow, stack FROM unnest($1::text[]) asked (player_id)
    LEFT JOIN shelves ON kind = 'lines' AND name = player_id, LATERAL (
        SELECT coalesce(sum(chips) FILTER (WHERE account = 'wallet'), 0)::bigint AS wallet,
            coalesce(sum(chips) FILTER (WHERE account = 'escrow'), 0)::bigint AS escrow,
            coalesce(sum(chips) FILTER (WHERE account = 'stack'), 0)::bigint AS stack
        FROM carried c WHERE c.player_id = asked.player_id
    ) sums
"""
_STRAYS = f"""
    SELECT entry_id FROM entries e WHERE seq IS NULL AND (
        ARRAY['mint', 'wallet']::account[]
            <> ARRAY(SELECT account FROM postings p WHERE p.entry_id = e.entry_id ORDER BY account)
        OR NOT EXISTS (
            SELECT FROM postings p WHERE p.entry_id = e.entry_id AND account = 'wallet' AND CASE
                WHEN e.kind IN ({ENTRY_KIND_STARTING_CHIPS}, {ENTRY_KIND_REFILL}) THEN amount > 0
                WHEN e.kind = {ENTRY_KIND_GRANT} THEN EXISTS (
                    SELECT FROM grants g JOIN acts USING (act_id)
                    WHERE g.entry_id = e.entry_id AND subject = player_id AND chips = amount
                )
                WHEN e.kind = {ENTRY_KIND_TAKE_BACK} THEN EXISTS (
                    SELECT FROM take_backs t JOIN acts a USING (act_id)
                    WHERE t.entry_id = e.entry_id AND subject = player_id AND chips = -amount
                        AND a.kind = 'take-back'
                )
            END
        )
    ) ORDER BY entry_id LIMIT {MAX_STRAYS}
"""
_HOLDERS = f"""
    SELECT player_id FROM players WHERE player_id > $1
    UNION SELECT player_id FROM balances WHERE player_id > $1
    ORDER BY player_id LIMIT {PLAYERS_PER_PAGE}
"""


async def holders(database: Database) -> AsyncIterator[list[str]]:
    """Yields pages of the ids of all who hold chips. The first has only the mint's empty id."""
    page = [""]
    while page:
        yield page
        page = [row[0] for row in await database.fetch(_HOLDERS, page[-1])]


async def positions(database: Database, table_ids: list[str]) -> pb.GetPositionsResponse:
    """Reads how far each table is settled, and its players' stacks at that event."""
    found = pb.GetPositionsResponse()
    for row in await database.fetch(_POSITIONS, table_ids):
        position = found.positions[row["table_id"]]
        position.seq, position.hash, position.hold = row["seq"], row["hash"], row["hold"]
        if row["player_id"] is not None:
            position.stacks.add(player_id=row["player_id"], chips=row["chips"])
    return found


async def last_entries(database: Database) -> AsyncIterator[dict[str, int]]:
    """Yields the seq of each table's last entry, by pages."""
    after = ""
    while rows := await database.fetch(_LAST_ENTRIES, after):
        yield {row[0]: row[1] for row in rows}
        after = rows[-1][0]


async def accounts(
    database: Database, player_ids: list[str]
) -> list[pb.SurveyLedgerResponse.Account]:
    """Reads the balance of each account of these players, beside the sum of its postings."""
    rows = await database.fetch(_ACCOUNTS, player_ids)
    return [pb.SurveyLedgerResponse.Account(**row) for row in rows]


async def wrongly_carried(
    database: Database, archive: Archive, player_ids: list[str]
) -> list[pb.SurveyLedgerResponse.Account]:
    """Lists each sum carried forward for these players that is not that of their archived lines."""
    wrong = []
    rows = await database.fetch(_CARRIED, player_ids)
    for start in range(0, len(rows), SHELVES_AT_ONCE):
        turn = rows[start : start + SHELVES_AT_ONCE]
        sums = await asyncio.gather(*(archived_sums(archive, refs_from(r["refs"])) for r in turn))
        wrong += [
            pb.SurveyLedgerResponse.Account(
                player_id=row["player_id"],
                account=f"carried {account}",
                balance=row[account],
                posted=archived[account],
            )
            for row, archived in zip(turn, sums, strict=True)
            for account in ("wallet", "escrow", "stack")
            if row[account] != archived[account]
        ]
    return wrong


async def stray_entry_ids(database: Database) -> list[int]:
    """Lists the entries that no event explains, nor a proper payment by the mint or take-back."""
    return [row[0] for row in await database.fetch(_STRAYS)]
