"""Holds each index to the blocks before it. A service trusts an index to say where records are."""

import sqlite3
from hashlib import sha256

from paigow_api.v1.archive_pb2 import ArchiveBlock, BlockRef
from paigow_tools.audit.archive.contents import Stored
from paigow_tools.audit.findings import Rule, Tally
from paigow_tools.audit.format.export_parts import decoded_event
from paigow_tools.output.text import counted, printable

MAX_LEVEL = 64

_NEWEST = "SELECT rowid, ref FROM unindexed WHERE kind = ? AND name = ? ORDER BY rowid DESC LIMIT ?"


def check_indexes(
    sql: sqlite3.Connection, segment: str, blocks: list[Stored], tally: Tally, *, after_loss: bool
) -> None:
    untrue = []
    for offset, packed, block in blocks:
        if block.refs and not _take_index(sql, block, after_loss):
            untrue.append(f"the {block.kind} of {printable(block.name)}")
        ref = BlockRef(
            segment=segment, offset=offset, length=len(packed), hash=sha256(packed).digest()
        )
        keys, rounds = _covered(block)
        ref.first, ref.last = min(keys), max(keys)
        ref.first_round, ref.last_round = min(rounds, default=0), max(rounds, default=0)
        ref.level = min(block.refs[0].level + 1, MAX_LEVEL) if block.refs else 0
        row = block.kind, block.name, ref.SerializeToString()
        sql.execute("INSERT INTO unindexed VALUES (?, ?, ?)", row)
    if untrue:
        more = f"; the same goes for {counted(len(untrue) - 1, 'other')}" * (len(untrue) > 1)
        detail = f"in segment {segment}, an index of {untrue[0]} is not true to its blocks{more}"
        tally.find("", 0, Rule.INDEX, detail)


def _take_index(sql: sqlite3.Connection, index: ArchiveBlock, after_loss: bool) -> bool:
    """Says whether it lists its shelf's newest blocks, and takes those off the shelf."""
    rows = sql.execute(_NEWEST, (index.kind, index.name, len(index.refs))).fetchall()[::-1]
    newest = {row: BlockRef.FromString(encoded) for row, encoded in rows}
    claimed = index.refs[:]
    if after_loss:
        # Only the blocks that are still here can be compared.
        named = {(ref.segment, ref.offset) for ref in claimed}
        newest = {row: ref for row, ref in newest.items() if (ref.segment, ref.offset) in named}
        here = {(ref.segment, ref.offset) for ref in newest.values()}
        claimed = [ref for ref in claimed if (ref.segment, ref.offset) in here]
    sql.executemany("DELETE FROM unindexed WHERE rowid = ?", zip(newest))
    return claimed == list(newest.values())


def _covered(block: ArchiveBlock) -> tuple[list[int], list[int]]:
    """Returns a block's keys, and the rounds of its showdowns."""
    if refs := block.refs[:]:
        keys = [key for ref in refs for key in (ref.first, ref.last)]
        return keys, [end for ref in refs for end in (ref.first_round, ref.last_round) if end]
    match block.kind:
        case "events":
            events = list(map(decoded_event, block.events[:]))
            rounds = [event.showdown.round for event in events if event.HasField("showdown")]
            return [event.seq for event in events], rounds
        case "entries":
            return [entry.seq for entry in block.entries[:]], []
        case "lines":
            return [line.entry_id for line in block.lines[:]], []
        case "leaves":
            return [leaf.index for leaf in block.leaves[:]], []
    return [place.seq for place in block.leaves[:]], []
