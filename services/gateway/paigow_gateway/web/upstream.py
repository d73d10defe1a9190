"""Carries a browser's other calls to the public gRPC API. Each service checks the token itself."""

import asyncio
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor

from paigow_api.errors import invalid
from paigow_api.retries import ATTEMPT_SECONDS
from paigow_api.v1.access_pb2 import ROLE_ANYONE, ROLE_PLAYER
from paigow_gateway.cluster.replicas import TableReplicas
from paigow_gateway.cluster.routes import public_methods, public_services, upstream_headers
from paigow_gateway.web.frames import Call, message_json
from paigow_runtime.guard import allowed_roles
from paigow_runtime.limits import Capacity
from paigow_runtime.peers import Peers
from paigow_runtime.rpc import method_path

OnUpdate = Callable[[str], None]


class Browser(NamedTuple):
    """Where one socket's calls come from, and its identity at the table replicas."""

    address: str
    page_url: str
    identity: int


class _Route(NamedTuple):
    method: MethodDescriptor
    channel: grpc.aio.Channel


class Upstream:
    def __init__(self, peers: Peers, replicas: TableReplicas, calls_at_once: Capacity) -> None:
        self._peers = peers
        self._replicas = replicas
        self._calls_at_once = calls_at_once
        self._routes = {
            f"{service.name}/{method.name}": _Route(method, channel)
            for service, channel in public_services(peers).items()
            for method in public_methods(service)
            if _is_for_players(method)
        }

    def add_browser(self, address: str, page_url: str) -> Browser:
        return Browser(address, page_url, self._replicas.new_identity())

    def remove_browser(self, browser: Browser) -> None:
        self._replicas.renew(browser.identity, "")

    async def forward(self, call: Call, browser: Browser, on_update: OnUpdate) -> str:
        """Returns the response as JSON. A stream's is `{}`, after its updates go to `on_update`."""
        if (route := self._routes.get(call.name)) is None:
            raise invalid("call", "is not one that a browser may make")
        request = call.message(message_factory.GetMessageClass(route.method.input_type))
        if route.method.server_streaming:
            return await self._rpc(route, request, call.token, browser, on_update)
        with self._calls_at_once:
            async with asyncio.timeout(ATTEMPT_SECONDS):
                return await self._rpc(route, request, call.token, browser, on_update)

    async def _rpc(
        self, route: _Route, request: Any, token: str, browser: Browser, on_update: OnUpdate
    ) -> str:
        path, encoded = method_path(route.method), request.SerializeToString()
        parse = message_factory.GetMessageClass(route.method.output_type).FromString
        headers = upstream_headers(self._peers, token, browser.address)
        rpc: Any
        if not route.method.server_streaming:
            rpc = route.channel.unary_unary(path)
            return message_json(parse(await rpc(encoded, metadata=headers)))
        rpc = route.channel.unary_stream(path)
        stream = rpc(encoded, metadata=headers)
        try:
            async for update in stream:
                on_update(_update_json(parse, update))
        finally:
            stream.cancel()
        return "{}"


@lru_cache(8)
def _update_json(parse: Callable[[bytes], Any], update: bytes) -> str:
    """Encodes an update once, though every watcher of a list is sent the same one."""
    return message_json(parse(update))


def _is_for_players(method: MethodDescriptor) -> bool:
    roles = allowed_roles(method)
    return not method.client_streaming and (ROLE_PLAYER in roles or ROLE_ANYONE in roles)
