"""Measures the CPU that the table service spends on sealing and on signing a Kafka record."""

import secrets
import time
from collections.abc import Callable

from paigow_api.v1.events_pb2 import EventRun
from paigow_runtime.feed.records import sealed_record
from paigow_runtime.keys import new_keyring
from paigow_table.feed.signatures import SIGNATURE_HEADER, RecordSigner

RECORDS = 20_000
EVENTS_PER_RECORD = 10
EVENT_BYTES = 200


def microseconds_each(publish: Callable[[], object], at_once: int) -> float:
    began = time.process_time()
    for _ in range(RECORDS // at_once):
        publish()
    return (time.process_time() - began) / RECORDS * 1e6


def measure(at_once: int) -> str:
    keys = new_keyring()
    signer = RecordSigner(keys)
    events = [secrets.token_bytes(EVENT_BYTES) for _ in range(EVENTS_PER_RECORD)]
    runs = [EventRun(table_id="00000000", first_seq=1, events=events)] * at_once
    records = [sealed_record(run, keys) for run in runs]
    sealing = microseconds_each(lambda: [sealed_record(run, keys) for run in runs], at_once)
    signing = microseconds_each(lambda: list(signer.signed(records)), at_once)
    header = dict(next(signer.signed(records)).headers)[SIGNATURE_HEADER]
    return f"{sealing:.0f} µs to seal, {signing:.0f} µs to sign, a header of {len(header)} bytes"


if __name__ == "__main__":
    for count in (1, 100):
        print(f"a record, with {count} published at once: {measure(count)}")
