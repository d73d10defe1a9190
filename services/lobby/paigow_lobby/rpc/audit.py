"""The RPC that finds, from a name, the ids that the log and the ledger know."""

from paigow_api.v1.audit_pb2 import FindPlayersRequest, FindPlayersResponse
from paigow_lobby.domain.names import player_name
from paigow_lobby.store.players import Players
from paigow_runtime.tokens import Caller


class AuditApi:
    def __init__(self, players: Players) -> None:
        self._players = players

    async def find_players(self, request: FindPlayersRequest, _: Caller) -> FindPlayersResponse:
        name = player_name(request.name)
        if players := await self._players.named(name):
            return FindPlayersResponse(players=players)
        return FindPlayersResponse(longer_names=await self._players.names_starting_with(name))
