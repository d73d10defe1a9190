"""Tells the table service that players can reach it, so that their clocks may run.

The answer says which replica has each shard.
"""

from paigow_api.v1.admin_pb2 import Replica
from paigow_api.v1.internal_pb2 import CheckInRequest, ReportGatewayRequest
from paigow_api.v1.internal_pb2_grpc import TableInternalServiceStub
from paigow_gateway.cluster.replicas import TableReplicas
from paigow_runtime.admin.roll_call import ANSWER_SECONDS
from paigow_runtime.outages import repeatedly
from paigow_runtime.peers import Peers

CHECK_IN_SECONDS = 0.5


async def keep_checking_in(peers: Peers, replicas: TableReplicas) -> None:
    rpc = TableInternalServiceStub(peers.table).CheckIn

    async def check_in() -> None:
        # The wait is short, so that one frozen replica does not silence us.
        heard = await rpc(CheckInRequest(), timeout=2 * CHECK_IN_SECONDS, metadata=peers.headers())
        replicas.follow(heard.shard_owners)

    await repeatedly("check in", CHECK_IN_SECONDS, check_in)


async def keep_reporting(peers: Peers, replica: Replica) -> None:
    """Reports this gateway to the table service, so that `paigow admin status` lists it."""
    rpc = TableInternalServiceStub(peers.table).ReportGateway
    request = ReportGatewayRequest(replica=replica)
    await repeatedly("answer the roll call", ANSWER_SECONDS, lambda: peers.call(rpc, request))
