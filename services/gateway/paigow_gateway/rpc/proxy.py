"""Passes public gRPC calls on. Each service checks the token itself."""

import contextlib
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError

from paigow_api.errors import Reason, Refusal
from paigow_api.retries import ATTEMPT_SECONDS
from paigow_api.v1.access_pb2 import ROLE_SERVICE
from paigow_api.v1.play_pb2 import PlayRequest
from paigow_gateway.client_address import client_address
from paigow_gateway.cluster.replicas import TableReplicas
from paigow_gateway.cluster.routes import upstream_headers
from paigow_gateway.rpc.play import OWN_REFUSALS, MergedStream, UpdateEncoder
from paigow_gateway.settings import GatewaySettings
from paigow_runtime.guard import Guard, allowed_roles, bearer_token
from paigow_runtime.limits import Quota
from paigow_runtime.peers import Peers
from paigow_runtime.play.stream import WAIT_FOR_OTHERS
from paigow_runtime.rpc import (
    Context,
    headers_of,
    method_path,
    peer_of,
    refuse,
    snake_case,
    traced,
    write,
)
from paigow_runtime.telemetry import traces

if TYPE_CHECKING:
    from paigow_runtime.telemetry.tracer import Tracer


class Proxy:
    def __init__(
        self,
        peers: Peers,
        replicas: TableReplicas,
        guard: Guard,
        settings: GatewaySettings,
        tracer: "Tracer | None" = None,
    ) -> None:
        self._replicas = replicas
        self._encoder = UpdateEncoder()
        self._tracer = tracer
        self._guard = guard
        self._peers = peers
        self._proxies = settings.proxies
        self._streams = Quota("streams from one address", settings.streams_per_address)

    def handler(
        self, service: ServiceDescriptor, channel: grpc.aio.Channel
    ) -> grpc.GenericRpcHandler:
        handlers = {
            method.name: self._pass_on(method, channel)
            for method in service.methods
            # Our credential goes with every call, so it must never open one.
            if ROLE_SERVICE not in allowed_roles(method)
        }
        return grpc.method_handlers_generic_handler(service.full_name, handlers)

    def _address(self, context: Context) -> str:
        pairs = context.invocation_metadata() or ()
        forwarded_for = ",".join(str(value) for key, value in pairs if key == "x-forwarded-for")
        return client_address(peer_of(context), forwarded_for, self._proxies)

    def _headers(self, context: Context) -> tuple[tuple[str, str], ...]:
        token = bearer_token(headers_of(context))
        return upstream_headers(self._peers, token, self._address(context))

    @contextlib.asynccontextmanager
    async def _stream_slot(self, context: Context) -> AsyncIterator[None]:
        try:
            with self._streams.held(self._address(context)), self._guard.streams_at_once:
                yield
        except Refusal as refusal:
            await refuse(context, refusal, OWN_REFUSALS)

    async def _play(self, requests: AsyncIterator[bytes], context: Context) -> None:
        async with self._stream_slot(context):
            try:
                stream = MergedStream(
                    self._replicas, self._encoder, self._guard, headers_of(context)
                )
                parsed = (PlayRequest.FromString(request) async for request in requests)
                async with contextlib.aclosing(stream.serve(parsed)) as responses:
                    async for response in responses:
                        if not await write(context, response):
                            return
            except Exception as error:
                await refuse(context, error, OWN_REFUSALS)

    def _chooser(
        self, method: MethodDescriptor, channel: grpc.aio.Channel
    ) -> Callable[[bytes], grpc.aio.Channel]:
        """Returns what picks a request's channel: a table's calls go to the replica that has it."""
        if method.containing_service.name != "TableService":
            return lambda _: channel
        parse = message_factory.GetMessageClass(method.input_type).FromString

        def choose(request: bytes) -> grpc.aio.Channel:
            try:
                return self._replicas.replica_for(parse(request)).channel
            except DecodeError:
                return channel  # The service says what is wrong.

        return choose

    def _pass_on(
        self, method: MethodDescriptor, channel: grpc.aio.Channel
    ) -> "grpc.RpcMethodHandler[bytes, bytes]":
        if method.full_name == "paigow.v1.PlayService.Play":
            return grpc.stream_stream_rpc_method_handler(self._play)
        path, channel_for = method_path(method), self._chooser(method, channel)
        # A call that waits for other players' shares must not crowd them out.
        waits = snake_case(method.name) in WAIT_FOR_OTHERS
        capacity = self._guard.streams_at_once if waits else self._guard.calls_at_once

        async def answer(request: bytes, context: Context) -> bytes:
            timeout = min(context.time_remaining() or ATTEMPT_SECONDS, ATTEMPT_SECONDS)
            with capacity:
                rpc: Any = channel_for(request).unary_unary(path)
                headers = self._headers(context) + traces.headers()
                response: bytes = await rpc(request, metadata=headers, timeout=timeout)
            return response

        answer_in_span = traced(method, answer, self._tracer)

        async def unary(request: bytes, context: Context) -> bytes:
            try:
                return await answer_in_span(request, context)
            except Refusal as refusal:
                await refuse(context, refusal, OWN_REFUSALS)
            except grpc.aio.AioRpcError as error:
                # The service has counted its own refusals, which have trailers.
                await refuse(context, error, None if error.trailing_metadata() else OWN_REFUSALS)

        async def server_stream(request: bytes, context: Context) -> None:
            async with self._stream_slot(context):
                rpc: Any = channel_for(request).unary_stream(path)
                await _copy_down(rpc(request, metadata=self._headers(context)), context)

        if method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(server_stream)
        return grpc.unary_unary_rpc_method_handler(unary)


async def _copy_down(call: Any, context: Context) -> None:
    try:
        async for response in call:
            if not await write(context, response):
                return
    except grpc.aio.AioRpcError as error:
        # A write that races a break is reported as INTERNAL, with no trailers.
        broken = error.code() == grpc.StatusCode.INTERNAL and not error.trailing_metadata()
        await refuse(context, Refusal(Reason.UNAVAILABLE, "the stream broke") if broken else error)
    finally:
        call.cancel()
