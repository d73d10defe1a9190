"""The ledger as it is stored, for auditors to compare with the log."""

from collections.abc import AsyncIterator
from itertools import groupby

from paigow_api.errors import invalid
from paigow_api.log import is_table_id
from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.settlement_pb2 import ENTRY_KIND_GRANT
from paigow_runtime.database import Database
from paigow_runtime.paging import MAX_BIGINT
from paigow_runtime.tokens import Caller

MAX_TABLES = 1000
MAX_EVENTS = 1000
PLAYERS_PER_PAGE = 100
MAX_STRAYS = 100

# One statement, so that the stacks are those of that very cursor.
_POSITIONS = """
    SELECT table_id, seq, hash, coalesce(hold, '') AS hold, player_id, chips FROM cursors
    LEFT JOIN (
        SELECT table_id, player_id, chips FROM balances WHERE account = 'stack' AND chips <> 0
    ) stacks USING (table_id)
    WHERE table_id = ANY($1) ORDER BY table_id, player_id
"""
_ENTRIES = """
    SELECT seq, entry_id, kind, round, player_id, account::text, amount
    FROM entries LEFT JOIN postings USING (entry_id)
    WHERE table_id = $1 AND seq BETWEEN $2 AND $3 ORDER BY seq, entry_id, player_id, account
"""
# Hops through the index from table to table, instead of reading every entry.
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
    ) both_sides WHERE player_id = ANY($1) GROUP BY player_id, account ORDER BY player_id, account
"""
_STRAYS = f"""
    SELECT entry_id FROM entries e WHERE seq IS NULL AND (
        ARRAY['mint', 'wallet']::account[]
            <> ARRAY(SELECT account FROM postings p WHERE p.entry_id = e.entry_id ORDER BY account)
        OR kind = {ENTRY_KIND_GRANT} AND NOT EXISTS (
            SELECT FROM grants g JOIN acts USING (act_id) JOIN postings p USING (entry_id)
            WHERE g.entry_id = e.entry_id AND player_id = subject AND amount = chips
        )
    ) ORDER BY entry_id LIMIT {MAX_STRAYS}
"""
_HOLDERS = f"""
    SELECT player_id FROM players WHERE player_id > $1
    UNION SELECT player_id FROM balances WHERE player_id > $1
    ORDER BY player_id LIMIT {PLAYERS_PER_PAGE}
"""


async def holders(database: Database) -> AsyncIterator[list[str]]:
    """Pages of all who hold chips. The first is the mint alone, whose id is empty."""
    page = [""]
    while page:
        yield page
        page = [row[0] for row in await database.fetch(_HOLDERS, page[-1])]


class AuditApi:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_positions(
        self, request: pb.GetPositionsRequest, caller: Caller
    ) -> pb.GetPositionsResponse:
        if len(request.table_ids) > MAX_TABLES:
            raise invalid("table_ids", f"has more than {MAX_TABLES:,}")
        response = pb.GetPositionsResponse()
        ids = list(filter(is_table_id, request.table_ids))
        for row in await self._database.fetch(_POSITIONS, ids):
            position = response.positions[row["table_id"]]
            position.seq, position.hash, position.hold = row["seq"], row["hash"], row["hold"]
            if row["player_id"] is not None:
                position.stacks.add(player_id=row["player_id"], chips=row["chips"])
        return response

    async def read_ledger(
        self, request: pb.ReadLedgerRequest, caller: Caller
    ) -> pb.ReadLedgerResponse:
        table_id, first, last = request.table_id, request.first_seq, request.last_seq
        if not is_table_id(table_id):
            raise invalid("table_id", "must be a table's id")
        if not first <= last <= min(first + MAX_EVENTS - 1, MAX_BIGINT):
            raise invalid("last_seq", f"must end a stretch of 1 to {MAX_EVENTS:,} events")
        response = pb.ReadLedgerResponse()
        rows = await self._database.fetch(_ENTRIES, table_id, first, last)
        for (seq, entry_id, kind, round), postings in groupby(rows, lambda row: row[:4]):
            entry = response.entries.add(
                table_id=table_id, seq=seq, entry_id=entry_id, kind=kind, round=round
            )
            for *_, player_id, account, chips in postings:
                if account is not None:
                    entry.postings.add(player_id=player_id, account=account, chips=chips)
        return response

    async def survey_ledger(
        self, request: pb.SurveyLedgerRequest, caller: Caller
    ) -> AsyncIterator[pb.SurveyLedgerResponse]:
        after = ""
        while rows := await self._database.fetch(_LAST_ENTRIES, after):
            yield pb.SurveyLedgerResponse(last_entries={row[0]: row[1] for row in rows})
            after = rows[-1][0]
        async for players in holders(self._database):
            rows = await self._database.fetch(_ACCOUNTS, players)
            accounts = [pb.SurveyLedgerResponse.Account(**row) for row in rows]
            yield pb.SurveyLedgerResponse(accounts=accounts)
        rows = await self._database.fetch(_STRAYS)
        yield pb.SurveyLedgerResponse(stray_entry_ids=[row[0] for row in rows])
