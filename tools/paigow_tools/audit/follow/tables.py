"""Runs the checks of `audit verify` on each table's events, as its leaves come.

A table's checks live in memory, and the folder has only a digest of the events that they took. To
resume a table, its events are read again from the first, and held to that digest.
"""

from contextlib import suppress
from hashlib import sha256

from paigow_api.tree.leaves import CLOSING, event_leaf
from paigow_api.v1.audit_pb2 import TableRange
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.follow_pb2 import SourcedLeaf
from paigow_runtime.paging import MAX_BIGINT
from paigow_tools.audit.checks.table_check import TableCheck
from paigow_tools.audit.findings import Rule, Tally
from paigow_tools.audit.follow import examiner, ledger
from paigow_tools.audit.follow.copy import copy_events
from paigow_tools.audit.follow.folder import Folder, Place
from paigow_tools.audit.follow.notices import Notices, empty
from paigow_tools.audit.follow.source import Source
from paigow_tools.audit.format.export_parts import event_line
from paigow_tools.audit.integrity.rounds import RoundReader

MAX_TABLES_IN_MEMORY = 10_000


def leaf_number(event: Event) -> int | None:
    """Returns the round in the place of the event's leaf, or None if it needs no leaf."""
    if event.HasField("showdown"):
        return event.showdown.round
    return CLOSING if event.HasField("table_closed") else None


class _Table:
    def __init__(
        self, table_id: str, seq: int = 0, digest: bytes = b"", first_hash: bytes = b""
    ) -> None:
        self.id, self.seq, self.digest, self.first_hash = table_id, seq, digest, first_hash
        self.tally = Tally()
        self.taken: list[tuple[int, bytes]] = []
        self.rounds: list[examiner.Unexamined] = []
        self.has_closed = False
        self._check = TableCheck(TableRange(table_id=table_id, first_seq=seq + 1), self.tally, None)
        self._reader = RoundReader()

    def take(self, encoded: bytes, through: int) -> Event:
        """Checks the next event, which should have a number no higher than `through`."""
        self._check.take(line := event_line(encoded))
        event: Event = line.message
        seq = event.seq
        self.seq = seq if self.seq < seq <= through else min(self.seq + 1, through)
        self.digest = sha256(self.digest + encoded).digest()
        self.first_hash = self.first_hash or sha256(encoded).digest()
        self.taken.append((self.seq, encoded))
        kind = event.WhichOneof("kind")
        if kind in ("showdown", "round_dealt"):
            # The checks above report a round that cannot be.
            with suppress(ValueError):
                if round := self._reader.take(event):
                    number = min(round.number, MAX_BIGINT)
                    self.rounds.append(examiner.Unexamined(number, round.lacked_a_share, encoded))
        self.has_closed |= kind == "table_closed"
        return event

    def forget_taken(self) -> None:
        empty(self.tally)
        self.taken, self.rounds = [], []


class Tables:
    def __init__(self, folder: Folder, source: Source) -> None:
        self._folder = folder
        self._source = source
        self._notices = Notices(folder)
        self._in_memory: dict[str, _Table] = {}
        """The one that was used last comes last."""

    async def take(self, place: Place, table_id: str, leaves: dict[int, SourcedLeaf]) -> list[int]:
        """Checks one table's next leaves, by their index. Returns the round of each."""
        table = await self._resumed(place.progress.origin, table_id)
        rounds = [await self._take_leaf(place, table, *each) for each in leaves.items()]
        self._store_taken(place, table)
        row = table_id, table.seq, table.digest, table.first_hash
        self._folder.sql.execute("REPLACE INTO tables VALUES (?, ?, ?, ?)", row)
        if not table.has_closed:
            self._in_memory[table_id] = table
            if len(self._in_memory) > MAX_TABLES_IN_MEMORY:
                del self._in_memory[next(iter(self._in_memory))]
        return rounds

    async def _take_leaf(self, place: Place, table: _Table, index: int, leaf: SourcedLeaf) -> int:
        def find(detail: str, seq: int = leaf.seq) -> None:
            self._notices.find(Rule.TREE, detail, table.id, seq)

        def take_all(events: list[bytes]) -> None:
            for encoded in events:
                if (number := leaf_number(table.take(encoded, leaf.seq))) is not None:
                    what = f"round {number}" if number else "its closing"
                    find(f"the tree has no leaf for {what}, and has a later one", table.seq)

        if not table.seq < leaf.seq <= MAX_BIGINT:
            find(f"leaf {index:,} is a repeat, or out of the table's order")
            return 0
        origin, after = place.progress.origin, min(leaf.after_seq, leaf.seq - 1)
        async for events in self._source.events(origin, table.id, table.seq, after):
            take_all(events)
            self._store_taken(place, table)
        events = leaf.events[:]
        take_all(events[:-1])
        last = table.take(events[-1], leaf.seq) if events else Event()
        number = leaf_number(last)
        if number is None or last.seq != leaf.seq:
            find(f"leaf {index:,} has no showdown or closing in the log")
        elif event_leaf(table.first_hash, number, sha256(events[-1]).digest()) != leaf.leaf:
            find(f"the event is not the one that leaf {index:,} holds")
        return min(number or 0, MAX_BIGINT)

    def _store_taken(self, place: Place, table: _Table) -> None:
        # The ledger is compared apart, so these checks take every round as not yet posted.
        table.tally.counts.pop("rounds_not_yet_posted", 0)
        self._notices.take(table.tally, place.progress)
        place.progress.count("events", len(table.taken))
        ledger.hold_until_posted(self._folder, table.id, table.taken)
        examiner.hold_until_ripe(self._folder, table.id, table.rounds, table.has_closed)
        if place.copies:
            copy_events(self._folder, place.progress.origin, table.id, table.taken)
        table.forget_taken()

    async def _resumed(self, origin: str, table_id: str) -> _Table:
        query = "SELECT seq, digest, first_hash FROM tables WHERE table_id = ?"
        stored = self._folder.sql.execute(query, [table_id]).fetchone()
        seq, digest, first_hash = stored or (0, b"", b"")
        # What is in memory may be from a step that was undone, or from an earlier tree.
        table = self._in_memory.pop(table_id, None)
        if table and (table.seq, table.digest) == (seq, digest):
            return table
        table = _Table(table_id)
        async for events in self._source.events(origin, table_id, 0, seq):
            for encoded in events:
                table.take(encoded, seq)
            table.forget_taken()
        if table.digest == digest:
            return table
        detail = "the table's events up to this one are no longer those that were verified"
        self._notices.find(Rule.EXTENDS, detail, table_id, seq)
        return _Table(table_id, seq, digest, first_hash)
