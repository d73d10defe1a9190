"""The RPCs that report on the ledger, and the release of a quarantined table."""

from paigow_api.errors import Reason, Refusal
from paigow_api.log import is_table_id, round_reference
from paigow_api.v1 import settlement_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_PLAYER
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Database
from paigow_runtime.feed.follower import Follower
from paigow_runtime.paging import MAX_BIGINT, Page, page_size
from paigow_runtime.tokens import Caller
from paigow_settlement.rpc.wallets import WalletsApi
from paigow_settlement.store.totals import ledger_totals

MAX_HOLDS = 1000

_STATEMENT = """
    SELECT * FROM (
        SELECT entry_id,
            coalesce(sum(amount) FILTER (WHERE account = 'wallet'), 0)::bigint AS wallet,
            coalesce(sum(amount) FILTER (WHERE account = 'escrow'), 0)::bigint AS escrow,
            coalesce(sum(amount) FILTER (WHERE account = 'stack'), 0)::bigint AS stack
        FROM postings WHERE player_id = $1 AND entry_id < $2
        GROUP BY entry_id ORDER BY entry_id DESC LIMIT $3
    ) lines JOIN entries USING (entry_id) LEFT JOIN (
        SELECT entry_id, operator, reason FROM grants JOIN acts USING (act_id)
    ) granted USING (entry_id) ORDER BY entry_id DESC
"""
_LEADERS = """
    SELECT player_id, winnings, rounds FROM players WHERE NOT bot AND rounds > 0
    ORDER BY winnings DESC, player_id LIMIT $1
"""
_IS_HELD = "SELECT true FROM cursors WHERE table_id = $1 AND seq + 1 = $2 AND hold IS NOT NULL"
_HOLDS = f"""
    SELECT table_id, seq + 1 AS seq, hold AS cause FROM cursors WHERE hold IS NOT NULL
    ORDER BY table_id LIMIT {MAX_HOLDS}
"""


class ReportsApi:
    def __init__(self, database: Database, follower: Follower, wallets: WalletsApi) -> None:
        self._database = database
        self._follower = follower
        self._wallets = wallets

    async def get_statement(
        self, request: pb.GetStatementRequest, caller: Caller
    ) -> pb.GetStatementResponse:
        page = Page(request)
        player_id = await self._wallets.whose(request.player_id, caller)
        rows = await self._database.fetch(_STATEMENT, player_id, page.before, page.limit)
        kept, token = page.cut(rows, lambda row: row["entry_id"])
        is_staff = caller.role != ROLE_PLAYER
        lines = [
            pb.StatementLine(
                entry_id=row["entry_id"],
                kind=row["kind"],
                at_ms=row["at_ms"],
                table_id=row["table_id"],
                round_reference=row["round"] and round_reference(row["table_id"], row["round"]),
                wallet_change=row["wallet"],
                escrow_change=row["escrow"],
                stack_change=row["stack"],
                granted_by=row["operator"] if is_staff else "",
                reason=row["reason"] if is_staff else "",
            )
            for row in kept
        ]
        return pb.GetStatementResponse(lines=lines, next_page_token=token)

    async def get_leaderboard(
        self, request: pb.GetLeaderboardRequest, caller: Caller
    ) -> pb.GetLeaderboardResponse:
        rows = await self._database.fetch(_LEADERS, page_size(request.size))
        return pb.GetLeaderboardResponse(
            leaders=[pb.GetLeaderboardResponse.Leader(**row) for row in rows]
        )

    async def get_settlement_status(
        self, request: pb.GetSettlementStatusRequest, caller: Caller
    ) -> pb.GetSettlementStatusResponse:
        totals = await ledger_totals(self._database)
        rows = await self._database.fetch(_HOLDS)
        holds = [pb.GetSettlementStatusResponse.Hold(**row) for row in rows]
        return pb.GetSettlementStatusResponse(
            events_via_kafka=totals.events_via_kafka,
            events_via_log=totals.events_via_log,
            rounds_settled=totals.rounds_settled,
            ledger_total=totals.ledger_total,
            holds=holds,
        )

    async def release_table(
        self, request: pb.ReleaseTableRequest, caller: Caller
    ) -> pb.ReleaseTableResponse:
        table_id, seq = request.table_id, request.seq
        well_formed = is_table_id(table_id) and seq <= MAX_BIGINT
        if well_formed and await self._database.fetchval(_IS_HELD, table_id, seq):
            await record(self._database, caller, NewAct("release", table_id, f"event {seq}"))
        if not (well_formed and await self._follower.release(table_id, seq, caller.id)):
            raise Refusal(Reason.NOT_QUARANTINED, "that table is not held at that event")
        return pb.ReleaseTableResponse()
