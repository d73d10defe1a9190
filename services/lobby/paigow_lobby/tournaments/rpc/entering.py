"""The RPCs that enter a tournament and leave it."""

import contextlib

from paigow_api.v1 import tournament_pb2 as pb
from paigow_api.v1.events_pb2 import EntrantJoined, RequestStamp
from paigow_api.v1.internal_pb2 import ExcuseRequest, StoredTournament
from paigow_api.v1.internal_pb2_grpc import TableInternalServiceStub
from paigow_lobby.tournaments.domain import entries
from paigow_lobby.tournaments.fees import Fees
from paigow_lobby.tournaments.recorder import Recorder
from paigow_lobby.tournaments.rpc.access import Access, shown
from paigow_runtime.outages import OUTAGES
from paigow_runtime.peers import Peers
from paigow_runtime.requests import checked_entropy, request_id_hash
from paigow_runtime.tokens import Caller


class EnteringApi:
    def __init__(self, access: Access, recorder: Recorder, fees: Fees, peers: Peers) -> None:
        self._access = access
        self._recorder = recorder
        self._fees = fees
        self._peers = peers

    async def enter_tournament(
        self, request: pb.EnterTournamentRequest, caller: Caller
    ) -> pb.EnterTournamentResponse:
        entropy = checked_entropy("entropy", request.entropy)
        stamp = _stamp("enter", request.request_id, caller)
        joined = EntrantJoined(player_id=caller.id, bot=caller.bot, entropy=entropy)
        plan = await self._access.plan(
            caller, request.tournament_id, request.invitation, to_enter=True
        )
        state, summary = await self._recorder.run(
            plan.tournament_id, lambda state, now_ms: entries.enter(state, now_ms, joined, stamp)
        )
        # If this call ends here, the director fetches the fee.
        if (entrant := state.entrants.get(caller.id)) and entrant.buy_in:
            _, summary = await self._fees.fetch(state, caller.id)
        return pb.EnterTournamentResponse(tournament=shown(summary, plan, caller))

    async def leave_tournament(
        self, request: pb.LeaveTournamentRequest, caller: Caller
    ) -> pb.LeaveTournamentResponse:
        stamp = _stamp("leave", request.request_id, caller)
        plan = await self._access.plan(caller, request.tournament_id)
        state, summary = await self._recorder.run(
            plan.tournament_id, lambda state, _: entries.leave(state, stamp)
        )
        # Failing that, their table waits for them once.
        with contextlib.suppress(*OUTAGES):
            await self._excuse(state, caller.id)
        return pb.LeaveTournamentResponse(tournament=shown(summary, plan, caller))

    async def _excuse(self, state: StoredTournament, player_id: str) -> None:
        for table in state.tables:
            if any(player.player_id == player_id for player in table.players):
                request = ExcuseRequest(table_id=table.table_id, player_id=player_id)
                await self._peers.call(TableInternalServiceStub(self._peers.table).Excuse, request)


def _stamp(command: str, request_id: str, caller: Caller) -> RequestStamp:
    stamp = RequestStamp(player_id=caller.id)
    if request_id:
        stamp.id_hash = request_id_hash(command + request_id_hash(request_id).hex())
    return stamp
