"""Gives a refusal the same status, `ErrorInfo` and trailer that it has in gRPC."""

from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.request import RequestContext
from google.rpc import status_pb2
from protobuf import wkt

from paigow_api.errors import Refusal
from paigow_api.status import DETAILS, status_code, trailers


class RefusedCall(ConnectError):
    def __init__(self, refusal: Refusal) -> None:
        self.trailers = dict(trailers(refusal))
        status = status_pb2.Status.FromString(self.trailers.pop(DETAILS))
        details = [wkt.Any(type_url=each.type_url, value=each.value) for each in status.details]
        super().__init__(Code[status_code(refusal).name], refusal.message, details)


class ReasonTrailer:
    """An interceptor that names the reason in plain text, for callers that decode no details."""

    async def on_start(self, ctx: RequestContext[Any, Any]) -> None:
        pass

    async def on_end(
        self, token: None, ctx: RequestContext[Any, Any], error: Exception | None, /
    ) -> None:
        if isinstance(error, RefusedCall):
            for name, value in error.trailers.items():
                ctx.response_trailers[name] = str(value)
