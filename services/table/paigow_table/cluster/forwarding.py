"""Passes a call or a watch on to another replica, by gRPC."""

import asyncio
import functools
from typing import Any

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from paigow_api.errors import Reason, Refusal
from paigow_api.v1 import admin_pb2, internal_pb2, table_pb2
from paigow_runtime.guard import FORWARDED
from paigow_runtime.outages import as_refusal
from paigow_runtime.peers import Peers
from paigow_runtime.play.subscription import Subscription, Update, next_order
from paigow_runtime.rpc import method_path
from paigow_runtime.telemetry import traces
from paigow_runtime.tokens import Caller

FORWARD_SECONDS = 12.0
CHANNELS_KEPT = 256

_METHOD_OF_REQUEST: dict[str, MethodDescriptor] = {
    method.input_type.full_name: method
    for service in (
        table_pb2.DESCRIPTOR.services_by_name["TableService"],
        internal_pb2.DESCRIPTOR.services_by_name["TableInternalService"],
        admin_pb2.DESCRIPTOR.services_by_name["TableAdminService"],
    )
    for method in service.methods
}


class GrpcForwarder:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._channel = functools.lru_cache(CHANNELS_KEPT)(peers.open)

    async def call(self, owner: str, request: Message, caller: Caller) -> Any:
        method = _METHOD_OF_REQUEST[request.DESCRIPTOR.full_name]
        rpc: Any = self._channel(owner).unary_unary(method_path(method))
        headers = self._headers(caller) + traces.headers()
        answer = await rpc(request.SerializeToString(), metadata=headers, timeout=FORWARD_SECONDS)
        return message_factory.GetMessageClass(method.output_type).FromString(answer)

    def watch(
        self, owner: str, request: Message, caller: Caller, subscription: Subscription
    ) -> None:
        method = _METHOD_OF_REQUEST[request.DESCRIPTOR.full_name]
        rpc: Any = self._channel(owner).unary_stream(method_path(method))
        call = rpc(request.SerializeToString(), metadata=self._headers(caller))
        pump = asyncio.create_task(_pump(call, subscription))
        subscription.on_end = lambda: (call.cancel(), pump.cancel())
        subscription.start()

    def _headers(self, caller: Caller) -> tuple[tuple[str, str], ...]:
        return (*self._peers.headers(caller.token), (FORWARDED, "1"))


async def _pump(call: Any, subscription: Subscription) -> None:
    try:
        async for encoded in call:
            subscription.push(Update(next_order(), encoded))
    except grpc.aio.AioRpcError as error:
        refusal = as_refusal(error)
        if refusal.reason is Reason.TOKEN_EXPIRED:
            # The watcher may have given us a newer token than the one that we passed on.
            refusal = Refusal(Reason.RESUME, "watch again from your last update")
        subscription.end(refusal)
    else:
        subscription.end()
