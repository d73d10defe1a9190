"""Notices that another replica has died, and ends its lease early.

When a process dies, its host closes its connections. That alone proves little, so the replica must
also take no new connection and miss a renewal. One that is frozen or cut off closes nothing, and
one that only we cannot reach still renews: both keep their leases.
"""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import Protocol

from paigow_runtime.outages import OUTAGES
from paigow_table.cluster.leases import LEASE_SECONDS, RENEW_SECONDS, Leases

log = logging.getLogger(__name__)

SILENT_SECONDS = RENEW_SECONDS + 0.2
# This is a little longer, since a renewal that was on its way may land after its sender has died.
DOUBT_SECONDS = SILENT_SECONDS + 0.05
# The other survivors noticed when we did, and have taken their shares by then.
OTHERS_SECONDS = 0.1


class Link(Protocol):
    """An idle connection to a replica, which is made again whenever it closes."""

    async def until_open(self) -> None: ...

    async def until_closed(self) -> None: ...

    async def aclose(self) -> None: ...


EndLease = Callable[[str, float], Awaitable[bool]]
"""Ends a replica's lease if it has at most those seconds left, and says whether it is over."""


class PeerWatch:
    def __init__(
        self, leases: Leases, open_link: Callable[[str], Link], end_lease: EndLease
    ) -> None:
        self._leases = leases
        self._open_link = open_link
        self._end_lease = end_lease
        self._doubts: dict[str, asyncio.Event] = {}

    def doubt_about(self, address: str) -> asyncio.Event | None:
        """If that replica may have died, gives an event that is set once we know."""
        return self._doubts.get(address)

    async def run(self) -> None:
        watches: dict[tuple[str, str], asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                peers = self._leases.peers.items()
                for peer in peers:
                    if peer not in watches:
                        watches[peer] = tasks.create_task(self._watch(*peer))
                for name, address in list(watches):
                    # A doubt ends by itself, and may still be taking over that replica's shards.
                    if (name, address) not in peers and address not in self._doubts:
                        watches.pop((name, address)).cancel()
                await asyncio.sleep(RENEW_SECONDS)

    async def _watch(self, name: str, address: str) -> None:
        async with contextlib.aclosing(self._open_link(address)) as link:
            while True:
                # Each doubt takes a connection that was open, so a replica that stays out of our
                # reach is doubted only once.
                await link.until_open()
                await link.until_closed()
                self._doubts[address] = known = asyncio.Event()
                try:
                    if not await self._has_left(name) and not await _reopens(link):
                        await self._take_over_if_silent(name)
                finally:
                    self._doubts.pop(address, None)
                    known.set()

    async def _has_left(self, name: str) -> bool:
        """One that was asked to stop gave up its lease first, and there is nothing to wait for."""
        with contextlib.suppress(*OUTAGES):
            await self._leases.renew()
        return name not in self._leases.peers

    async def _take_over_if_silent(self, name: str) -> None:
        # After an outage the lease is left to end by itself.
        with contextlib.suppress(*OUTAGES):
            if await self._end_lease(name, LEASE_SECONDS - SILENT_SECONDS):
                log.warning("a replica has died; taking its shards", extra={"replica": name})
                await self._leases.renew()
                if not self._leases.knows_every_owner:
                    await asyncio.sleep(OTHERS_SECONDS)
                    await self._leases.renew()


async def _reopens(link: Link) -> bool:
    """A dead replica's address may refuse or go silent, so this waits equally long for both."""
    try:
        async with asyncio.timeout(DOUBT_SECONDS):
            await link.until_open()
    except TimeoutError:
        return False
    return True
