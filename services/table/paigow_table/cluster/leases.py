"""Shares the shards among the live replicas. A lease buys speed and timers, never safety."""

import logging
import time
from collections.abc import Callable, Mapping, Set

from paigow_runtime.database import Database
from paigow_runtime.outages import repeatedly
from paigow_runtime.shards import shard_of
from paigow_table.cluster.shards import share_of, table_is_moving

log = logging.getLogger(__name__)

LEASE_SECONDS = 5.0
RENEW_SECONDS = 0.5

_RENEW = """
    WITH renewed AS (
        INSERT INTO replicas (name, address, alive_until, declined)
        VALUES ($1, $2, now() + make_interval(secs => $3), $4)
        ON CONFLICT (name)
        DO UPDATE SET address = $2, alive_until = excluded.alive_until, declined = $4
    ), buried AS (
        DELETE FROM replicas WHERE alive_until < now() - interval '1 hour' AND name <> $1
    )
    SELECT name, address, declined FROM replicas WHERE alive_until > now()
"""
# $2 is our share. We take what is free of it, and free whatever else we had.
_TRADE = """
    WITH traded AS (
        UPDATE shards SET owner = CASE WHEN shard = ANY($2) THEN $1 END
        WHERE CASE WHEN shard = ANY($2) THEN owner IS NULL OR owner <> ALL($3) ELSE owner = $1 END
        RETURNING shard, owner
    )
    SELECT shard, CASE WHEN t.shard IS NULL THEN s.owner ELSE t.owner END AS owner
    FROM shards s LEFT JOIN traded t USING (shard)
"""


def share_among_the_able(replica: str, declined: Mapping[str, list[int]]) -> Set[int]:
    """A shard that all decline still has an owner, for the sake of its other tables."""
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
        database: Database,
        name: str,
        address: str,
        on_change: Callable[[Set[int]], None],
        declined: Set[int] = frozenset(),
    ) -> None:
        """`declined` may grow: the shards that this replica would leave to any other."""
        self._declined = declined
        self._database = database
        self._name = name
        self._address = address
        self._on_change = on_change
        self._held: Set[int] = frozenset()
        self._others: dict[int, str] = {}
        self._valid_until = 0.0
        self._leaving = False

    def other_owner(self, table_id: str) -> str | None:
        """The address of the replica that has this table, or None if we do."""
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
        if self._leaving:
            return
        self._drop_if_expired()
        began = time.monotonic()
        async with self._database.connection() as connection:
            ours = list(self._declined)
            rows = await connection.fetch(_RENEW, self._name, self._address, LEASE_SECONDS, ours)
            live = {row["name"]: row["address"] for row in rows} | {self._name: self._address}
            declined = {row["name"]: row["declined"] for row in rows} | {self._name: ours}
            share = share_among_the_able(self._name, declined)
            self._hold(self._held & share)
            owners = await connection.fetch(_TRADE, self._name, list(share), list(live))
        if self._leaving:
            return
        # If the lease ran out meanwhile, another replica may have had our tables and moved them on.
        self._drop_if_expired()
        del live[self._name]
        self._valid_until = began + LEASE_SECONDS
        self._others = {shard: live[owner] for shard, owner in owners if owner in live}
        self._hold({shard for shard, owner in owners if owner == self._name})

    async def hand_over(self) -> None:
        self._leaving = True
        self._hold(frozenset())
        await self._database.execute("DELETE FROM replicas WHERE name = $1", self._name)

    def _drop_if_expired(self) -> None:
        if time.monotonic() > self._valid_until:
            self._others = {}
            self._hold(frozenset())

    def _hold(self, shards: Set[int]) -> None:
        if shards != self._held:
            log.info("holding shards", extra={"shards": len(shards)})
            self._held = shards
            self._on_change(shards)
