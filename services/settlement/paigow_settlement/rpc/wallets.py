"""The RPCs that read or change a wallet."""

import contextlib

from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.log import is_player_id
from paigow_api.v1 import settlement_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_PLAYER
from paigow_api.v1.internal_pb2 import (
    BuyInRequest,
    BuyInResponse,
    GetStartingChipsRequest,
    GetStartingChipsResponse,
    ListBalancesRequest,
    ListBalancesResponse,
)
from paigow_runtime.clock import now_ms
from paigow_runtime.feed.follower import LOG_END, Follower
from paigow_runtime.outages import OUTAGES
from paigow_runtime.requests import request_id_hash
from paigow_runtime.tokens import Caller
from paigow_settlement.domain.refills import RefillRule
from paigow_settlement.settings import SettlementSettings
from paigow_settlement.store.wallets import Standing, Wallets


class WalletsApi:
    def __init__(self, wallets: Wallets, follower: Follower, settings: SettlementSettings) -> None:
        self._wallets = wallets
        self._follower = follower
        self._refill_rule = RefillRule(settings.refill_below, settings.refill_to)
        self._table_limit = settings.tables_per_player

    async def player_asked_about(self, player_id: str, caller: Caller) -> str:
        """Returns the player whose chips a request is about. A player's own wallet is opened."""
        player_id = player_named(player_id, caller, "chips")
        if caller.role == ROLE_PLAYER:
            await self._wallets.ensure_open(caller.id, caller.bot)
        return player_id

    async def get_balance(
        self, request: pb.GetBalanceRequest, caller: Caller
    ) -> pb.GetBalanceResponse:
        player_id = await self.player_asked_about(request.player_id, caller)
        standing = await self._wallets.standing(player_id)
        return pb.GetBalanceResponse(balance=self._balance(standing) if standing else pb.Balance())

    async def list_balances(self, request: ListBalancesRequest, _: Caller) -> ListBalancesResponse:
        standings = await self._wallets.standings(list(request.player_ids))
        return ListBalancesResponse(
            balances={player_id: self._balance(one) for player_id, one in standings.items()}
        )

    async def claim_refill(
        self, request: pb.ClaimRefillRequest, caller: Caller
    ) -> pb.ClaimRefillResponse:
        id_hash = request_id_hash(request.request_id) if request.request_id else None
        await self.catch_up(caller.id)
        standing = await self._wallets.refill(caller.id, caller.bot, self._refill_rule, id_hash)
        return pb.ClaimRefillResponse(balance=self._balance(standing))

    async def buy_in(self, request: BuyInRequest, caller: Caller) -> BuyInResponse:
        if not request.player_id:
            raise invalid("player_id", "is missing")
        standing = await self._wallets.standing(request.player_id)
        if standing and (standing.wallet < request.amount or standing.tables >= self._table_limit):
            await self.catch_up(request.player_id)
        return BuyInResponse(amount=await self._wallets.buy_in(request, self._table_limit))

    async def get_starting_chips(
        self, request: GetStartingChipsRequest, caller: Caller
    ) -> GetStartingChipsResponse:
        return GetStartingChipsResponse(chips=await self._wallets.offers.current())

    def _balance(self, standing: Standing) -> pb.Balance:
        return pb.Balance(
            wallet=standing.wallet,
            escrow=standing.escrow,
            stacks=standing.stacks,
            winnings=standing.winnings,
            rounds=standing.rounds,
            total=standing.total,
            can_refill=self._refill_rule.allows(standing.total, standing.refilled_at_ms, now_ms()),
        )

    async def catch_up(self, player_id: str) -> None:
        """Settles the player's tables, since chips from one just left may be on their way."""
        tables = await self._wallets.tables_with_chips(player_id)
        with contextlib.suppress(*OUTAGES):
            await self._follower.catch_up(dict.fromkeys(tables, LOG_END))


def player_named(player_id: str, caller: Caller, what: str) -> str:
    """Returns the player whom a request is about: anyone for staff, and a player's own self."""
    if caller.role != ROLE_PLAYER:
        if not is_player_id(player_id):
            raise invalid("player_id", "must be a player's id")
        return player_id
    if player_id not in ("", caller.id):
        raise Refusal(Reason.NOT_ALLOWED, f"you may only see your own {what}")
    return caller.id
