"""The tables that this replica has in memory: the open ones of the shards that it holds."""

import asyncio
import logging
from collections.abc import Set

from paigow_api.errors import Reason, Refusal
from paigow_api.log import is_table_id
from paigow_api.v1.admin_pb2 import Replica
from paigow_runtime.outages import OUTAGES, repeatedly
from paigow_runtime.shards import shard_of
from paigow_table import metrics
from paigow_table.cluster.shards import table_is_moving
from paigow_table.domain.evolve import UnknownEvent
from paigow_table.engine.live_table import House, LiveTable

log = logging.getLogger(__name__)

WAKE_SECONDS = 0.25


def table_not_found() -> Refusal:
    return Refusal(Reason.TABLE_NOT_FOUND, "there is no such table, or you need an invitation")


class Tables:
    def __init__(self, house: House) -> None:
        self.declined: set[int] = set()
        """Shards in which a newer release has logged an event that this one cannot read."""
        self._house = house
        self._shards: Set[int] = frozenset()
        self._live: dict[str, LiveTable] = {}
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}
        self._shards_to_wake: set[int] = set()
        self._asleep: set[str] = set()
        metrics.TABLES.set_function(lambda: len(self._live))
        metrics.WATCHERS.set_function(lambda: sum(t.audience.size for t in self._live.values()))

    def hold(self, shards: Set[int]) -> None:
        """From now on, exactly these shards are ours."""
        gained, lost = shards - self._shards, self._shards - shards
        self._shards = shards
        self._shards_to_wake |= gained
        if lost:
            for table in [t for t in self._live.values() if shard_of(t.state.id) in lost]:
                table.retire()

    async def get(self, table_id: str, *, opening: bool = False) -> LiveTable:
        if (table := self._live.get(table_id)) is None:
            if not is_table_id(table_id):
                raise table_not_found()
            if table_id not in self._loading:
                self._loading[table_id] = asyncio.create_task(self._load(table_id))
            # Shielded, so that one caller's leaving does not fail the others.
            table = await asyncio.shield(self._loading[table_id])
            if table.retired and not table.state.closed:
                raise table_is_moving()
        if not table.state.seq and not opening:
            raise table_not_found()
        return table

    async def _load(self, table_id: str) -> LiveTable:
        try:
            loaded = await self._house.snapshots.load(table_id)
        except UnknownEvent as error:
            if shard_of(table_id) not in self.declined:
                self.declined.add(shard_of(table_id))
                log.warning("leaving a shard to newer replicas", extra={"cause": str(error)})
            message = "this table waits for a newer release of the service; try again in a moment"
            raise Refusal(Reason.UNAVAILABLE, message) from None
        finally:
            del self._loading[table_id]
        table = LiveTable(self._house, loaded, self._retired)
        if loaded.table.closed or shard_of(table_id) not in self._shards:
            table.retire()
        elif loaded.table.seq:
            self._live[table_id] = table
            table.restart_clocks()
        return table

    def adopt(self, table: LiveTable) -> None:
        """Keeps a table that is about to be opened."""
        if self._live.setdefault(table.state.id, table) is not table:
            raise Refusal(Reason.UNAVAILABLE, "the table is being opened; try again in a moment")

    def _retired(self, table: LiveTable) -> None:
        if self._live.get(table.state.id) is table:
            del self._live[table.state.id]
            if not table.state.closed:
                self._asleep.add(table.state.id)

    def census(self) -> Replica:
        return Replica(
            shards=len(self._shards),
            tables=len(self._live),
            rounds_running=sum(table.state.round is not None for table in self._live.values()),
            loading=bool(self._shards_to_wake or self._asleep or self._loading),
        )

    def restart_clocks(self) -> None:
        for table in self._live.values():
            table.restart_clocks()

    async def keep_awake(self) -> None:
        """Every open table has a deadline of some kind, so none may wait for a call to load it."""
        await repeatedly("load tables", WAKE_SECONDS, self._wake)

    async def _wake(self) -> None:
        if shards := set(self._shards_to_wake):
            self._asleep.update(await self._house.events.open_tables(shards))
            self._shards_to_wake -= shards
        for table_id in list(self._asleep):
            self._asleep.discard(table_id)
            try:
                if shard_of(table_id) in self._shards:
                    await self.get(table_id)
                    # Its last commit may have succeeded unseen.
                    self._house.on_append(table_id)
            except OUTAGES:
                self._asleep.add(table_id)
                raise
            except Refusal:
                pass  # It never opened, has just left us, or is about to.
            except Exception:
                log.exception("cannot load a table", extra={"table": table_id})
