"""Asks the services that read the log whether all their replicas know the cut."""

import asyncio

import grpc

from paigow_api.v1.internal_pb2 import ListReplicasRequest
from paigow_api.v1.internal_pb2_grpc import RollCallServiceStub
from paigow_runtime.peers import Peers

ASK_SECONDS = 1.0
READERS = ("lobby", "settlement")


async def ask_readers(peers: Peers) -> dict[str, bool]:
    """Leaves out a service that does not answer."""
    answers = await asyncio.gather(*(_knows_cut(peers, getattr(peers, name)) for name in READERS))
    return {name: knows for name, knows in zip(READERS, answers, strict=True) if knows is not None}


async def _knows_cut(peers: Peers, channel: grpc.aio.Channel) -> bool | None:
    try:
        answer = await RollCallServiceStub(channel).ListReplicas(
            ListReplicasRequest(),
            timeout=ASK_SECONDS,
            metadata=peers.headers(),
            wait_for_ready=True,
        )
    except grpc.aio.AioRpcError as error:
        # A replica from before the cut lacks this call too.
        return False if error.code() is grpc.StatusCode.UNIMPLEMENTED else None
    return all(replica.knows_cut for replica in answer.replicas)
