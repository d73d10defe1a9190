"""Any replica takes any call, and passes it on to the replica that has the table."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeVar

from google.protobuf.message import Message

from paigow_runtime.play.subscription import Subscription
from paigow_runtime.tasks import BackgroundTasks
from paigow_runtime.tokens import Caller
from paigow_table.cluster.leases import Leases
from paigow_table.cluster.peer_watch import PeerWatch
from paigow_table.engine.refusals import table_is_moving


class Forwarder(Protocol):
    """Reaches the replica at the address `owner`, which sees the caller as `forwarded`."""

    async def call(self, owner: str, request: Message, caller: Caller) -> Any: ...

    def watch(
        self, owner: str, request: Message, caller: Caller, subscription: Subscription
    ) -> None:
        """Feeds the subscription from the owner's watch, and ends each with the other."""


class _HoldingForwarder:
    """Holds what is meant for a replica that may have died, and refuses it once we know.

    Refused at once, a client would have backed off for up to 2 s by the time its table had moved.
    Passed on, the call might wait at an address that has gone silent.
    """

    def __init__(self, forwarder: Forwarder, peers: PeerWatch) -> None:
        self._forwarder = forwarder
        self._peers = peers
        self._held = BackgroundTasks()

    async def call(self, owner: str, request: Message, caller: Caller) -> Any:
        if known := self._peers.doubt_about(owner):
            await known.wait()
            raise table_is_moving()
        return await self._forwarder.call(owner, request, caller)

    def watch(
        self, owner: str, request: Message, caller: Caller, subscription: Subscription
    ) -> None:
        if known := self._peers.doubt_about(owner):
            self._held.start(_end_when(known, subscription))
        else:
            self._forwarder.watch(owner, request, caller, subscription)


async def _end_when(known: asyncio.Event, subscription: Subscription) -> None:
    await known.wait()
    subscription.end(table_is_moving())


class Router:
    def __init__(self, leases: Leases, forwarder: Forwarder, peers: PeerWatch) -> None:
        self.forwarder: Forwarder = _HoldingForwarder(forwarder, peers)
        self._leases = leases

    def other_owner(self, table_id: str, caller: Caller) -> str | None:
        owner = self._leases.other_owner(table_id)
        if owner is not None and caller.forwarded:
            raise table_is_moving()
        return owner


class Routed(Protocol):
    router: Router


Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])


def at_owner(handle: Handler) -> Handler:
    """Runs a handler only on the replica that has the request's table."""

    @functools.wraps(handle)
    async def routed(api: Routed, request: Any, caller: Caller) -> Any:
        if owner := api.router.other_owner(request.table_id, caller):
            return await api.router.forwarder.call(owner, request, caller)
        return await handle(api, request, caller)

    return routed  # type: ignore[return-value]
