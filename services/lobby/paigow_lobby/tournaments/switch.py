"""Holds tournaments off while the operator wishes, or while any replica could not read them."""

import asyncio

import grpc

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.admin_pb2 import Replica
from paigow_api.v1.internal_pb2 import ListReplicasRequest
from paigow_api.v1.internal_pb2_grpc import RollCallServiceStub
from paigow_runtime.admin import roll_call
from paigow_runtime.database import Database
from paigow_runtime.peers import Peers

ASKED = ("table", "settlement")


class Switch:
    def __init__(self, is_wanted: bool, database: Database, peers: Peers) -> None:
        self._is_wanted = is_wanted
        self._database = database
        self._peers = peers

    async def require_on(self) -> None:
        if not self._is_wanted:
            raise Refusal(Reason.TOURNAMENTS_OFF, "the operator has turned tournaments off")
        answers = await asyncio.gather(roll_call.present(self._database), *map(self._ask, ASKED))
        replicas = [replica for some in answers for replica in some]
        if any(replica.keeps_old_readers for replica in replicas):
            message = "tournaments are off while PAIGOW_CUT is, which keeps the log as it was"
            raise Refusal(Reason.TOURNAMENTS_OFF, message)
        if behind := {replica.service for replica in replicas if not replica.knows_tournaments}:
            message = f"tournaments wait for newer replicas of: {', '.join(sorted(behind))}"
            raise Refusal(Reason.TOURNAMENTS_OFF, message)

    async def _ask(self, service: str) -> list[Replica]:
        """Lists a service's replicas. The table service's has the gateways too."""
        rpc = RollCallServiceStub(getattr(self._peers, service)).ListReplicas
        try:
            return list((await self._peers.call(rpc, ListReplicasRequest())).replicas)
        except grpc.aio.AioRpcError as error:
            if error.code() is grpc.StatusCode.UNIMPLEMENTED:
                return [Replica(service=service)]
            raise
