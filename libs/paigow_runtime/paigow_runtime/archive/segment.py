"""Builds a segment in memory, and the shelves as they will be once it counts."""

from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from typing import TypeVar

from paigow_api.v1.archive_pb2 import ArchiveBlock, BlockRef, SegmentHeader
from paigow_runtime.archive import files
from paigow_runtime.archive.shelves import Kind, Shelf, read_shelves
from paigow_runtime.database import Database

T = TypeVar("T")

RECORDS_PER_BLOCK = 1000
# So many blocks of one level give way to an index. A shelf's row grows only by the logarithm.
FAN_OUT = 8


class Segment:
    def __init__(self, header: SegmentHeader) -> None:
        self.name = header.segment
        self.content = bytearray()
        self._encoded: list[bytes] = []
        self._shelves: dict[tuple[Kind, str], Shelf] = {}
        self._changed: set[tuple[Kind, str]] = set()
        self._append(ArchiveBlock(header=header))

    async def shelves(
        self, database: Database, kind: Kind, names: Collection[str]
    ) -> dict[str, Shelf]:
        """Returns shelves with all that this segment has added to them."""
        if unread := [name for name in names if (kind, name) not in self._shelves]:
            for name, shelf in (await read_shelves(database, kind, unread)).items():
                self._shelves[kind, name] = shelf
        return {name: self._shelves[kind, name] for name in names}

    def changed(self, *kinds: Kind) -> list[Shelf]:
        return [self._shelves[key] for key in sorted(self._changed) if key[0] in kinds]

    @property
    def is_empty(self) -> bool:
        return not self._changed

    def advance(self, shelf: Shelf, through: int) -> None:
        shelf.through = through
        self._changed.add((shelf.kind, shelf.name))

    def add(
        self, shelf: Shelf, block: ArchiveBlock, first: int, last: int, rounds: Sequence[int] = ()
    ) -> None:
        """Puts a block on a shelf. `first` and `last` are its keys, and `rounds` its showdowns'."""
        block.kind, block.name = shelf.kind, shelf.name
        ref = self._append(block)
        ref.first, ref.last = first, last
        ref.first_round, ref.last_round = min(rounds, default=0), max(rounds, default=0)
        ref.level = block.refs[0].level + 1 if block.refs else 0
        shelf.refs.append(ref)
        self._changed.add((shelf.kind, shelf.name))
        full = shelf.refs[-FAN_OUT:]
        if len(full) == FAN_OUT and full[0].level == ref.level:
            del shelf.refs[-FAN_OUT:]
            ends = [end for each in full for end in (each.first_round, each.last_round) if end]
            first, last = min(each.first for each in full), max(each.last for each in full)
            self.add(shelf, ArchiveBlock(refs=full), first, last, ends)

    def is_in(self, read_back: bytes) -> bool:
        """Tells whether these are the segment's bytes, and give back every block as it was."""
        return read_back == self.content and self._encoded == [
            files.unpack(packed) for _, packed in files.packed_blocks(read_back)
        ]

    def _append(self, block: ArchiveBlock) -> BlockRef:
        self._encoded.append(encoded := block.SerializeToString())
        packed = files.pack(encoded)
        return BlockRef(
            segment=self.name,
            offset=files.append_block(self.content, packed),
            length=len(packed),
            hash=sha256(packed).digest(),
        )


def in_blocks(records: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(records), RECORDS_PER_BLOCK):
        yield records[start : start + RECORDS_PER_BLOCK]
