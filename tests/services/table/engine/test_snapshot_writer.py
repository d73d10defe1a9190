"""When a table's snapshot is due."""

from types import SimpleNamespace

import pytest

from paigow_runtime.clock import Clock
from paigow_table.engine.request_memory import RequestMemory
from paigow_table.engine.snapshot_writer import SnapshotWriter


@pytest.mark.parametrize(
    ("events", "seconds", "is_due"),
    [(100, 150, True), (99, 3600, False), (999, 10, False), (1000, 10, True)],
)
def test_a_slow_table_gets_one_after_fewer_events_than_a_fast_one(events, seconds, is_due):
    context = SimpleNamespace(snapshots=None, snapshot_every=1000, clock=Clock(lambda: 0))
    writer = SnapshotWriter(context, RequestMemory(), last_seq=0)
    assert writer.is_due(SimpleNamespace(seq=events, at_ms=1000 * seconds)) == is_due
