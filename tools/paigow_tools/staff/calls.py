"""Calls made as an operator or an auditor."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Self, TypeVar

import grpc

from paigow_api import Reason, Refusal
from paigow_api.channels import bearer, open_channel
from paigow_api.connection import Rpc
from paigow_api.retries import pause_before_retry, retrying
from paigow_api.status import from_rpc_error

PATIENCE_SECONDS = 15.0
SILENCE_SECONDS = 300.0

Request = TypeVar("Request")
Response = TypeVar("Response")


class Staff:
    """A connection to a gateway. Use it with `async with`."""

    def __init__(self, address: str, token: str, *, tls: bool = False) -> None:
        self.channel = open_channel(address, grpc.ssl_channel_credentials() if tls else None)
        self._metadata = bearer(token) if token else ()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.channel.close()

    async def call(
        self, rpc: Rpc[Request, Response], request: Request, seconds: float | None = None
    ) -> Response:
        patience = seconds or PATIENCE_SECONDS
        return await retrying(lambda: rpc(request, metadata=self._metadata), patience)

    async def stream(
        self, rpc: "grpc.aio.UnaryStreamMultiCallable[Request, Response]", request: Request
    ) -> AsyncIterator[Response]:
        """Not retried, since a stream cannot resume: see `from_the_start`."""
        call: Any = rpc(request, metadata=self._metadata)
        try:
            while (
                part := await asyncio.wait_for(call.read(), SILENCE_SECONDS)
            ) is not grpc.aio.EOF:
                yield part
        except grpc.aio.AioRpcError as error:
            raise from_rpc_error(error) from None
        except TimeoutError:
            raise Refusal(Reason.UNAVAILABLE, "the service stopped answering") from None
        finally:
            call.cancel()

    async def from_the_start(self, attempt: Callable[[], Awaitable[Response]]) -> Response:
        """Does work of any length again after an outage, until a while after the first."""
        failures, give_up_at = 0, 0.0
        while True:
            try:
                return await attempt()
            except Refusal as refusal:
                give_up_at = give_up_at or time.monotonic() + PATIENCE_SECONDS
                if not refusal.retryable or time.monotonic() > give_up_at:
                    raise
            await asyncio.sleep(pause_before_retry(failures))
            failures += 1
