"""Seals a run of one table's events in a Kafka record, so that the broker need not be trusted."""

import hmac
from collections.abc import Iterable
from typing import NamedTuple

from paigow_api.log import event_hash
from paigow_api.v1.events_pb2 import EventRun
from paigow_runtime.keys import Keyring

SEAL_HEADER = "paigow-seal"
# A busy replica may gather a table's events for this long, if no consumer acts on them.
HOLD_SECONDS = 30


class Record(NamedTuple):
    key: bytes | None
    value: bytes | None
    headers: Iterable[tuple[str, bytes]]


def sealed_record(run: EventRun, keys: Keyring) -> Record:
    value = run.SerializeToString()
    return Record(run.table_id.encode(), value, [(SEAL_HEADER, _seal(keys.current, value))])


def opened_record(record: Record, keys: Keyring) -> EventRun | None:
    """Returns a record's events, or None unless the table service wrote it."""
    seal = dict(record.headers or ()).get(SEAL_HEADER) or b""
    value = record.value or b""
    if any(hmac.compare_digest(seal, _seal(key, value)) for key in keys.keys.values()):
        return EventRun.FromString(value)
    return None


def last_of(run: EventRun) -> tuple[str, int, bytes]:
    """Names a run's last event by table, seq and hash. A log that has it has all before it."""
    return run.table_id, run.first_seq + len(run.events) - 1, event_hash(run.events[-1])


def _seal(key: bytes, value: bytes) -> bytes:
    return hmac.digest(key, b"paigow record v1\0" + value, "sha256")
