"""Turns the parts that the table service streams into an export's lines, in the file's order."""

from collections.abc import Iterator

from google.protobuf.message import DecodeError

from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.format.records import write_line


def lines_of(part: pb.ExportLogResponse) -> Iterator[str]:
    if part.table:
        yield write_line("table", part.table)
    for kind, encoded in in_file_order(part):
        yield write_line(kind, encoded)
    if part.manifest:
        yield write_line("manifest", part.manifest, part.signature)


def in_file_order(part: pb.ExportLogResponse) -> Iterator[tuple[str, bytes]]:
    """Yields each event, and right after it the ledger entry that it caused."""
    entries = [(pb.LedgerEntry.FromString(entry).seq, entry) for entry in part.entries][::-1]
    for encoded in part.events:
        yield "event", encoded
        while entries and entries[-1][0] <= decoded_event(encoded).seq:
            yield "entry", entries.pop()[1]
    for _, entry in reversed(entries):
        yield "entry", entry


def decoded_event(encoded: bytes) -> Event:
    """Decodes an event. Damaged bytes give an empty one, which the checks then report."""
    try:
        return Event.FromString(encoded)
    except DecodeError:
        return Event()
