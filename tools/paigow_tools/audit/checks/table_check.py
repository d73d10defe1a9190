"""Checks one table's part of an export, line by line."""

from hashlib import sha256

from paigow_api.log import LOG_VERSION, round_reference
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.audit_pb2 import TableRange
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.checks.allowed_events import AllowedEventCheck
from paigow_tools.audit.checks.commitments import CommitmentCheck
from paigow_tools.audit.checks.cuts import CutCheck
from paigow_tools.audit.checks.ledger_check import LedgerCheck
from paigow_tools.audit.checks.receipts import ReceiptSearch
from paigow_tools.audit.checks.showdowns import redo_showdown
from paigow_tools.audit.checks.tournaments.own_log import TournamentCheck
from paigow_tools.audit.checks.tournaments.table import TournamentTableCheck
from paigow_tools.audit.findings import Broken, Remark, Rule, Tally, Unreadable
from paigow_tools.audit.format.records import Line
from paigow_tools.output.text import printable

LINES_PER_RUN = 128
VOID_CAUSES = {events.VOID_CAUSE_RESTORE: "restore", events.VOID_CAUSE_LOST_KEY: "lost key"}

_Rules = AllowedEventCheck | TournamentCheck | TournamentTableCheck


class TableCheck:
    def __init__(self, table_range: TableRange, tally: Tally, search: ReceiptSearch | None) -> None:
        self._range = table_range
        self._id = table_range.table_id
        self._tally = tally
        self._search = search
        self._ledger = LedgerCheck(table_range, tally)
        self._commitments = CommitmentCheck(self._id, tally)
        self._cuts = CutCheck(self._id, tally)
        self._seq = table_range.first_seq - 1
        self._at_ms = 0
        self._events = 0
        self._queued: list[Line] = []
        self._owes_a_reset = False
        whole = table_range.first_seq == 1
        self._hash = b"" if whole else None
        self._allowed: _Rules | None = AllowedEventCheck() if whole else None
        self._tournament_id: str | None = None
        if not whole:
            tally.note("mid_stream", self._id)
        if table_range.ledger.hold:
            tally.note("quarantined", f"{self._id} at event {table_range.ledger.seq + 1}")

    @property
    def knows_the_state(self) -> bool:
        """Whether every event from the first has been there, in order and allowed."""
        return self._allowed is not None

    def queue(self, line: Line) -> None:
        """Takes a line later, in a batch, which is faster as it keeps the CPU's caches warm."""
        self._queued.append(line)
        if len(self._queued) >= LINES_PER_RUN:
            self._take_queued()

    def _take_queued(self) -> None:
        for line in self._queued:
            self.take(line)
        self._queued.clear()

    def take(self, line: Line) -> None:
        if line.difference:
            seq = line.message.seq or self._seq + 1
            detail = f"in the {line.kind}, {line.difference}"
            self._tally.find(self._id, seq, Rule.READABLE_COPY, detail)
        if line.kind == "event":
            self._take_event(line.message, line.encoded, bool(line.difference))
        else:
            self._ledger.take_entry(line.message)

    def pause(self) -> None:
        """Judges and counts all that has come. No entry may follow before the next event."""
        self._take_queued()
        self._ledger.finish()
        self._tally.counts["events"] += self._events
        self._events = 0

    def finish(self) -> None:
        self.pause()
        last = self._range.last_seq
        if self._seq != last:
            detail = f"the events end at {self._seq}, and should end at {last}"
            self._tally.find(self._id, min(self._seq, last) + 1, Rule.COMPLETE, detail)
        elif self._hash != self._range.head:
            detail = "the last event is not the head that the manifest covers"
            self._tally.find(self._id, last, Rule.CHAIN, detail)

    def _take_event(self, event: Event, encoded: bytes, is_suspect: bool) -> None:
        kind, seq = event.WhichOneof("kind"), event.seq
        if kind is None or event.version != LOG_VERSION:
            if is_suspect and not seq:
                self._seq, self._hash = self._seq + 1, None
                self._lose_track()
                return
            where = f"event {seq} of table {printable(self._id)}"
            raise Unreadable(
                f"{where} is of a kind that this release does not know: upgrade paigow"
            )
        self._events += 1
        self._follow_chain(event, seq, encoded)
        if kind in ("round_voided", "dealer_reset"):
            self._remark_on_void(event)
        try:
            self._check_in_context(event, kind)
        except Broken as broken:
            self._tally.find(self._id, seq, broken.rule, broken.detail)
            self._lose_track()
        if kind == "showdown":
            self._showdown(event.showdown, seq)
        self._ledger.take_event(event, seq, kind, encoded)
        if self._search is not None:
            self._search.see(event, encoded)

    def _follow_chain(self, event: Event, seq: int, encoded: bytes) -> None:
        at_ms, expected = event.at_ms, self._seq + 1
        if seq != expected or event.table_id != self._id:
            stranger = "" if event.table_id == self._id else f" of table {event.table_id}"
            detail = f"event {seq}{stranger} comes where event {expected} should"
            self._tally.find(self._id, expected, Rule.SEQUENCE, detail)
            self._lose_track()
        elif self._hash is not None and event.previous_hash != self._hash:
            detail = f"it does not hold the hash of event {seq - 1}, so one of the two was changed"
            self._tally.find(self._id, seq, Rule.CHAIN, detail)
        elif at_ms < self._at_ms:
            self._tally.find(self._id, seq, Rule.CLOCK, "it is dated before the event before it")
        self._seq, self._at_ms, self._hash = seq, at_ms, sha256(encoded).digest()

    def _check_in_context(self, event: Event, kind: str) -> None:
        if event.tournament_id != self._tournament_id:
            self._learn_tournament(event.tournament_id)
        if self._tournament_id == self._id:
            if self._allowed is not None:
                self._allowed.take(event, kind)
            return
        owed, self._owes_a_reset = self._owes_a_reset, kind == "round_voided"
        if owed and kind != "dealer_reset":
            raise Broken(Rule.ALLOWED, "a round was voided, and the dealer is not reset")
        self._cuts.take(event, kind)
        if self._allowed is not None:
            self._allowed.take(event, kind)
        self._commitments.take(event, kind)

    def _learn_tournament(self, tournament_id: str) -> None:
        """The first event says what kind of log this is, and so which rules it has."""
        if self._tournament_id is not None:
            raise Broken(Rule.TOURNAMENT, "it does not name the tournament of the log's others")
        self._tournament_id = tournament_id
        if tournament_id and self._allowed is not None:
            rules = TournamentCheck if tournament_id == self._id else TournamentTableCheck
            self._allowed = rules(self._tally)

    def _lose_track(self) -> None:
        """Goes on as from mid-stream, so that one fault is not reported again at every event."""
        if self._allowed is not None:
            self._tally.note("state_lost", self._id)
        self._allowed, self._commitments = None, CommitmentCheck(self._id, self._tally)
        self._cuts = CutCheck(self._id, self._tally)

    def _showdown(self, showdown: events.Showdown, seq: int) -> None:
        self._tally.counts["rounds"] += 1
        try:
            redo_showdown(showdown)
        except Broken as broken:
            self._tally.find(self._id, seq, broken.rule, broken.detail)
        remark_on_showdown(self._id, showdown, self._tally)

    def _remark_on_void(self, event: Event) -> None:
        if event.HasField("round_voided"):
            reference = round_reference(self._id, event.round_voided.round)
            cause = VOID_CAUSES.get(event.round_voided.cause, "no cause")
            remark = Remark.VOIDED_LOCK if self._cuts.is_locked else Remark.VOIDED
            self._tally.note(remark, f"{reference} ({cause})")
        else:
            cause = VOID_CAUSES.get(event.dealer_reset.cause, "no cause")
            self._tally.note(Remark.DEALER_RESET, f"{self._id} at event {event.seq} ({cause})")


def remark_on_showdown(table_id: str, showdown: events.Showdown, tally: Tally) -> None:
    if not showdown.entropy:
        tally.note(Remark.NO_ENTROPY, round_reference(table_id, showdown.round))
    for hand in showdown.hands[:]:
        if hand.set_by == events.SET_BY_TIME_LIMIT:
            reference = round_reference(table_id, showdown.round)
            tally.note(Remark.TIMED_OUT, f"{reference} for {hand.player_id}")
