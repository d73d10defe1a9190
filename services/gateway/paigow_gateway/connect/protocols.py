"""Has connectrpc speak both protocols, and passes each call on as the gRPC proxy does."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from functools import partial
from typing import Any

from aiohttp import web
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass

from paigow_api.errors import Refusal, invalid
from paigow_api.retries import ATTEMPT_SECONDS
from paigow_gateway.connect.asgi import run_asgi
from paigow_gateway.connect.codecs import BinaryCodec, JsonCodec, Response
from paigow_gateway.connect.refusals import ReasonTrailer, RefusedCall
from paigow_gateway.rpc.forwarding import Forwarding, Sender
from paigow_runtime.service import MAX_REQUEST_BYTES

ENVELOPE_BYTES = 5

Context = RequestContext[Any, Any]


class Protocols(ConnectASGIApplication[None]):
    def __init__(self, forwarding: Forwarding, methods: Mapping[str, MethodDescriptor]) -> None:
        self._forwarding = forwarding
        endpoints: Any = {path: self._endpoint(method) for path, method in methods.items()}
        codecs: Any = BinaryCodec(), JsonCodec()
        super().__init__(
            service=None,
            endpoints=lambda _: endpoints,
            interceptors=[ReasonTrailer()],
            # `_read_body` has the limit, since the library's own refusal would have no reason.
            read_max_bytes=None,
            compressions=(),
            codecs=codecs,
        )

    @property
    def path(self) -> str:
        return "/"

    async def serve(self, request: web.Request, headers: Mapping[str, str]) -> web.StreamResponse:
        return await run_asgi(self, request, partial(_read_body, request), headers)

    def _endpoint(self, method: MethodDescriptor) -> Endpoint[Any, Any]:
        response_class = GetMessageClass(method.output_type)

        # At the caller's deadline the library cancels these, and with them the calls upstream.
        async def unary(request: bytes, context: Context) -> Response:
            try:
                encoded = await self._forwarding.call(method, request, self._sender(context))
            except Refusal as refusal:
                raise RefusedCall(refusal) from None
            return Response(response_class, encoded)

        async def stream(request: bytes, context: Context) -> AsyncIterator[Response]:
            responses = self._forwarding.stream(method, request, self._sender(context))
            try:
                async with contextlib.aclosing(responses):
                    async for encoded in responses:
                        yield Response(response_class, encoded)
            except Refusal as refusal:
                raise RefusedCall(refusal) from None

        info: MethodInfo[Any, Any] = MethodInfo(
            name=method.name,
            service_name=method.containing_service.full_name,
            input=GetMessageClass(method.input_type),
            output=response_class,
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
        )
        if method.server_streaming:
            return Endpoint.server_stream(info, stream)
        return Endpoint.unary(info, unary)

    def _sender(self, context: Context) -> Sender:
        headers, peer = context.request_headers, (context.client_address or "").rpartition(":")[0]
        return self._forwarding.sender(peer, ",".join(headers.getall("x-forwarded-for")), headers)


async def _read_body(request: web.Request) -> bytes:
    try:
        async with asyncio.timeout(ATTEMPT_SECONDS):
            return await request.clone(client_max_size=MAX_REQUEST_BYTES + ENVELOPE_BYTES).read()
    except web.HTTPRequestEntityTooLarge:
        raise RefusedCall(invalid("message", "is too large")) from None
    except (TimeoutError, web.RequestPayloadError):
        raise RefusedCall(invalid("message", "did not arrive whole")) from None
