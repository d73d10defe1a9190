"""Follows traced commands through their commit, and on to the Kafka record with their events."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from paigow_api.v1.events_pb2 import EventRun
from paigow_runtime.feed.tracing import TRACES_PER_RECORD, Mark, place, traces_header

if TYPE_CHECKING:
    from paigow_runtime.telemetry.tracer import Tracer

# While Kafka is away, traces past this end at their commit.
TABLES_AWAITING_KAFKA = 1000


class CommitTraces:
    def __init__(self, tracer: "Tracer", *, relayed: bool) -> None:
        self._tracer = tracer
        self._relayed = relayed
        self._unsent: dict[str, list[Mark]] = {}

    def committed(self, table_id: str, marks: Sequence[Mark], began_ns: int) -> None:
        for seq, parent in marks:
            attributes = {"db.system.name": "postgresql", **place(table_id, seq)}
            span = self._tracer.record("append to the log", parent, "client", began_ns, attributes)
            if self._relayed and len(self._unsent) < TABLES_AWAITING_KAFKA:
                unsent = self._unsent.setdefault(table_id, [])
                unsent.append(Mark(seq, span))
                del unsent[:-TRACES_PER_RECORD]

    @contextlib.contextmanager
    def publishing(self, runs: Sequence[EventRun]) -> Iterator[dict[str, tuple[str, bytes]]]:
        """Gives a header for each table whose run has traced events."""
        with contextlib.ExitStack() as spans:
            headers = {}
            for run in runs:
                marks = []
                for seq, parent in self._take(run):
                    attributes = {"messaging.system": "kafka", **place(run.table_id, seq)}
                    span = self._tracer.span("publish to Kafka", parent, "producer", attributes)
                    marks.append(Mark(seq, spans.enter_context(span)))
                if marks:
                    headers[run.table_id] = traces_header(marks)
            yield headers

    def _take(self, run: EventRun) -> list[Mark]:
        marks, end = self._unsent.pop(run.table_id, []), run.first_seq + len(run.events)
        if later := [mark for mark in marks if mark.seq >= end]:
            self._unsent[run.table_id] = later
        return [mark for mark in marks if mark.seq < end]
