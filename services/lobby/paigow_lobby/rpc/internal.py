"""The RPCs by which the other services learn about players."""

from paigow_api.errors import invalid
from paigow_api.log import is_player_id
from paigow_api.v1 import internal_pb2 as pb
from paigow_lobby.domain.names import player_name
from paigow_lobby.store import restrictions, unranked
from paigow_lobby.store.players import Players
from paigow_runtime.database import Database
from paigow_runtime.tokens import Caller


class InternalApi:
    def __init__(self, database: Database, players: Players) -> None:
        self._database = database
        self._players = players

    async def list_ended_sessions(
        self, request: pb.ListEndedSessionsRequest, caller: Caller
    ) -> pb.ListEndedSessionsResponse:
        return await restrictions.read(self._database)

    async def create_hosted_bot(
        self, request: pb.CreateHostedBotRequest, caller: Caller
    ) -> pb.CreateHostedBotResponse:
        session = await self._players.create(player_name(request.name), None, True, member=True)
        return pb.CreateHostedBotResponse(session=session)

    async def list_unranked_players(
        self, request: pb.ListUnrankedPlayersRequest, caller: Caller
    ) -> pb.ListUnrankedPlayersResponse:
        if request.page_token and not is_player_id(request.page_token):
            raise invalid("page_token", "is not from an earlier page")
        digest, zone = await unranked.digest_and_zone(self._database)
        if request.digest == digest:
            return pb.ListUnrankedPlayersResponse(unchanged=True, time_zone=zone)
        ids, token = await unranked.page(self._database, request.page_token)
        return pb.ListUnrankedPlayersResponse(player_ids=ids, next_page_token=token, time_zone=zone)

    async def get_joining_time(
        self, request: pb.GetJoiningTimeRequest, caller: Caller
    ) -> pb.GetJoiningTimeResponse:
        if not is_player_id(request.player_id):
            return pb.GetJoiningTimeResponse()
        return pb.GetJoiningTimeResponse(at_us=await self._players.joined_at_us(request.player_id))

    async def list_players(
        self, request: pb.ListPlayersRequest, caller: Caller
    ) -> pb.ListPlayersResponse:
        players = await self._players.with_ids(list(request.player_ids), request.skip_guests)
        return pb.ListPlayersResponse(players=players)
