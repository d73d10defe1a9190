"""Decides which HTTP requests reach an RPC, and tells a browser which pages may read the answer."""

from functools import cached_property
from typing import TYPE_CHECKING

from aiohttp import hdrs, web

from paigow_gateway.rpc.forwarding import Forwarding
from paigow_runtime.rpc import method_path

if TYPE_CHECKING:
    from paigow_gateway.connect.protocols import Protocols

_PATH = "/paigow.v1.{service}/{method}"
# A browser sends none of these to another origin without asking it first.
_GRPC_WEB = ("application/grpc-web", "application/grpc-web+proto", "application/grpc-web+json")
_UNARY_TYPES = ("application/json", "application/proto", *_GRPC_WEB)
_STREAM_TYPES = ("application/connect+json", "application/connect+proto", *_GRPC_WEB)
_PREFLIGHT: dict[str, str] = {
    hdrs.ACCESS_CONTROL_ALLOW_METHODS: hdrs.METH_POST,
    # The wildcard does not cover Authorization.
    hdrs.ACCESS_CONTROL_ALLOW_HEADERS: "Authorization, *",
    hdrs.ACCESS_CONTROL_MAX_AGE: "7200",
}


class ConnectRoutes:
    def __init__(self, forwarding: Forwarding, origins: frozenset[str]) -> None:
        self._forwarding = forwarding
        self._origins = origins
        # A browser cannot stream a request, so Play is left out.
        self._methods = {method_path(m): m for m in forwarding.methods if not m.client_streaming}

    def routes(self) -> list[web.RouteDef]:
        return [web.options(_PATH, self._preflight), web.post(_PATH, self._call)]

    async def _preflight(self, request: web.Request) -> web.StreamResponse:
        return web.Response(status=204, headers=self._admit(request) | _PREFLIGHT)

    async def _call(self, request: web.Request) -> web.StreamResponse:
        headers = self._admit(request)
        if (method := self._methods.get(request.path)) is None:
            raise web.HTTPNotFound(text="no such RPC is served over HTTP", headers=headers)
        types = _STREAM_TYPES if method.server_streaming else _UNARY_TYPES
        if request.content_type not in types:
            problem = f"the Content-Type of this RPC must be one of: {', '.join(types)}"
            raise web.HTTPUnsupportedMediaType(text=problem, headers=headers)
        # Otherwise nginx would hold a watch's updates back.
        return await self._protocols.serve(request, headers | {"X-Accel-Buffering": "no"})

    def _admit(self, request: web.Request) -> dict[str, str]:
        """Returns the headers that let the calling page read our answer, or refuses that page.

        A browser names the page's origin in every POST, also in one that needs no preflight.
        """
        if (origin := request.headers.get(hdrs.ORIGIN)) is None:
            return {}
        if origin not in self._origins:
            raise web.HTTPForbidden(text="this origin is not in the server's PAIGOW_WEB_ORIGINS")
        return {
            hdrs.ACCESS_CONTROL_ALLOW_ORIGIN: origin,
            hdrs.ACCESS_CONTROL_EXPOSE_HEADERS: "*",
            hdrs.VARY: hdrs.ORIGIN,
        }

    @cached_property
    def _protocols(self) -> "Protocols":
        # connectrpc is slow to load, and many gateways never get such a call.
        from paigow_gateway.connect.protocols import Protocols

        return Protocols(self._forwarding, self._methods)
