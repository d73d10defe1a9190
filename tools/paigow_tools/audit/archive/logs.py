"""Runs an export's checks on each table's events and entries, segment after segment."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple
from zlib import crc32

from paigow_api.log import event_hash
from paigow_api.tree.leaves import event_leaf
from paigow_api.v1.audit_pb2 import LedgerEntry, TableRange
from paigow_api.v1.settlement_pb2 import StatementLine
from paigow_tools.audit.archive.contents import Stored
from paigow_tools.audit.archive.scratch import fitted
from paigow_tools.audit.archive.statements import check_lines
from paigow_tools.audit.checks.proofs.scratch import MAX_INTEGER
from paigow_tools.audit.checks.table_check import TableCheck
from paigow_tools.audit.findings import Rule, Tally
from paigow_tools.audit.format.export_parts import decoded_event, event_line
from paigow_tools.audit.format.records import Line


class Mark(NamedTuple):
    table_id: str
    seq: int
    round: int
    """It is 0 for a closing."""
    leaf: bytes
    """It lacks the place if the table's first event is lost."""


@dataclass
class _Stretch:
    """What one segment has of one table."""

    events: list[bytes] = field(default_factory=list)
    entries: list[LedgerEntry] = field(default_factory=list)
    lines: list[tuple[str, StatementLine]] = field(default_factory=list)


@dataclass(slots=True)
class _Table:
    check: TableCheck
    first_hash: bytes
    losses: int
    """How many segments had been lost when its last event came."""
    seq: int = 0


class Logs:
    """Takes one process's share of the tables. It remembers only those that are open."""

    def __init__(self, share: int, shares: int) -> None:
        self.tally = Tally()
        self._share, self._shares = share, shares
        self._open: dict[str, _Table] = {}

    def take(self, blocks: list[Stored], losses: int) -> list[Mark]:
        """`losses` counts the earlier segments that could not be read."""
        stretches: dict[str, _Stretch] = defaultdict(_Stretch)
        for _, _, block in blocks:
            if block.kind == "lines":
                player_id = block.name
                for line in block.lines[:]:
                    stretches[line.table_id].lines.append((player_id, line))
            elif block.kind in ("events", "entries") and self._is_ours(block.name):
                stretches[block.name].events += block.events[:]
                stretches[block.name].entries += block.entries[:]
        marks = []
        for table_id, stretch in stretches.items():
            if self._is_ours(table_id):
                marks += self._take_stretch(table_id, stretch, losses)
        return marks

    def _is_ours(self, table_id: str) -> bool:
        return crc32(table_id.encode()) % self._shares == self._share

    def _take_stretch(self, table_id: str, stretch: _Stretch, losses: int) -> list[Mark]:
        table = self._resumed(table_id, stretch.events, losses)
        take, waiting = table.check.take, stretch.entries[::-1]
        marks, times, kind = [], {}, None
        for encoded in stretch.events:
            take(line := event_line(encoded))
            event = line.message
            seq, kind = event.seq, event.WhichOneof("kind")
            table.seq, times[seq] = seq, event.at_ms
            while waiting and waiting[-1].seq <= seq:
                take(Line("entry", waiting.pop(), b""))
            if kind in ("showdown", "table_closed"):
                round, leaf = event.showdown.round, event_hash(encoded)
                if table.first_hash:
                    leaf = event_leaf(table.first_hash, round, leaf)
                marks.append(Mark(table_id, fitted(seq), fitted(round), leaf))
        for entry in reversed(waiting):
            take(Line("entry", entry, b""))
        table.check.pause()
        check_lines(table_id, stretch.entries, times, stretch.lines, self.tally)
        if stretch.events and kind not in ("showdown", "table_closed"):
            detail = "a segment's events end with this one, so no leaf there covers it"
            self.tally.find(table_id, table.seq, Rule.TREE, detail)
        if table.seq and kind != "table_closed":
            self._open[table_id] = table
        return marks

    def _resumed(self, table_id: str, events: list[bytes], losses: int) -> _Table:
        table = self._open.pop(table_id, None) or _Table(self._check_from(table_id, 1), b"", 0)
        if events:
            seq = decoded_event(events[0]).seq
            if seq == 1 and not table.seq:
                table.first_hash = event_hash(events[0])
            elif seq > table.seq + 1 and losses > table.losses:
                table.check = self._check_from(table_id, seq)
            table.losses = losses
        return table

    def _check_from(self, table_id: str, seq: int) -> TableCheck:
        # An event is archived only once settlement has passed it.
        table_range = TableRange(table_id=table_id, first_seq=seq, log_seq=MAX_INTEGER)
        table_range.ledger.seq = MAX_INTEGER
        return TableCheck(table_range, self.tally, None)
