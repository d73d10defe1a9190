"""Tells the table service that players can reach it, so that their clocks may run.

The answer says which replica has each shard.
"""

import asyncio

from paigow_api.v1.admin_pb2 import Replica
from paigow_api.v1.internal_pb2 import CheckInRequest, ReportGatewayRequest
from paigow_api.v1.internal_pb2_grpc import TableInternalServiceStub
from paigow_gateway.cluster.replicas import TableReplicas
from paigow_runtime.admin.roll_call import ANSWER_SECONDS
from paigow_runtime.outages import repeatedly, retry_while_unavailable
from paigow_runtime.peers import Peers

CHECK_IN_SECONDS = 0.5
# After losing a replica we ask more often, so that its watchers resume at their new owners.
HURRIED_SECONDS = 0.05
HURRIED_CHECK_INS = 25


async def keep_checking_in(peers: Peers, replicas: TableReplicas) -> None:
    rpc = TableInternalServiceStub(peers.table).CheckIn

    async def check_in() -> None:
        # The wait is short, so that one frozen replica does not silence us.
        heard = await rpc(CheckInRequest(), timeout=2 * CHECK_IN_SECONDS, metadata=peers.headers())
        replicas.follow(heard.shard_owners)

    connected: set[str] = set()
    hurried = 0
    while True:
        await retry_while_unavailable("check in", check_in)
        before, connected = connected, replicas.connected()
        hurried = HURRIED_CHECK_INS if before - connected else max(hurried - 1, 0)
        await asyncio.sleep(HURRIED_SECONDS if hurried else CHECK_IN_SECONDS)


async def keep_reporting(peers: Peers, replica: Replica) -> None:
    """Reports this gateway to the table service, so that `paigow admin status` lists it."""
    rpc = TableInternalServiceStub(peers.table).ReportGateway
    request = ReportGatewayRequest(replica=replica)
    await repeatedly("answer the roll call", ANSWER_SECONDS, lambda: peers.call(rpc, request))
