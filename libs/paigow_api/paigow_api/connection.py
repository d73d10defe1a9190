"""A channel to the gateway, with its stubs and its Play stream."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any, Protocol, TypeVar

import grpc

from paigow_api.channels import open_channel
from paigow_api.cut.public_keys import PublicKeys
from paigow_api.errors import invalid
from paigow_api.retries import retrying
from paigow_api.stream import PlayStream, client_closed
from paigow_api.v1.lobby_pb2_grpc import LobbyServiceStub
from paigow_api.v1.seasons_pb2_grpc import SeasonServiceStub
from paigow_api.v1.settlement_pb2_grpc import SettlementServiceStub
from paigow_api.v1.table_pb2 import ListReceiptKeysRequest
from paigow_api.v1.table_pb2_grpc import TableServiceStub

T = TypeVar("T")
Request_contra = TypeVar("Request_contra", contravariant=True)
Response_co = TypeVar("Response_co", covariant=True)


class Rpc(Protocol[Request_contra, Response_co]):
    """A unary method of a stub."""

    def __call__(
        self, request: Request_contra, *, timeout: float | None = None, metadata: Any = None
    ) -> Awaitable[Response_co]: ...


class Connection:
    def __init__(
        self,
        address: str,
        credentials: grpc.ChannelCredentials | None,
        deadline: float,
        device: str = "",
    ) -> None:
        if not address or address.startswith(("http://", "https://")):
            raise invalid("address", f"must be the gRPC host:port, not {address!r}")
        if not deadline > 0:
            raise invalid("deadline", f"must be more than 0 seconds, not {deadline}")
        self.deadline = deadline
        self.device = device or secrets.token_urlsafe(18)
        self.channel = open_channel(address, credentials)
        self.lobby = LobbyServiceStub(self.channel)
        self.tables = TableServiceStub(self.channel)
        self.settlement = SettlementServiceStub(self.channel)
        self.seasons = SeasonServiceStub(self.channel)
        self.stream = PlayStream(self.channel)
        ask_for_keys = partial(self.tables.ListReceiptKeys, ListReceiptKeysRequest())
        self.public_keys = PublicKeys(partial(retrying, ask_for_keys, deadline))
        self._tasks: set[asyncio.Task[None]] = set()

    def start_task(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs work that the program did not ask for, until the connection closes."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        if self.stream.closed:
            task.cancel()
        return task

    async def retrying(self, attempt: Callable[[], Awaitable[T]], seconds: float = 0) -> T:
        """Retries `attempt` for `seconds`, or else until the client's deadline."""
        try:
            return await retrying(attempt, seconds or self.deadline)
        except grpc.aio.UsageError:
            if self.stream.closed:
                raise client_closed() from None
            raise

    async def close(self) -> None:
        self.stream.closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.stream.close()
        await self.channel.close()
