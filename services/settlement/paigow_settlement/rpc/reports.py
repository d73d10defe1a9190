"""The RPCs that report on the ledger, and the release of a quarantined table."""

from paigow_api.errors import Reason, Refusal
from paigow_api.log import is_table_id
from paigow_api.v1 import settlement_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_PLAYER
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.archive.reader import Archive
from paigow_runtime.database import Database
from paigow_runtime.feed.follower import Follower
from paigow_runtime.paging import MAX_BIGINT, Page, page_size, token_number
from paigow_runtime.tokens import Caller
from paigow_settlement.rpc.wallets import WalletsApi
from paigow_settlement.store import reports
from paigow_settlement.store.holds import all_holds, is_held
from paigow_settlement.store.totals import ledger_totals


class ReportsApi:
    def __init__(
        self, database: Database, archive: Archive, follower: Follower, wallets: WalletsApi
    ) -> None:
        self._database = database
        self._archive = archive
        self._follower = follower
        self._wallets = wallets

    async def get_statement(
        self, request: pb.GetStatementRequest, caller: Caller
    ) -> pb.GetStatementResponse:
        page = Page(request)
        player_id = await self._wallets.player_asked_about(request.player_id, caller)
        is_staff = caller.role != ROLE_PLAYER
        lines, token = await reports.statement(
            self._database, self._archive, player_id, page, for_staff=is_staff
        )
        return pb.GetStatementResponse(lines=lines, next_page_token=token)

    async def get_leaderboard(
        self, request: pb.GetLeaderboardRequest, caller: Caller
    ) -> pb.GetLeaderboardResponse:
        size, skipped = page_size(request.size), token_number(request.page_token, first=0)
        leaders = await reports.leaders(self._database, skipped, size + 1)
        return pb.GetLeaderboardResponse(
            leaders=leaders[:size],
            next_page_token=str(skipped + size) if len(leaders) > size else "",
            own=await reports.standing(self._database, caller.id),
        )

    async def get_settlement_status(
        self, request: pb.GetSettlementStatusRequest, caller: Caller
    ) -> pb.GetSettlementStatusResponse:
        totals = await ledger_totals(self._database)
        holds = await all_holds(self._database)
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
        if well_formed and await is_held(self._database, table_id, seq):
            await record(self._database, caller, NewAct("release", table_id, f"event {seq}"))
        if not (well_formed and await self._follower.release(table_id, seq, caller.id)):
            raise Refusal(Reason.NOT_QUARANTINED, "that table is not held at that event")
        return pb.ReleaseTableResponse()
