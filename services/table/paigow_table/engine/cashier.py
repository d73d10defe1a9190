"""Asks settlement for the chips of a buy-in that the log has reserved."""

from paigow_api.errors import Refusal
from paigow_api.retries import retrying
from paigow_api.v1.internal_pb2 import BuyInRequest
from paigow_api.v1.internal_pb2_grpc import SettlementInternalServiceStub
from paigow_runtime.peers import Peers
from paigow_table.domain.state import Seat

# Long enough to ride out a restart, and short enough not to hold a seat for nothing. Giving up
# is safe: the logged cancellation refunds a call that got through, or bars one that comes late.
BUY_IN_SECONDS = 6.0


class Cashier:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._settlement = SettlementInternalServiceStub(peers.settlement)

    async def fetch_chips(self, table_id: str, seat: Seat) -> int | Refusal:
        assert seat.buy_in is not None
        request = BuyInRequest(
            table_id=table_id,
            buy_in=seat.buy_in.id,
            player_id=seat.player,
            bot=seat.bot,
            amount=seat.buy_in.amount,
            or_less=seat.buy_in.or_less,
        )
        try:
            answer = await retrying(
                lambda: self._peers.call(self._settlement.BuyIn, request), BUY_IN_SECONDS
            )
        except Refusal as refusal:
            return refusal
        return answer.amount
