"""An idle gRPC connection to another replica, whose closing is the first sign of its death."""

import grpc

from paigow_runtime.peers import Peers

_READY = grpc.ChannelConnectivity.READY


class GrpcLink:
    def __init__(self, peers: Peers, address: str) -> None:
        self._channel = peers.open(address)

    async def until_open(self) -> None:
        await self._channel.channel_ready()

    async def until_closed(self) -> None:
        await self._channel.wait_for_state_change(_READY)

    async def aclose(self) -> None:
        await self._channel.close()
