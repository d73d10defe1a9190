"""Fetches an entry fee that a tournament's log has reserved, and logs what came of it."""

from paigow_api.errors import Reason, Refusal
from paigow_api.retries import retrying
from paigow_api.v1.internal_pb2 import BuyInRequest, StoredTournament
from paigow_api.v1.internal_pb2_grpc import SettlementInternalServiceStub
from paigow_lobby.tournaments.domain import entries
from paigow_lobby.tournaments.recorder import Outcome, Recorder
from paigow_runtime.peers import Peers

# Giving up is safe: the logged cancellation refunds a call that got through, or bars a late one.
FETCH_SECONDS = 6.0


class Fees:
    def __init__(self, peers: Peers, recorder: Recorder) -> None:
        self._peers = peers
        self._buy_in = SettlementInternalServiceStub(peers.settlement).BuyIn
        self._recorder = recorder

    async def fetch(self, state: StoredTournament, player_id: str) -> Outcome:
        """Refuses if the player has not paid. Any number of callers may fetch one fee."""
        entrant = state.entrants[player_id]
        request = BuyInRequest(
            table_id=state.tournament_id,
            buy_in=entrant.buy_in,
            player_id=player_id,
            bot=entrant.bot,
            amount=state.rules.fee,
        )
        refusal = await self._ask(request)
        reason = refusal.reason if refusal else None
        after = await self._recorder.run(
            state.tournament_id,
            lambda now, _: entries.finish_fee(now, player_id, request.buy_in, reason),
        )
        if player_id in after.state.entrants:
            return after
        if after.state.ended_at_ms:
            raise entries.too_late(after.state)
        # Settlement does not allow a buy-in that another caller has given up on.
        if refusal is None or reason is Reason.NOT_ALLOWED:
            raise Refusal(Reason.UNAVAILABLE, "the fee did not arrive in time; try again")
        raise refusal

    async def _ask(self, request: BuyInRequest) -> Refusal | None:
        try:
            await retrying(lambda: self._peers.call(self._buy_in, request), FETCH_SECONDS)
        except Refusal as refusal:
            return refusal
        return None
