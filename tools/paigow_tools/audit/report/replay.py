"""Goes through one table of an export, checking it, and keeps the part that is asked for."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from paigow_api.v1.audit_pb2 import TableRange
from paigow_api.v1.events_pb2 import Event
from paigow_table.domain.evolve import evolve
from paigow_table.domain.state import Table
from paigow_tools.audit.checks.table_check import TableCheck
from paigow_tools.audit.findings import Tally, Unreadable
from paigow_tools.audit.format.export_file import ExportFile
from paigow_tools.audit.format.records import kind_of
from paigow_tools.audit.format.text_file import CutShort, open_text
from paigow_tools.audit.report.story import Story, tell_round
from paigow_tools.errors import CannotRun
from paigow_tools.output.text import counted, printable

TABLES_LISTED = 12
MAX_STEPS = 200

_ENDS_A_ROUND = ("showdown", "round_voided")


@dataclass
class Replay:
    """Keeps up to `rounds_kept` rounds: around `round` if one is named, or else the last."""

    round: int = 0
    at_seq: int = 0
    rounds_kept: int = 1
    table_range: TableRange = field(default_factory=TableRange)
    tally: Tally = field(default_factory=Tally)
    event: Event | None = None
    """The event at `at_seq`, or else the last."""
    state: Table | None = None
    """The table after that event, or None if the log's start is missing or a rule was broken."""
    first_round: int = 0
    last_round: int = 0
    _rounds: deque[tuple[int, list[Event]]] = field(default_factory=deque)

    def stories(self) -> list[Story]:
        return [tell_round(number, happened) for number, happened in self._rounds]

    def named_story(self) -> Story | None:
        """Returns the round that was named, if any. It raises if the file lacks that round."""
        happened = dict(self._rounds).get(self.round)
        if happened is not None:
            return tell_round(self.round, happened)
        if not self.round:
            return None
        held = f"rounds {self.first_round} to {self.last_round}" if self.last_round else "no round"
        raise CannotRun(f"the file has {held} of this table, and not round {self.round}")

    def known_state(self) -> Table:
        """Returns the table as it stood, or raises with the reason why the file cannot tell."""
        first, last = self.table_range.first_seq, self.table_range.last_seq
        if self.event is None:
            raise CannotRun(
                f"the file has events {first} to {last} of this table, and not that one"
            )
        if self.state is not None:
            return self.state
        if first > 1:
            raise CannotRun(
                f"the state follows from event 1, and the file starts at event {first}: "
                "export without --since, or ask for a --round"
            )
        broken = self.tally.findings[0]
        raise CannotRun(f"the state is unknown from event {broken.seq} on: {broken.detail}")

    def take(self, event: Event, is_in_order: bool) -> None:
        if not self.at_seq or event.seq <= self.at_seq:
            before = self.state or Table(event.table_id)
            self.state = evolve(before, event) if is_in_order else None
        if self.at_seq in (0, event.seq):
            self.event = event
        kind = event.WhichOneof("kind") or ""
        number = getattr(getattr(event, kind, None), "round", 0)
        if number > self.last_round:
            self.first_round, self.last_round = self.first_round or number, number
            if self._has_room_for(number):
                self._rounds.append((number, []))
                if len(self._rounds) > self.rounds_kept:
                    self._rounds.popleft()
        if self._rounds and self._rounds[-1][0] == self.last_round:
            happened = self._rounds[-1][1]
            is_over = happened and happened[-1].WhichOneof("kind") in _ENDS_A_ROUND
            if not is_over and (number or len(happened) < MAX_STEPS):
                happened.append(event)

    def _has_room_for(self, number: int) -> bool:
        is_near = number <= self.round + self.rounds_kept // 2
        return not self.round or is_near or len(self._rounds) < self.rounds_kept


def replay(path: Path, table_id: str | None, wanted: Replay) -> Replay:
    """Feeds one table's events to `wanted`. Without `table_id`, the export must hold just one."""
    tables, names = 0, []
    check: TableCheck | None = None
    is_inside = False
    with open_text(path) as file, suppress(CutShort):
        export = ExportFile(file)
        for record in export:
            kind = kind_of(record)
            if kind == "table":
                if table_id and check:
                    break
                table_range, tables = export.read(record).message, tables + 1
                if tables <= TABLES_LISTED:
                    names.append(printable(table_range.table_id))
                if is_inside := table_range.table_id == table_id if table_id else tables == 1:
                    wanted.table_range, check = (
                        table_range,
                        TableCheck(table_range, wanted.tally, None),
                    )
            elif check and is_inside and kind in ("event", "entry"):
                check.take(line := export.read(record))
                if kind == "event":
                    wanted.take(line.message, check.knows_the_state)
    if check is None or (not table_id and tables > 1):
        held = counted(tables, "table") + (f": {', '.join(names)}" if names else "")
        problem = f"it has no table {table_id}" if table_id else "name a table with --table"
        raise Unreadable(f"{problem}; it holds {held}{', …' * (tables > TABLES_LISTED)}")
    check.finish()
    return wanted
