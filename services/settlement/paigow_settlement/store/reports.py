"""Reads players' statements and the leaderboard."""

from collections.abc import Sequence

import asyncpg

from paigow_api.log import round_reference
from paigow_api.v1.settlement_pb2 import GetLeaderboardResponse, StatementLine
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.shelves import read_shelf
from paigow_runtime.database import Database
from paigow_runtime.paging import Page
from paigow_settlement.store.archived import with_archived_lines

_STATEMENT = """
    SELECT lines.*, entries.*, operator, reason FROM (
        SELECT entry_id,
            coalesce(sum(amount) FILTER (WHERE account = 'wallet'), 0)::bigint AS wallet,
            coalesce(sum(amount) FILTER (WHERE account = 'escrow'), 0)::bigint AS escrow,
            coalesce(sum(amount) FILTER (WHERE account = 'stack'), 0)::bigint AS stack
        FROM postings WHERE player_id = $1 AND entry_id < $2
        GROUP BY entry_id ORDER BY entry_id DESC LIMIT $3
    ) lines JOIN entries USING (entry_id)
    LEFT JOIN grants g USING (entry_id) LEFT JOIN take_backs t USING (entry_id)
    LEFT JOIN acts a ON a.act_id = coalesce(g.act_id, t.act_id) ORDER BY lines.entry_id DESC
"""
_RANKED = """
    SELECT player_id, winnings, rounds FROM players p WHERE NOT bot AND rounds > 0
        AND NOT EXISTS (SELECT FROM unranked u WHERE u.player_id = p.player_id)
"""
_LEADERS = f"""
    SELECT *, rank() OVER (ORDER BY winnings DESC) AS place FROM ({_RANKED}) ranked
    ORDER BY winnings DESC, player_id OFFSET $1 LIMIT $2
"""
_STANDING = f"""
    SELECT *, 1 + (SELECT count(*) FROM ({_RANKED}) ranked WHERE winnings > own.winnings) AS place
    FROM ({_RANKED}) own WHERE player_id = $1
"""


async def statement(
    database: Database, archive: Archive, player_id: str, page: Page, *, for_staff: bool
) -> tuple[Sequence[StatementLine], str]:
    """Returns a page of lines and the next page's token. Only staff see who acted, and why."""
    rows = await database.fetch(_STATEMENT, player_id, page.before, page.limit)
    kept = [_line(row, for_staff) for row in rows]
    shelf = await read_shelf(database, "lines", player_id)
    lines = await with_archived_lines(archive, shelf, page.before, page.limit, kept)
    return page.cut(lines, lambda line: line.entry_id)


async def leaders(
    database: Database, skipped: int, count: int
) -> list[GetLeaderboardResponse.Leader]:
    rows = await database.fetch(_LEADERS, skipped, count)
    return [GetLeaderboardResponse.Leader(**row) for row in rows]


async def standing(database: Database, player_id: str) -> GetLeaderboardResponse.Leader | None:
    row = await database.fetchrow(_STANDING, player_id)
    return GetLeaderboardResponse.Leader(**row) if row else None


def _line(row: asyncpg.Record, for_staff: bool) -> StatementLine:
    return StatementLine(
        entry_id=row["entry_id"],
        kind=row["kind"],
        at_ms=row["at_ms"],
        table_id=row["table_id"],
        round_reference=row["round"] and round_reference(row["table_id"], row["round"]),
        wallet_change=row["wallet"],
        escrow_change=row["escrow"],
        stack_change=row["stack"],
        granted_by=row["operator"] if for_staff else "",
        reason=row["reason"] if for_staff else "",
    )
