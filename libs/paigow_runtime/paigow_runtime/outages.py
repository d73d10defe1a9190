"""Tells which failures pass by themselves, and retries until they have."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

import asyncpg
import grpc

from paigow_api.errors import Reason, Refusal
from paigow_api.retries import pause_before_retry, retry
from paigow_api.status import from_rpc_error

log = logging.getLogger(__name__)
T = TypeVar("T")


class Outage(Exception):
    """Something that this service needs is away."""


OUTAGES = (
    Outage,
    OSError,  # This includes timeouts.
    grpc.aio.AioRpcError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
    asyncpg.InvalidTransactionStateError,
)


def as_refusal(error: Exception) -> Refusal:
    """Turns any failure into what a caller is told. The details of a fault go to the log alone."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, grpc.aio.AioRpcError):
        return from_rpc_error(error)
    if isinstance(error, OUTAGES):
        return Refusal(Reason.UNAVAILABLE, "the service is not available; try again in a moment")
    log.error("a call failed", exc_info=error)
    return Refusal(Reason.INTERNAL, "something went wrong on our side")


async def retry_while_unavailable(what: str, attempt: Callable[[], Awaitable[T]]) -> T:
    """Tries until it works. An outage is logged once when it starts, and once when it ends."""
    has_failed = False

    def pause_after(error: Exception, failures: int) -> float:
        nonlocal has_failed
        if not isinstance(error, OUTAGES):
            raise error
        if not has_failed:
            log.warning(f"cannot {what}; retrying", extra={"cause": describe(error)})
        has_failed = True
        return pause_before_retry(failures)

    result = await retry(attempt, pause_after)
    if has_failed:
        log.info(f"can {what} again")
    return result


async def repeatedly(what: str, seconds: float, step: Callable[[], Awaitable[object]]) -> None:
    while True:
        await retry_while_unavailable(what, step)
        await asyncio.sleep(seconds)


def describe(error: Exception) -> str:
    if isinstance(error, grpc.aio.AioRpcError):
        return f"{error.code().name}: {error.details()}"
    return f"{type(error).__name__}: {error}"
