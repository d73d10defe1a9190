"""Trying a call again, for as long as its refusal says that this may help."""

import asyncio
import random
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import grpc

from paigow_api.errors import Reason, Refusal
from paigow_api.status import from_rpc_error

T = TypeVar("T")

ATTEMPT_SECONDS = 15.0
FIRST_PAUSE = 0.05
LONGEST_PAUSE = 1.0


def new_request_id() -> str:
    return secrets.token_hex(12)


def pause_before_retry(failures: int) -> float:
    # Jitter keeps the clients of a restarted service from all returning at once.
    return min(LONGEST_PAUSE, FIRST_PAUSE * 2.0 ** min(failures, 10)) * random.uniform(0.5, 1)


async def retry(
    attempt: Callable[[], Awaitable[T]], pause_after: Callable[[Exception, int], float]
) -> T:
    """Repeats `attempt` until it returns.

    `pause_after` is given each error and the number of failures before it. It returns the seconds
    to wait, or raises to give up.
    """
    failures = 0
    while True:
        try:
            return await attempt()
        except Exception as error:
            pause = pause_after(error, failures)
        failures += 1
        await asyncio.sleep(pause)


async def retrying(
    attempt: Callable[[], Awaitable[T]],
    seconds: float,
    monotonic: Callable[[], float] = time.monotonic,
) -> T:
    """Retries the refusals that allow it, and raises the last one once `seconds` have passed."""
    deadline = monotonic() + seconds

    async def attempt_in_time() -> T:
        try:
            async with asyncio.timeout(min(ATTEMPT_SECONDS, deadline - monotonic())):
                return await attempt()
        except TimeoutError:
            raise Refusal(Reason.UNAVAILABLE, "the service did not answer in time") from None
        except grpc.aio.AioRpcError as error:
            raise from_rpc_error(error) from None

    def pause_after(error: Exception, failures: int) -> float:
        if isinstance(error, Refusal) and error.retryable:
            pause = max(error.retry_after, pause_before_retry(failures))
            if monotonic() + pause < deadline:
                return pause
        raise error

    return await retry(attempt_in_time, pause_after)
