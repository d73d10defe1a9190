"""The ways in which a player can reach a table. None retries: a refusal ends the run."""

import itertools
from typing import Protocol

import grpc

from paigow_api import refusals
from paigow_api.channels import bearer
from paigow_api.status import from_rpc_error
from paigow_api.stream import OnUpdate, PlayStream
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.play_pb2 import Command
from paigow_api.v1.table_pb2_grpc import TableServiceStub
from paigow_tools.bench.plan import Plan

# Without these, gRPC would put every channel on one connection.
_OWN_CONNECTION = (("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0))


class Link(Protocol):
    async def watch(self, table_id: str, on_update: OnUpdate) -> None: ...

    async def deal(self, request: pb.DealRequest) -> int:
        """Deals, and returns the seq that acknowledges it."""

    async def cut(self, request: pb.CutRequest) -> bool:
        """Cuts, and returns whether that was in time."""

    async def submit(self, request: pb.SubmitRequest) -> int: ...


class StreamLink:
    def __init__(self, stream: PlayStream, token: str) -> None:
        self._send = stream.send
        self._who = stream.new_identity(), token

    async def watch(self, table_id: str, on_update: OnUpdate) -> None:
        request = pb.WatchTableRequest(table_id=table_id)
        await self._send(*self._who, Command(watch_table=request), on_update)

    async def deal(self, request: pb.DealRequest) -> int:
        return (await self._send(*self._who, Command(deal=request))).deal.seq

    async def cut(self, request: pb.CutRequest) -> bool:
        try:
            await self._send(*self._who, Command(cut=request))
        except refusals.StaleRound:
            return False
        return True

    async def submit(self, request: pb.SubmitRequest) -> int:
        return (await self._send(*self._who, Command(submit=request))).submit.seq


class UnaryLink:
    def __init__(self, channel: grpc.aio.Channel, token: str) -> None:
        self._stub = TableServiceStub(channel)
        self._headers = bearer(token)

    async def watch(self, table_id: str, on_update: OnUpdate) -> None:
        request = pb.WatchTableRequest(table_id=table_id)
        async for update in self._stub.WatchTable(request, metadata=self._headers):
            on_update(update)

    async def deal(self, request: pb.DealRequest) -> int:
        return (await self._stub.Deal(request, metadata=self._headers)).seq

    async def cut(self, request: pb.CutRequest) -> bool:
        try:
            await self._stub.Cut(request, metadata=self._headers)
        except grpc.aio.AioRpcError as error:
            if not isinstance(from_rpc_error(error), refusals.StaleRound):
                raise
            return False
        return True

    async def submit(self, request: pb.SubmitRequest) -> int:
        return (await self._stub.Submit(request, metadata=self._headers)).seq


class Links:
    """Opens each player's link as the plan says. Use it with `async with`."""

    def __init__(self, address: str, tls: grpc.ChannelCredentials | None, plan: Plan) -> None:
        self._address, self._tls, self._plan = address, tls, plan
        self._channels: list[grpc.aio.Channel] = []
        self._streams: list[PlayStream] = []
        self._opened = itertools.count()

    def open(self, token: str) -> Link:
        if self._plan.streams == "unary":
            return UnaryLink(self._channel(), token)
        if self._plan.streams == "player" or not self._streams:
            self._streams.append(PlayStream(self._channel()))
        return StreamLink(self._streams[-1], token)

    def _channel(self) -> grpc.aio.Channel:
        if len(self._channels) < self._plan.connections:
            self._channels.append(
                grpc.aio.secure_channel(self._address, self._tls, _OWN_CONNECTION)
                if self._tls
                else grpc.aio.insecure_channel(self._address, _OWN_CONNECTION)
            )
        return self._channels[next(self._opened) % self._plan.connections]

    async def __aenter__(self) -> "Links":
        return self

    async def __aexit__(self, *_: object) -> None:
        for stream in self._streams:
            await stream.close()
        for channel in self._channels:
            await channel.close()
