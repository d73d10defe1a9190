"""Puts new chips in a player's wallet."""

from typing import NamedTuple

from paigow_api import Refusal
from paigow_api.retries import new_request_id
from paigow_api.v1.admin_pb2 import GrantChipsRequest, GrantChipsResponse
from paigow_api.v1.admin_pb2_grpc import SettlementAdminServiceStub
from paigow_api.v1.lobby_pb2 import Player
from paigow_tools.errors import CannotRun
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.players import find_one_player


class Grant(NamedTuple):
    player: Player
    request_id: str
    response: GrantChipsResponse


async def grant_chips(
    operator: Staff, name_or_id: str, chips: int, reason: str, request_id: str | None
) -> Grant:
    """Pays once for each request id. If the outcome is unknown, the error names the id to reuse."""
    player = await find_one_player(operator, name_or_id)
    request_id = request_id or new_request_id()
    request = GrantChipsRequest(
        player_id=player.player_id, chips=chips, reason=reason, request_id=request_id
    )
    rpc = SettlementAdminServiceStub(operator.channel).GrantChips
    try:
        return Grant(player, request_id, await operator.call(rpc, request))
    except Refusal as refusal:
        if not refusal.retryable:
            raise
        again = f"It may have been paid: run this again with --id {request_id} to pay it once"
        raise CannotRun(f"{refusal.message}. {again}") from None
