"""Publishes the log, at least once. The log is its own outbox."""

from collections.abc import Sequence, Set
from itertools import takewhile
from typing import Protocol

from paigow_api.v1.events_pb2 import EventRun
from paigow_runtime.clock import Clock
from paigow_runtime.feed.records import HOLD_SECONDS
from paigow_runtime.outages import repeatedly
from paigow_table import metrics
from paigow_table.engine.storage import RelayStore

# Players are told by the table, not by Kafka, and gathering costs a fraction of the CPU.
GATHER_SECONDS = 0.5
EVENTS_PER_RECORD = 250
TABLES_PER_PASS = 500


class Publisher(Protocol):
    async def connect(self) -> None:
        """Does nothing if it is connected."""

    async def publish(self, runs: Sequence[EventRun]) -> None:
        """Returns once the broker has them all."""


class Relay:
    def __init__(self, store: RelayStore, publisher: Publisher, epoch: str, clock: Clock) -> None:
        self._store = store
        self._publisher = publisher
        self._epoch = epoch
        self._clock = clock
        self._shards: Set[int] = frozenset()
        self._shards_to_scan: set[int] = set()
        self._changed: set[str] = set()
        self._held_until: dict[str, float] = {}
        """When to look again at each table whose events are held, the soonest first."""
        self._behind_since: float | None = None

    def lag_seconds(self) -> float:
        return self._clock.monotonic() - self._behind_since if self._behind_since else 0

    def hold(self, shards: Set[int]) -> None:
        self._shards_to_scan |= shards - self._shards
        self._shards = shards

    def note_change(self, table_id: str) -> None:
        self._changed.add(table_id)
        self._behind_since = self._behind_since or self._clock.monotonic()

    async def run(self) -> None:
        await repeatedly("publish to Kafka", GATHER_SECONDS, self._publish_changes)

    async def _publish_changes(self) -> None:
        await self._publisher.connect()
        if shards := set(self._shards_to_scan):
            self._changed.update(await self._store.tables_behind(shards))
            self._shards_to_scan -= shards
        self._changed.update(self._end_holds())
        due, self._changed, began = sorted(self._changed), set(), self._clock.monotonic()
        try:
            while due:
                unfinished = await self._send(due[:TABLES_PER_PASS])
                due = due[TABLES_PER_PASS:] + unfinished
        finally:
            self._changed.update(due)
        self._behind_since = began if self._changed else None

    def _end_holds(self) -> list[str]:
        now = self._clock.monotonic()
        ended = list(takewhile(lambda table: self._held_until[table] <= now, self._held_until))
        for table_id in ended:
            del self._held_until[table_id]
        return ended

    async def _send(self, tables: list[str]) -> list[str]:
        """Sends a record for each table, and returns those that have more."""
        runs = []
        for table_id, first_seq, events in await self._store.unsent(tables, EVENTS_PER_RECORD):
            if events:
                self._held_until.pop(table_id, None)
                runs.append(
                    EventRun(
                        epoch=self._epoch, table_id=table_id, first_seq=first_seq, events=events
                    )
                )
            else:
                self._held_until.setdefault(table_id, self._clock.monotonic() + HOLD_SECONDS)
        if not runs:
            return []
        await self._publisher.publish(runs)
        metrics.RELAYED.inc(sum(len(run.events) for run in runs))
        await self._store.mark_sent({r.table_id: r.first_seq + len(r.events) - 1 for r in runs})
        return [run.table_id for run in runs if len(run.events) == EVENTS_PER_RECORD]
