"""Carries traces through Kafka. A record holds many commands' events, so it may name many."""

import re
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from paigow_runtime.database import Database
from paigow_runtime.feed.follower import Follower, Projection
from paigow_runtime.feed.records import Record, opened_record
from paigow_runtime.feed.source import Source
from paigow_runtime.keys import Keyring

if TYPE_CHECKING:
    from paigow_runtime.telemetry.tracer import Tracer

TRACES_HEADER = "paigow-traces"
TRACES_PER_RECORD = 250

_MARK = re.compile(rb"([0-9]{1,18}) (00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2})")


class Mark(NamedTuple):
    seq: int
    """This is the seq of a traced command's last event."""
    traceparent: str


def place(table_id: str, seq: int) -> dict[str, str | int]:
    """Returns a span's attributes for an event."""
    return {"paigow.table": table_id, "paigow.seq": seq}


def traces_header(marks: Iterable[Mark]) -> tuple[str, bytes]:
    return TRACES_HEADER, ",".join(f"{seq} {parent}" for seq, parent in marks).encode()


def marks_of(record: Record) -> list[Mark]:
    header = dict(record.headers or ()).get(TRACES_HEADER) or b""
    found = _MARK.findall(header)[:TRACES_PER_RECORD]
    return [Mark(int(seq), parent.decode()) for seq, parent in found]


class TracedFollower(Follower):
    def __init__(
        self,
        database: Database,
        projection: Projection,
        source: Source,
        keys: Keyring,
        tracer: "Tracer",
        span_name: str,
    ) -> None:
        super().__init__(database, projection, source, keys)
        self._tracer = tracer
        self._span_name = span_name

    async def take_records(self, records: Iterable[Record]) -> None:
        records, began_ns = list(records), time.time_ns()
        await super().take_records(records)
        traced = [
            (run.table_id, mark)
            for record in records
            if (marks := marks_of(record)) and (run := opened_record(record, self._keys))
            for mark in marks
        ]
        stuck = await self.behind({table: mark.seq for table, mark in traced}, held_too=True)
        for table, (seq, parent) in traced:
            applied = stuck.get(table, seq) >= seq
            attributes = {**place(table, seq), "paigow.applied": applied}
            self._tracer.record(self._span_name, parent, "consumer", began_ns, attributes)
