"""Takes a segment apart, and refuses one that does not have the format's shape."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from google.protobuf.message import DecodeError

from paigow_api.v1.archive_pb2 import ArchiveBlock, SegmentHeader
from paigow_runtime.archive import files
from paigow_tools.audit.findings import Unreadable

MAX_SEGMENT_BYTES = 256 << 20
MAX_RECORDS = 1000
# A real segment unpacks to about three times its size.
FREE_BYTES, MAX_RATIO = 2 << 20, 20

_TREE = "(?:0|[1-9][0-9]{0,9})"
_ANY = "(?s:.{1,100})"
# By the kind of a shelf, these are the field that has its records, and the form of its name.
_SHELVES = {
    "events": ("events", _ANY),
    "entries": ("entries", _ANY),
    "lines": ("lines", _ANY),
    "leaves": ("leaves", _TREE),
    "places": ("leaves", f"{_TREE}/{_ANY}"),
}


class Stored(NamedTuple):
    offset: int
    packed: bytes
    block: ArchiveBlock


def contents_of(name: str, content: bytes) -> tuple[SegmentHeader, list[Stored]]:
    """Returns the header and the other blocks, or raises `files.Damaged`."""
    blocks = _blocks(content)
    first = next(blocks, None)
    if first is None or not (header := first.block.header).version:
        raise files.Damaged("it does not start with a header")
    if header.version != files.VERSION:
        raise Unreadable(
            f"segment {name} is in version {header.version} of the format, which this release "
            "does not know: upgrade paigow"
        )
    if header.segment != name:
        raise files.Damaged("its header names another segment")
    if not header.checkpoints:
        raise files.Damaged("its header has no checkpoint")
    if len(first.block.ListFields()) > 1:
        raise files.Damaged("its first block has more than a header")
    return header, [_shelved(each) for each in blocks]


def previous_hash_of(content: bytes) -> bytes:
    """Returns nothing if the header cannot be read."""
    try:
        return next((each.block.header.previous_hash for each in _blocks(content)), b"")
    except files.Damaged:
        return b""


def _blocks(content: bytes) -> Iterator[Stored]:
    room = FREE_BYTES + MAX_RATIO * len(content)
    for offset, packed in files.packed_blocks(content):
        encoded = files.unpack(packed)
        if (room := room - len(encoded)) < 0:
            raise files.Damaged(f"it unpacks to over {MAX_RATIO} times its size")
        try:
            yield Stored(offset, packed, ArchiveBlock.FromString(bytes(encoded)))
        except DecodeError:
            raise files.Damaged("a block does not decode") from None


def _shelved(stored: Stored) -> Stored:
    block, where = stored.block, f"its block at byte {stored.offset:,}"
    field, name = _SHELVES.get(block.kind, ("", ""))
    if not (field and re.fullmatch(name, block.name)):
        raise files.Damaged(f"{where} belongs to no shelf")
    held = "refs" if block.refs else field
    if {each.name for each, _ in block.ListFields()} != {"kind", "name", held}:
        raise files.Damaged(f"{where} is neither an index nor a list of {block.kind}")
    if len(getattr(block, held)) > MAX_RECORDS:
        raise files.Damaged(f"{where} has over {MAX_RECORDS:,} records")
    return stored
