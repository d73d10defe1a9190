"""A signed-in player: their account, the room and their chips."""

from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing
from typing import Any

from paigow_api.connection import Connection, Rpc
from paigow_api.cut.cutter import cutter_at
from paigow_api.cut.witness import new_share
from paigow_api.entropy import EntropyPouch, Pouches
from paigow_api.errors import Reason, Refusal
from paigow_api.practice import Practice
from paigow_api.retries import new_request_id
from paigow_api.seasons import board_request, winners_request
from paigow_api.session import Session
from paigow_api.table import Table
from paigow_api.tournaments import Tournaments
from paigow_api.v1 import account_pb2, lobby_pb2, seasons_pb2, settlement_pb2, table_pb2
from paigow_api.v1.account_pb2_grpc import AccountServiceStub
from paigow_rules import cut_commitment

PAGE_SIZE = 100
NAMES_PER_CALL = 200


class Player(Session):
    def __init__(self, connection: Connection, session: lobby_pb2.Session) -> None:
        super().__init__(connection, session)
        self._pouches = Pouches()

    @property
    def id(self) -> str:
        return self.profile.player_id

    @property
    def name(self) -> str:
        return self.profile.name

    async def upgrade(self, name: str, password: str) -> None:
        """Turns this guest into an account, with the same chips."""
        request = lobby_pb2.UpgradeGuestRequest(
            name=name, password=password, device=self.connection.device
        )
        self.profile = (await self.call(self.connection.lobby.UpgradeGuest, request)).player

    async def change_password(self, old: str, new: str) -> None:
        """Changes the password, and ends every session that the account had, this one included.

        The player goes on in a new session, so a program must save `refresh_token` again.
        """
        lobby = self.connection.lobby
        request = lobby_pb2.ChangePasswordRequest(old_password=old, new_password=new)
        if not (name := await self._sign_in_name()):
            await self.call(lobby.ChangePassword, request)  # The lobby says why it cannot be.
            return
        sign_in = lobby_pb2.SignInRequest(
            name=name,
            password=old,
            device=self.connection.device,
            refresh_token=self.refresh_token,
        )
        signed_in = await self.connection.retrying(lambda: lobby.SignIn(sign_in))
        async with self._replaced_by(signed_in.session) as session:
            try:
                await session.call(lobby.ChangePassword, request)
            except Refusal as refusal:
                if refusal.reason is not Reason.WRONG_PASSWORD:
                    raise
                # The old one has just signed in, so an attempt that got no answer has changed it.
                request.old_password = new
                await session.call(lobby.ChangePassword, request)

    async def _sign_in_name(self) -> str:
        """Returns "" for a guest. A namesake's differs from the name that others see."""
        try:
            return (await self.account()).sign_in_name
        except Refusal as refusal:
            if refusal.reason is not Reason.NOT_ALLOWED:
                raise
        # An older service lacks that call, and has no namesakes.
        profile = (await self.players([self.player_id])).get(self.player_id)
        return profile.name if profile and not profile.guest else ""

    async def account(self) -> account_pb2.Account:
        """Returns the player's standing with the club, and their ways to sign in."""
        rpc = AccountServiceStub(self.connection.channel).GetAccount
        return (await self.call(rpc, account_pb2.GetAccountRequest())).account

    async def join_club(self, *, invitation: str = "", note: str = "") -> account_pb2.Account:
        """Becomes a member by an invitation's link or code, or else applies."""
        rpc = AccountServiceStub(self.connection.channel).JoinClub
        request = account_pb2.JoinClubRequest(invitation=invitation.rpartition("/")[2], note=note)
        return (await self.call(rpc, request)).account

    async def sign_out(self) -> None:
        await self.call(self.connection.lobby.SignOut, lobby_pb2.SignOutRequest())

    async def players(self, player_ids: Iterable[str]) -> dict[str, lobby_pb2.Player]:
        ids, found = list(player_ids), {}
        for start in range(0, len(ids), NAMES_PER_CALL):
            request = lobby_pb2.GetPlayersRequest(player_ids=ids[start : start + NAMES_PER_CALL])
            for player in (await self.call(self.connection.lobby.GetPlayers, request)).players:
                found[player.player_id] = player
        return found

    def table(self, table_id: str, *, with_splits: bool = False, cuts: bool = True) -> Table:
        """Returns a table that takes commands at once. Use `async with` to watch it as well.

        Unless it `cuts`, the player adds nothing to any shuffle.
        """
        pouch = self._pouches.at(table_id)
        return Table(self, table_id, pouch, with_splits=with_splits, cuts=cuts)

    async def create_table(
        self,
        title: str = "",
        *,
        stake: str = "",
        pay_table: str = "",
        seats: int = 0,
        time_limit: float = 0,
        no_waits: bool = False,
        private: bool = False,
        hints: bool = False,
    ) -> lobby_pb2.Listing:
        """Opens a table, with the operator's default for what is left out.

        `time_limit` is in seconds.
        """
        request = lobby_pb2.CreateTableRequest(
            request_id=new_request_id(),
            title=title,
            stake=stake,
            pay_table=pay_table,
            seats=seats,
            time_limit_ms=round(time_limit * 1000),
            no_waits=no_waits,
            private=private,
            hints=hints,
        )
        return (await self.call(self.connection.lobby.CreateTable, request)).table

    async def quick_seat(self, stake: str = "") -> Table:
        pouch, share = EntropyPouch(), new_share()
        request = lobby_pb2.QuickSeatRequest(
            request_id=new_request_id(),
            stake=stake,
            entropy_commitment=pouch.commit(),
            cut_commitment=cut_commitment(share),
        )
        answer = await self.call(self.connection.lobby.QuickSeat, request)
        table_id = answer.table.table_id
        if answer.already_seated:
            return self.table(table_id)
        cutter = cutter_at(self, table_id)
        cutter.witness.commit(share)
        cutter.witness.player_sat()
        # The answer has no `seq`, but the seat came after all that was seen before.
        cutter.acted(cutter.witness.seq + 1)
        return Table(self, table_id, self._pouches.keep(table_id, pouch))

    async def accept_invitation(self, invitation: str) -> lobby_pb2.Listing:
        request = lobby_pb2.AcceptInvitationRequest(invitation=invitation)
        return (await self.call(self.connection.lobby.AcceptInvitation, request)).table

    async def listing(self, table_id: str) -> lobby_pb2.Listing:
        request = lobby_pb2.GetListingRequest(table_id=table_id)
        return (await self.call(self.connection.lobby.GetListing, request)).table

    async def my_tables(self) -> lobby_pb2.ListMyTablesResponse:
        return await self.call(self.connection.lobby.ListMyTables, lobby_pb2.ListMyTablesRequest())

    def tables(self, stake: str = "") -> AsyncIterator[lobby_pb2.Listing]:
        """Yields every open public table, newest first."""
        request = lobby_pb2.ListTablesRequest(stake=stake)
        return self.paged(self.connection.lobby.ListTables, request, "tables")

    async def watch_tables(self, stake: str = "") -> AsyncIterator[list[lobby_pb2.Listing]]:
        """Yields the newest tables, and again whenever they change. It reconnects by itself."""
        request = lobby_pb2.WatchTablesRequest(stake=stake)
        async with aclosing(self.watched(self.connection.lobby.WatchTables, request)) as updates:
            async for update in updates:
                if not update.heartbeat:
                    yield list(update.tables)

    @property
    def tournaments(self) -> Tournaments:
        return Tournaments(self)

    def rounds(self, table_id: str) -> AsyncIterator[table_pb2.Round]:
        """Yields a table's finished rounds, newest first."""
        request = table_pb2.ListRoundsRequest(table_id=table_id)
        return self.paged(self.connection.tables.ListRounds, request, "rounds")

    async def round(self, reference: str) -> table_pb2.Round:
        request = table_pb2.GetRoundRequest(reference=reference)
        return (await self.call(self.connection.tables.GetRound, request)).round

    async def balance(self, player_id: str = "") -> settlement_pb2.Balance:
        request = settlement_pb2.GetBalanceRequest(player_id=player_id)
        return (await self.call(self.connection.settlement.GetBalance, request)).balance

    def statement(self, player_id: str = "") -> AsyncIterator[settlement_pb2.StatementLine]:
        """Yields every movement of chips, newest first."""
        request = settlement_pb2.GetStatementRequest(player_id=player_id)
        return self.paged(self.connection.settlement.GetStatement, request, "lines")

    async def leaderboard(
        self, size: int = 0
    ) -> list[settlement_pb2.GetLeaderboardResponse.Leader]:
        request = settlement_pb2.GetLeaderboardRequest(size=size)
        return list((await self.call(self.connection.settlement.GetLeaderboard, request)).leaders)

    async def board(
        self,
        season: str = "week",
        by: str = "winnings",
        rounds: str = "public",
        *,
        size: int = 0,
        page_token: str = "",
    ) -> seasons_pb2.GetBoardResponse:
        """Returns a page of a board, with this player's own place.

        `season` is "week", "month", "all", or a name such as "2026-W07". `by` is "winnings" or
        "accuracy". `rounds` is "public", "private", "with-bots" or "all".
        """
        request = board_request(season, by, rounds)
        request.page_size, request.page_token = size, page_token
        return await self.call(self.connection.seasons.GetBoard, request)

    def winners(
        self, period: str = "week", by: str = "winnings", rounds: str = "public"
    ) -> AsyncIterator[seasons_pb2.ListWinnersResponse.Podium]:
        """Yields the top of each week's or month's board that has ended, newest first."""
        request = winners_request(period, by, rounds)
        return self.paged(self.connection.seasons.ListWinners, request, "podiums")

    async def progress(self, player_id: str = "") -> seasons_pb2.GetProgressResponse:
        request = seasons_pb2.GetProgressRequest(player_id=player_id)
        return await self.call(self.connection.seasons.GetProgress, request)

    @property
    def practice(self) -> Practice:
        return Practice(self)

    async def claim_refill(self) -> settlement_pb2.Balance:
        request = settlement_pb2.ClaimRefillRequest(request_id=new_request_id())
        return (await self.call(self.connection.settlement.ClaimRefill, request)).balance

    async def settlement_status(self) -> settlement_pb2.GetSettlementStatusResponse:
        """Asks how settlement stands. Only operators and auditors may."""
        request = settlement_pb2.GetSettlementStatusRequest()
        return await self.call(self.connection.settlement.GetSettlementStatus, request)

    async def paged(self, rpc: Rpc[Any, Any], request: Any, field: str) -> AsyncIterator[Any]:
        """Yields the items in `field` of every page of an RPC."""
        request.page_size = request.page_size or PAGE_SIZE
        while True:
            page = await self.call(rpc, request)
            for item in getattr(page, field):
                yield item
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token
