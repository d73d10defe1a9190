"""Serves the public RPCs by gRPC."""

import contextlib
from collections.abc import AsyncGenerator, AsyncIterator

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

from paigow_api.errors import Refusal
from paigow_api.v1.play_pb2 import PlayRequest
from paigow_gateway.cluster.replicas import TableReplicas
from paigow_gateway.cluster.routes import public_methods
from paigow_gateway.cluster.update_encoder import UpdateEncoder
from paigow_gateway.rpc.forwarding import Forwarding, Sender
from paigow_gateway.rpc.play import OWN_REFUSALS, MergedStream, as_queued
from paigow_runtime.guard import Guard
from paigow_runtime.rpc import Context, headers_of, peer_of, refuse, write


class Proxy:
    def __init__(self, forwarding: Forwarding, replicas: TableReplicas, guard: Guard) -> None:
        self._forwarding = forwarding
        self._replicas = replicas
        self._encoder = UpdateEncoder(as_queued)
        self._guard = guard

    def handler(self, service: ServiceDescriptor) -> grpc.GenericRpcHandler:
        handlers = {method.name: self._pass_on(method) for method in public_methods(service)}
        return grpc.method_handlers_generic_handler(service.full_name, handlers)

    def _sender(self, context: Context) -> Sender:
        pairs = context.invocation_metadata() or ()
        forwarded_for = ",".join(str(value) for key, value in pairs if key == "x-forwarded-for")
        return self._forwarding.sender(peer_of(context), forwarded_for, headers_of(context))

    async def _play(self, requests: AsyncIterator[bytes], context: Context) -> None:
        try:
            with self._forwarding.stream_slot(self._sender(context)):
                await self._merge(requests, context)
        except Refusal as refusal:
            await refuse(context, refusal)

    async def _merge(self, requests: AsyncIterator[bytes], context: Context) -> None:
        try:
            stream = MergedStream(self._replicas, self._encoder, self._guard, headers_of(context))
            parsed = (PlayRequest.FromString(request) async for request in requests)
            await _write_all(stream.serve(parsed), context)
        except Exception as error:
            await refuse(context, error, OWN_REFUSALS)

    def _pass_on(self, method: MethodDescriptor) -> "grpc.RpcMethodHandler[bytes, bytes]":
        if method.full_name == "paigow.v1.PlayService.Play":
            return grpc.stream_stream_rpc_method_handler(self._play)

        async def unary(request: bytes, context: Context) -> bytes:
            sender, seconds = self._sender(context), context.time_remaining()
            try:
                return await self._forwarding.call(method, request, sender, seconds)
            except Refusal as refusal:
                await refuse(context, refusal)

        async def server_stream(request: bytes, context: Context) -> None:
            responses = self._forwarding.stream(method, request, self._sender(context))
            try:
                await _write_all(responses, context)
            except Refusal as refusal:
                await refuse(context, refusal)

        if method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(server_stream)
        return grpc.unary_unary_rpc_method_handler(unary)


async def _write_all(responses: AsyncGenerator[bytes], context: Context) -> None:
    async with contextlib.aclosing(responses):
        async for response in responses:
            if not await write(context, response):
                return
