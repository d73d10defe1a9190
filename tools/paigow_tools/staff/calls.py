"""Makes calls as an operator or an auditor, and retries them through an outage."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Self, TypeVar

import grpc

from paigow_api import Reason, Refusal
from paigow_api.channels import bearer, open_channel
from paigow_api.connection import Rpc
from paigow_api.retries import pause_before_retry, retry, retrying
from paigow_api.status import from_rpc_error

RETRY_SECONDS = 15.0
MAX_SILENCE_SECONDS = 300.0

Request = TypeVar("Request")
Response = TypeVar("Response")


class Staff:
    """Holds a connection to a gateway, and a token. Use it with `async with`."""

    def __init__(self, address: str, token: str, *, tls: bool = False) -> None:
        self.channel = open_channel(address, grpc.ssl_channel_credentials() if tls else None)
        self._metadata = bearer(token) if token else ()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.channel.close()

    async def call(
        self,
        rpc: Rpc[Request, Response],
        request: Request,
        seconds: float | None = None,
        *,
        token: str = "",
    ) -> Response:
        """Makes one call, and retries it for up to `seconds` while its refusals allow."""
        metadata = bearer(token) if token else self._metadata
        answer: Refusal | None = None

        async def attempt() -> Response:
            nonlocal answer
            try:
                return await rpc(request, metadata=metadata)
            except grpc.aio.AioRpcError as error:
                raise (answer := from_rpc_error(error)) from None

        try:
            return await retrying(attempt, seconds or RETRY_SECONDS)
        except Refusal as refusal:
            # Time may run out during an attempt, and the answer before it names the cause.
            raise answer or refusal from None

    async def pages(self, rpc: Rpc[Any, Response], request: Any) -> AsyncIterator[Response]:
        """Yields each page of an RPC, and asks for the next only when that is wanted."""
        while True:
            page: Any = await self.call(rpc, request)
            yield page
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def at_least(
        self, rpc: Rpc[Any, Response], request: Any, field: str, count: float
    ) -> tuple[list[Any], Response]:
        """Reads pages until they have `count` items in `field`. Returns those and the last page."""
        items: list[Any] = []
        async for page in self.pages(rpc, request):
            items += getattr(page, field)
            if len(items) >= count:
                break
        return items, page

    async def stream(
        self, rpc: "grpc.aio.UnaryStreamMultiCallable[Request, Response]", request: Request
    ) -> AsyncIterator[Response]:
        """Reads a stream once. It cannot resume, so a retry takes `retry_from_the_start`."""
        call: Any = rpc(request, metadata=self._metadata)
        try:
            while (
                part := await asyncio.wait_for(call.read(), MAX_SILENCE_SECONDS)
            ) is not grpc.aio.EOF:
                yield part
        except grpc.aio.AioRpcError as error:
            raise from_rpc_error(error) from None
        except TimeoutError:
            raise Refusal(Reason.UNAVAILABLE, "the service stopped answering") from None
        finally:
            call.cancel()


async def retry_from_the_start(attempt: Callable[[], Awaitable[Response]]) -> Response:
    """Repeats work that an outage cut short.

    The work may take any time, so `RETRY_SECONDS` counts from the first failure.
    """
    give_up_at = 0.0

    def pause_after(error: Exception, failures: int) -> float:
        nonlocal give_up_at
        give_up_at = give_up_at or time.monotonic() + RETRY_SECONDS
        if isinstance(error, Refusal) and error.retryable and time.monotonic() <= give_up_at:
            return pause_before_retry(failures)
        raise error

    return await retry(attempt, pause_after)
