"""Asks settlement for the chips of a buy-in that the log has reserved."""

from collections.abc import Awaitable, Callable

from paigow_api.errors import Refusal
from paigow_api.retries import retrying
from paigow_api.v1.internal_pb2 import BuyInRequest, BuyInResponse
from paigow_runtime.clock import Clock
from paigow_table.domain.state import Seat

# Long enough to ride out a restart, and short enough not to hold a seat for nothing. Giving up
# is safe: the logged cancellation refunds a call that got through, or bars one that comes late.
BUY_IN_SECONDS = 6.0

BuyInCall = Callable[[BuyInRequest], Awaitable[BuyInResponse]]


class Cashier:
    def __init__(self, buy_in: BuyInCall, clock: Clock) -> None:
        self._buy_in = buy_in
        self._clock = clock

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
                lambda: self._buy_in(request), BUY_IN_SECONDS, self._clock.monotonic
            )
        except Refusal as refusal:
            return refusal
        return answer.amount
