"""Decides when a table's snapshot is due, and saves it."""

import contextlib

from paigow_api.errors import Refusal
from paigow_runtime.limits import RateLimit
from paigow_runtime.outages import OUTAGES
from paigow_table.domain.state import Table
from paigow_table.engine import snapshots
from paigow_table.engine.chain import Head
from paigow_table.engine.context import TableContext
from paigow_table.engine.request_memory import RequestMemory

# A snapshot costs more than a command, so a flood that changes nothing does not get one for each.
EARLY_PER_SECOND = 1
EARLY_IN_A_BURST = 20
# A replica that takes over replays each table from its snapshot. So a table at people's pace gets
# one after fewer events than a table of bots, whose speed that would cost.
SLOW_TABLE_EVENTS = 100
SLOW_TABLE_MS = 60_000


class SnapshotWriter:
    def __init__(self, context: TableContext, requests: RequestMemory, last_seq: int) -> None:
        self.has_unsaved_requests = False
        """Whether a command that logged nothing is known only in memory."""
        self._store, self._every = context.snapshots, context.snapshot_every
        self._requests = requests
        self._last_seq = last_seq
        self._last_ms = context.clock.now_ms()
        self._early = RateLimit("snapshots", EARLY_PER_SECOND, EARLY_IN_A_BURST, context.clock)

    def is_due(self, table: Table) -> bool:
        events, is_slow = table.seq - self._last_seq, table.at_ms - self._last_ms >= SLOW_TABLE_MS
        return events >= self._every or (is_slow and events >= SLOW_TABLE_EVENTS)

    def take(self, table: Table, head: Head) -> bytes:
        self._last_seq, self._last_ms = table.seq, table.at_ms
        self._requests.forget_old(table.at_ms)
        return snapshots.encode(table, head, self._requests)

    async def save(self, table: Table, snapshot: bytes) -> bool:
        """Returns whether it was saved. Play goes on without a snapshot."""
        with contextlib.suppress(*OUTAGES):
            await self._store.save(table.id, table.seq, snapshots.FORMAT, snapshot)
            return True
        return False

    async def save_requests(self, table: Table, head: Head, *, has_changed: bool) -> None:
        """Saves early for their sake. Only after a change has a retry anything to undo."""
        if has_changed or self._may_save_early():
            self.has_unsaved_requests = not await self.save(table, self.take(table, head))

    def _may_save_early(self) -> bool:
        try:
            self._early.take("")
        except Refusal:
            return False
        return True
