"""The RPCs by which a player downloads all that is held about them, or has it erased.

The other services keep their parts, so the lobby asks them with a staff token of its own making.
"""

import contextlib
from collections.abc import Awaitable, Callable
from functools import partial

import grpc

from paigow_api.errors import Reason
from paigow_api.status import from_rpc_error
from paigow_api.v1 import account_pb2 as pb
from paigow_api.v1 import admin_pb2
from paigow_api.v1.admin_pb2 import Act, ActPage, ActQuery
from paigow_api.v1.admin_pb2_grpc import SettlementAdminServiceStub, TableAdminServiceStub
from paigow_api.v1.events_pb2 import Showdown
from paigow_api.v1.seasons_pb2 import GetProgressRequest, PlayerProgress
from paigow_api.v1.seasons_pb2_grpc import SeasonServiceStub
from paigow_api.v1.settlement_pb2 import GetBalanceRequest, GetStatementRequest
from paigow_api.v1.settlement_pb2_grpc import SettlementServiceStub
from paigow_api.v1.table_pb2 import GetRoundRequest, ListRoundsRequest
from paigow_api.v1.table_pb2_grpc import TableServiceStub
from paigow_lobby.rpc.sign_in_checks import SignInChecks
from paigow_lobby.store import blocks, findings, identities, own_words, profiles
from paigow_lobby.store.directory import Directory
from paigow_lobby.store.players import Players
from paigow_lobby.store.sessions import Sessions
from paigow_lobby.tournaments.store.states import tables_played
from paigow_runtime.admin.acts import NewAct, page_of_acts
from paigow_runtime.admin.staff_tokens import ACCOUNT_PREFIX
from paigow_runtime.database import Database
from paigow_runtime.feed.follower import Follower
from paigow_runtime.feed.sweep import take_latest
from paigow_runtime.keys import Keyring
from paigow_runtime.limits import RateLimit
from paigow_runtime.outages import OUTAGES
from paigow_runtime.paging import MAX_BIGINT, MAX_PAGE_SIZE, token_number
from paigow_runtime.peers import Peers
from paigow_runtime.tokens import Caller, issue_token

# Each line may be a call to the table service, so pages are small and paced.
LINES_PER_PAGE = 50
TABLES_PER_PAGE = 5
# The tokens of the pages that follow the statement's begin with this.
TOURNAMENT_PAGES = "tournaments-"
PAGES_PER_SECOND, PAGES_IN_A_BURST = 2, 20
TOKEN_SECONDS = 120


class OwnDataApi:
    def __init__(
        self,
        database: Database,
        players: Players,
        sessions: Sessions,
        checks: SignInChecks,
        follower: Follower,
        peers: Peers,
        token_keys: Keyring,
    ) -> None:
        self._database = database
        self._directory = Directory(database)
        self._players = players
        self._sessions = sessions
        self._checks = checks
        self._follower = follower
        self._peers = peers
        self._token_keys = token_keys
        self._pages = RateLimit("pages of your data", PAGES_PER_SECOND, PAGES_IN_A_BURST)

    def _token(self, role: str, caller: Caller) -> str:
        name = ACCOUNT_PREFIX + caller.id
        return issue_token(self._token_keys, role, name, TOKEN_SECONDS, session_id="lobby")

    async def get_my_data(
        self, request: pb.GetMyDataRequest, caller: Caller
    ) -> pb.GetMyDataResponse:
        self._pages.take(caller.id)
        token = self._token("auditor", caller)
        if request.page_token.startswith(TOURNAMENT_PAGES):
            before = token_number(request.page_token.removeprefix(TOURNAMENT_PAGES), MAX_BIGINT)
            return await self._tournament_rounds(caller.id, before, token)
        data = pb.GetMyDataResponse() if request.page_token else await self._first(caller, token)
        asked = GetStatementRequest(
            player_id=caller.id, page_size=LINES_PER_PAGE, page_token=request.page_token
        )
        settlement = SettlementServiceStub(self._peers.settlement)
        statement = await self._peers.call(settlement.GetStatement, asked, token=token)
        for line in statement.lines:
            line.granted_by = ""
            if reference := line.round_reference:
                showdown = await self._own_part(reference, caller.id, token)
                data.rounds.add(round_reference=reference, showdown=showdown)
        data.statement.extend(statement.lines)
        data.next_page_token = statement.next_page_token
        if not data.next_page_token and await tables_played(
            self._database, caller.id, MAX_BIGINT, 1
        ):
            data.next_page_token = TOURNAMENT_PAGES
        return data

    async def _tournament_rounds(
        self, player_id: str, before: int, token: str
    ) -> pb.GetMyDataResponse:
        """Gives a page of the rounds that no statement leads to, since they moved no chips."""
        data, rpc = pb.GetMyDataResponse(), TableServiceStub(self._peers.table).ListRounds
        tables = await tables_played(self._database, player_id, before, TABLES_PER_PAGE + 1)
        for _, table_id in tables[:TABLES_PER_PAGE]:
            asked = ListRoundsRequest(table_id=table_id, page_size=MAX_PAGE_SIZE)
            while True:
                page = await self._peers.call(rpc, asked, token=token)
                for each in page.rounds:
                    showdown = _only_own(each.showdown, player_id)
                    data.rounds.add(round_reference=each.reference, showdown=showdown)
                if not page.next_page_token:
                    break
                asked.page_token = page.next_page_token
        if len(tables) > TABLES_PER_PAGE:
            data.next_page_token = f"{TOURNAMENT_PAGES}{tables[TABLES_PER_PAGE - 1][0]}"
        return data

    async def _first(self, caller: Caller, token: str) -> pb.GetMyDataResponse:
        database, player_id = self._database, caller.id
        rpc = SettlementServiceStub(self._peers.settlement).GetBalance
        chips = await self._peers.call(rpc, GetBalanceRequest(player_id=player_id), token=token)
        suspects = (await findings.read(database)).suspects
        return pb.GetMyDataResponse(
            account=await profiles.account(database, player_id),
            sessions=await self._sessions.of_player(caller),
            identities=[" ".join(each) for each in await identities.of_player(database, player_id)],
            blocked_player_ids=await blocks.of_player(database, player_id),
            words=await own_words.read(database, player_id),
            acts=await self._acts_on(player_id, token),
            tables=(await self._directory.tables_of([player_id]))[player_id],
            balance=chips.balance,
            suspicions=[each.pattern for each in suspects if each.player_id == player_id],
            progress=await self._progress_of(player_id, token),
        )

    async def _progress_of(self, player_id: str, token: str) -> PlayerProgress | None:
        rpc = SeasonServiceStub(self._peers.settlement).GetProgress
        try:
            answer = await self._peers.call(
                rpc, GetProgressRequest(player_id=player_id), token=token
            )
        except grpc.aio.AioRpcError as error:
            # Settlement of an earlier release keeps none.
            if error.code() != grpc.StatusCode.UNIMPLEMENTED:
                raise
            return None
        return answer.progress

    async def _own_part(self, reference: str, player_id: str, token: str) -> Showdown:
        rpc, asked = (
            TableServiceStub(self._peers.table).GetRound,
            GetRoundRequest(reference=reference),
        )
        return _only_own(
            (await self._peers.call(rpc, asked, token=token)).round.showdown, player_id
        )

    async def _acts_on(self, player_id: str, token: str) -> list[Act]:
        async def at_tables(query: ActQuery) -> ActPage:
            rpc = TableAdminServiceStub(self._peers.table).ListTableActs
            asked = admin_pb2.ListTableActsRequest(query=query)
            return (await self._peers.call(rpc, asked, token=token)).page

        async def in_ledger(query: ActQuery) -> ActPage:
            rpc = SettlementAdminServiceStub(self._peers.settlement).ListSettlementActs
            asked = admin_pb2.ListSettlementActsRequest(query=query)
            return (await self._peers.call(rpc, asked, token=token)).page

        readers = (partial(page_of_acts, self._database), at_tables, in_ledger)
        acts = [act for read in readers for act in await _all_acts(read, player_id)]
        for act in acts:
            act.operator = act.token_id = ""
        return sorted(acts, key=lambda act: -act.at_ms)

    async def delete_account(
        self, request: pb.DeleteAccountRequest, caller: Caller
    ) -> pb.DeleteAccountResponse:
        await self._checks.confirm(caller, request.password)
        await self._leave_tables(caller)
        themselves = Caller(caller.role, ACCOUNT_PREFIX + caller.id)
        await self._players.erase(
            caller.id, themselves, NewAct("erase", caller.id, "their own wish")
        )
        await self._checks.update_guard()
        return pb.DeleteAccountResponse()

    async def _leave_tables(self, caller: Caller) -> None:
        # Otherwise this would miss a seat taken a moment ago.
        with contextlib.suppress(*OUTAGES):
            await take_latest(self._follower)
        own = (await self._directory.tables_of([caller.id]))[caller.id]
        remove = TableAdminServiceStub(self._peers.table).RemovePlayer
        for table in (*own.seated, *own.waiting):
            asked = admin_pb2.RemovePlayerRequest(table_id=table.table_id, player_id=caller.id)
            try:
                await self._peers.call(remove, asked, token=self._token("operator", caller))
            except grpc.aio.AioRpcError as error:
                if from_rpc_error(error).reason not in (Reason.NOT_SEATED, Reason.TABLE_CLOSED):
                    raise


async def _all_acts(read: Callable[[ActQuery], Awaitable[ActPage]], player_id: str) -> list[Act]:
    acts: list[Act] = []
    query = ActQuery(subject=player_id, page_size=MAX_PAGE_SIZE)
    while True:
        page = await read(query)
        acts += page.acts
        if not page.next_page_token:
            return acts
        query.page_token = page.next_page_token


def _only_own(whole: Showdown, player_id: str) -> Showdown:
    # The seed stays out, since with the shares it gives everyone's cards.
    hands = [hand for hand in whole.hands if hand.player_id == player_id]
    return Showdown(round=whole.round, terms=whole.terms, hands=hands)
