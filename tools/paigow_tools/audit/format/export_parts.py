"""Turns the parts that the table service streams into an export's lines, in the file's order."""

from collections.abc import Iterator
from operator import itemgetter

from google.protobuf.message import DecodeError

from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.tree_pb2 import MintedEntry
from paigow_tools.audit.format.records import Line, write_line


def lines_of(part: pb.ExportLogResponse) -> Iterator[str]:
    if part.checkpoint:
        yield write_line("checkpoint", part.checkpoint)
    if part.table:
        yield write_line("table", part.table)
    for kind, encoded in in_file_order(part):
        yield write_line(kind, encoded)
    for encoded in part.balances:
        yield write_line("balance", encoded)
    if part.manifest:
        yield write_line("manifest", part.manifest, part.signature)


def in_file_order(part: pb.ExportLogResponse) -> Iterator[tuple[str, bytes]]:
    """Yields each event or minted entry, then any entry that it caused, and then its leaf."""
    waiting = [(pb.LedgerEntry.FromString(each).seq, "entry", each) for each in part.entries]
    waiting += [(pb.TreeLeaf.FromString(each).seq, "leaf", each) for each in part.leaves]
    waiting.sort(key=itemgetter(0))
    waiting.reverse()
    for encoded in part.minted:
        yield "minted", encoded
        while waiting and waiting[-1][0] <= MintedEntry.FromString(encoded).entry_id:
            yield waiting.pop()[1:]
    for encoded in part.events:
        yield "event", encoded
        while waiting and waiting[-1][0] <= decoded_event(encoded).seq:
            yield waiting.pop()[1:]
    while waiting:
        yield waiting.pop()[1:]


def event_line(encoded: bytes) -> Line:
    """Gives an event that has no readable copy to the checks, with any damage to its bytes."""
    try:
        return Line("event", Event.FromString(encoded), encoded)
    except DecodeError:
        return Line("event", Event(), encoded, "its bytes are not protobuf")


def decoded_event(encoded: bytes) -> Event:
    """Decodes an event. Damaged bytes give an empty one, which the checks then report."""
    try:
        return Event.FromString(encoded)
    except DecodeError:
        return Event()
