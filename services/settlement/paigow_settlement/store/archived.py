"""Reads the part of the ledger that has moved to the archive.

Read Postgres's rows first: any that leave meanwhile are then on the shelf.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from paigow_api.v1.archive_pb2 import BlockRef
from paigow_api.v1.audit_pb2 import LedgerEntry
from paigow_api.v1.settlement_pb2 import StatementLine
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.shelves import Shelf


async def with_archived_entries(
    archive: Archive, shelf: Shelf, first_seq: int, last_seq: int, kept: Iterable[LedgerEntry]
) -> list[LedgerEntry]:
    found = {entry.entry_id: entry for entry in kept}
    for block in await archive.between(shelf.refs, first_seq, last_seq):
        found |= {
            each.entry_id: each for each in block.entries if first_seq <= each.seq <= last_seq
        }
    return sorted(found.values(), key=lambda entry: (entry.seq, entry.entry_id))


async def with_archived_lines(
    archive: Archive, shelf: Shelf, before: int, limit: int, kept: Sequence[StatementLine]
) -> Sequence[StatementLine]:
    """Returns the newest `limit` lines before an entry. It reads only blocks that may have any."""
    lines = kept

    def could_have_any(ref: BlockRef) -> bool:
        return ref.first < before and (len(lines) < limit or ref.last > lines[-1].entry_id)

    async for block in archive.highest_first(shelf.refs, could_have_any):
        found = {line.entry_id: line for line in [*block.lines, *lines] if line.entry_id < before}
        lines = [found[entry_id] for entry_id in sorted(found, reverse=True)[:limit]]
    return lines


async def archived_sums(archive: Archive, refs: Iterable[BlockRef]) -> Counter[str]:
    """Sums a player's archived lines, by account."""
    sums: Counter[str] = Counter()
    async for block in archive.highest_first(refs, lambda _: True):
        lines = block.lines[:]
        sums["wallet"] += sum(line.wallet_change for line in lines)
        sums["escrow"] += sum(line.escrow_change for line in lines)
        sums["stack"] += sum(line.stack_change for line in lines)
    return sums
