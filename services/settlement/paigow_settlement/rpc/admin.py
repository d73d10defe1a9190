"""The RPCs by which operators look after the ledger."""

from paigow_api.errors import invalid
from paigow_api.v1 import admin_pb2 as pb
from paigow_api.v1.lobby_pb2 import GetPlayersRequest, Player
from paigow_api.v1.lobby_pb2_grpc import LobbyServiceStub
from paigow_api.v1.settlement_pb2 import GetBalanceRequest
from paigow_runtime.admin import roll_call
from paigow_runtime.admin.acts import NewAct, one_line, page_of_acts
from paigow_runtime.database import Database
from paigow_runtime.peers import Peers
from paigow_runtime.tokens import Caller
from paigow_settlement.rpc.wallets import WalletsApi
from paigow_settlement.settings import MAX_GRANT
from paigow_settlement.store.wallets import Wallets


class AdminApi:
    def __init__(
        self, database: Database, wallets: Wallets, wallets_api: WalletsApi, peers: Peers
    ) -> None:
        self._database = database
        self._wallets = wallets
        self._wallets_api = wallets_api
        self._peers = peers

    async def describe_settlement(
        self, request: pb.DescribeSettlementRequest, caller: Caller
    ) -> pb.DescribeSettlementResponse:
        return pb.DescribeSettlementResponse(
            replicas=await roll_call.present(self._database),
            progress=await roll_call.progress(self._database),
        )

    async def grant_chips(
        self, request: pb.GrantChipsRequest, caller: Caller
    ) -> pb.GrantChipsResponse:
        player_id, chips = request.player_id, request.chips
        if not 0 < chips <= MAX_GRANT:
            raise invalid("chips", f"must be from 1 to {MAX_GRANT:,}")
        if not one_line("reason", request.reason):
            raise invalid("reason", "is missing")
        if not request.request_id:
            raise invalid("request_id", "is missing")
        player = await self._player(player_id, caller)
        act = NewAct("grant", player_id, f"{chips:,} chips", request.reason, request.request_id)
        entry_id, is_new = await self._wallets.grant(player_id, player.bot, chips, caller, act)
        after = await self._wallets_api.get_balance(GetBalanceRequest(player_id=player_id), caller)
        return pb.GrantChipsResponse(entry_id=entry_id, retried=not is_new, balance=after.balance)

    async def _player(self, player_id: str, caller: Caller) -> Player:
        """Asks the lobby, which alone knows who exists, so that a mistyped id opens no wallet."""
        rpc = LobbyServiceStub(self._peers.lobby).GetPlayers
        asked = GetPlayersRequest(player_ids=[player_id])
        for player in (await self._peers.call(rpc, asked, token=caller.token)).players:
            return player
        raise invalid("player_id", "is not a player's")

    async def list_settlement_acts(
        self, request: pb.ListSettlementActsRequest, caller: Caller
    ) -> pb.ListSettlementActsResponse:
        return pb.ListSettlementActsResponse(page=await page_of_acts(self._database, request.query))
