"""Shares the shards among the live replicas. A lease buys speed and timers, never safety."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping, Set

from paigow_runtime.clock import Clock
from paigow_runtime.outages import repeatedly
from paigow_runtime.shards import SHARDS, shard_of
from paigow_table.cluster.shards import share_of
from paigow_table.engine.refusals import table_is_moving
from paigow_table.engine.storage import LeaseStore, LiveReplica

log = logging.getLogger(__name__)

LEASE_SECONDS = 5.0
RENEW_SECONDS = 0.5


def share_among_the_able(replica: str, declined: Mapping[str, list[int]]) -> Set[int]:
    """Gives a replica's shards, where each goes to one that has not declined it.

    A shard that all decline still has an owner, for the sake of its other tables.
    """
    everyone = frozenset(declined)
    share = set(share_of(replica, everyone))
    for shard in set().union(*declined.values()):
        able = frozenset(name for name in everyone if shard not in declined[name]) or everyone
        share.discard(shard)
        share |= {shard} & share_of(replica, able)
    return share


class Leases:
    def __init__(
        self,
        store: LeaseStore,
        clock: Clock,
        name: str,
        address: str,
        on_change: Callable[[Set[int]], None],
        declined: Set[int] = frozenset(),
        after_absence: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        """Takes in `declined` the shards that we would leave to any other. That set may grow.

        `after_absence` runs before any shard is taken, at the start and whenever the lease ended.
        """
        self.peers: dict[str, str] = {}
        """The address of each other live replica, by its name."""
        self._after_absence = after_absence
        self._declined = declined
        self._store = store
        self._clock = clock
        self._name = name
        self._address = address
        self._on_change = on_change
        self._held: Set[int] = frozenset()
        self._others: dict[int, str] = {}
        self._valid_until = 0.0
        self._leaving = False
        self._renewing = asyncio.Lock()

    @property
    def knows_every_owner(self) -> bool:
        return len(self._held) + len(self._others) == SHARDS

    def holds(self, shard: int) -> bool:
        self._drop_if_expired()
        return shard in self._held

    def other_owner(self, table_id: str) -> str | None:
        """Gives the address of the replica that has this table, or None if we do."""
        self._drop_if_expired()
        shard = shard_of(table_id)
        if shard in self._held:
            return None
        if shard in self._others:
            return self._others[shard]
        raise table_is_moving()

    async def keep(self) -> None:
        await repeatedly("renew leases", RENEW_SECONDS, self.renew)

    async def renew(self) -> None:
        async with self._renewing:
            await self._renew()

    async def _renew(self) -> None:
        if self._leaving:
            return
        self._drop_if_expired()
        began = self._clock.monotonic()
        me = LiveReplica(self._address, list(self._declined))
        live = await self._store.renew(self._name, me, LEASE_SECONDS) | {self._name: me}
        if self._after_absence and self._clock.monotonic() > self._valid_until:
            await self._after_absence()
        share = share_among_the_able(self._name, {n: each.declined for n, each in live.items()})
        self._hold(self._held & share)
        owners = await self._store.trade(self._name, share, list(live))
        if self._leaving:
            return
        # If the lease ran out meanwhile, another replica may have had our tables and moved them on.
        self._drop_if_expired()
        del live[self._name]
        self._valid_until = began + LEASE_SECONDS
        self.peers = {name: each.address for name, each in live.items()}
        self._others = {shard: live[name].address for shard, name in owners.items() if name in live}
        self._hold({shard for shard, name in owners.items() if name == self._name})

    async def hand_over(self) -> None:
        self._leaving = True
        self._hold(frozenset())
        await self._store.leave(self._name)

    def _drop_if_expired(self) -> None:
        if self._clock.monotonic() > self._valid_until:
            self._others = {}
            self._hold(frozenset())

    def _hold(self, shards: Set[int]) -> None:
        if shards != self._held:
            log.info("holding shards", extra={"shards": len(shards)})
            self._held = shards
            self._on_change(shards)
