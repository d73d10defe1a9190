"""Compares one table's ledger entries with its events. An entry comes right after its event."""

from operator import attrgetter, itemgetter

from paigow_api.log import event_hash
from paigow_api.v1 import settlement_pb2 as kinds
from paigow_api.v1.audit_pb2 import LedgerEntry, TableRange
from paigow_api.v1.events_pb2 import Event, TournamentEnded
from paigow_tools.audit.findings import Rule, Tally

MAX_OPEN_BUY_INS = 1000

_Posting = tuple[str, str, int]
_PARTS = attrgetter("player_id", "account", "chips")
_MOVES_CHIPS = frozenset(
    {"showdown", "buy_in_reserved", "buy_in_completed", "buy_in_cancelled", "player_stood"}
)
_MOVES_CHIPS_IN_TOURNAMENTS = _MOVES_CHIPS - {"showdown"} | {"tournament_ended"}


class LedgerCheck:
    def __init__(self, table_range: TableRange, tally: Tally) -> None:
        self._table_id = table_range.table_id
        self._first_seq = table_range.first_seq
        self._position = table_range.ledger
        self._posted_seq = table_range.ledger.seq
        self._tally = tally
        self._due: Event | None = None
        self._escrow: dict[int, int] = {}
        self._stacks: dict[str, int] = {}
        if self._posted_seq > table_range.log_seq:
            self._find(
                self._posted_seq, f"the log ends at {table_range.log_seq}, before the ledger"
            )

    def take_event(self, event: Event, seq: int, kind: str, encoded: bytes) -> None:
        if self._due is not None:
            self.finish()
        if kind in (_MOVES_CHIPS_IN_TOURNAMENTS if event.tournament_id else _MOVES_CHIPS):
            if seq <= self._posted_seq:
                self._due = event
                self._move_stacks(event, kind)
            elif kind == "showdown":
                self._tally.counts["rounds_not_yet_posted"] += 1
        if seq == self._posted_seq:
            self._compare_position(encoded)

    def take_entry(self, entry: LedgerEntry) -> None:
        self._tally.counts["entries"] += 1
        event = self._due
        if event is None or (entry.table_id, entry.seq) != (self._table_id, event.seq):
            self._find(entry.seq, f"entry {entry.entry_id} is a repeat, or has no event")
        else:
            self._due = None
            self._compare(event, entry)

    def finish(self) -> None:
        """Checks the last event, once no entry can come for it any more."""
        event, self._due = self._due, None
        if event is not None:
            self._compare(event, None)

    def _find(self, seq: int, detail: str) -> None:
        self._tally.find(self._table_id, seq, Rule.LEDGER, detail)

    def _compare(self, event: Event, entry: LedgerEntry | None) -> None:
        posted = sorted(map(_PARTS, entry.postings[:])) if entry else []
        kind, owed = self._owed(event, max(map(itemgetter(2), posted), default=0))
        if entry is None:
            if owed:
                self._find(event.seq, f"its {_name(kind)} entry is lost: settlement has passed it")
        elif (entry.kind, entry.round, posted) != (kind, event.showdown.round, sorted(owed)):
            self._find(
                event.seq,
                f"entry {entry.entry_id} posts {_describe(posted)}, "
                f"and its {_name(kind)} entry should post {_describe(sorted(owed))}",
            )
        elif kind == kinds.ENTRY_KIND_ROUND:
            self._tally.counts["rounds_posted"] += 1
        elif event.HasField("tournament_ended"):
            self._tally.counts["tournaments_paid"] += 1

    def _owed(self, event: Event, posted: int) -> tuple[kinds.EntryKind.ValueType, list[_Posting]]:
        """Returns the kind of entry and the postings that an event calls for.

        The amount `posted` is taken on trust only where the log does not fix it.
        """
        match event.WhichOneof("kind"):
            case "showdown":
                hands = event.showdown.hands[:]
                return kinds.ENTRY_KIND_ROUND, [(h.player_id, "stack", h.chips) for h in hands]
            case "buy_in_reserved":
                reserved = event.buy_in_reserved
                chips = min(posted, reserved.amount) if reserved.or_less else reserved.amount
                if posted and len(self._escrow) < MAX_OPEN_BUY_INS:
                    self._escrow[event.seq] = posted
                moves = _move(reserved.player_id, chips, "wallet", "escrow")
                return kinds.ENTRY_KIND_BUY_IN, moves if posted else []
            case "buy_in_completed":
                bought = event.buy_in_completed
                paid = self._paid_for(bought.buy_in, bought.amount)
                if paid == bought.amount:
                    self._tally.counts["buy_ins_matched"] += 1
                else:
                    detail = (
                        f"{bought.amount:,} chips reach the table, and {paid:,} left the wallet"
                    )
                    self._find(event.seq, detail)
                moves = _move(bought.player_id, bought.amount, "escrow", "stack")
                return kinds.ENTRY_KIND_TO_STACK, moves
            case "buy_in_cancelled":
                cancelled = event.buy_in_cancelled
                paid = self._paid_for(cancelled.buy_in, posted)
                moves = _move(cancelled.player_id, paid, "escrow", "wallet")
                return kinds.ENTRY_KIND_REFUND, moves if paid else []
            case "tournament_ended":
                return _paid_out(event.tournament_ended)
        stood = event.player_stood
        return kinds.ENTRY_KIND_CASH_OUT, _move(stood.player_id, stood.stack, "stack", "wallet")

    def _paid_for(self, buy_in: int, if_unknown: int) -> int:
        return self._escrow.pop(buy_in, 0) if buy_in >= self._first_seq else if_unknown

    def _move_stacks(self, event: Event, kind: str) -> None:
        stacks = self._stacks
        if kind == "showdown":
            stacks.update({hand.player_id: hand.stack for hand in event.showdown.hands[:]})
        elif kind == "buy_in_completed":
            bought = event.buy_in_completed
            stacks[bought.player_id] = stacks.get(bought.player_id, 0) + bought.amount
        elif kind == "player_stood":
            stacks.pop(event.player_stood.player_id, None)
        elif kind == "tournament_ended":
            stacks.clear()

    def _compare_position(self, encoded: bytes) -> None:
        if event_hash(encoded) != self._position.hash:
            self._find(self._posted_seq, "settlement posted from another version of this log")
        if self._first_seq != 1:
            return
        booked = {stack.player_id: stack.chips for stack in self._position.stacks}
        for player in sorted(booked.keys() | self._stacks.keys()):
            in_log, in_ledger = self._stacks.get(player, 0), booked.get(player, 0)
            if in_log == in_ledger:
                self._tally.counts["stacks_equal"] += 1
            else:
                detail = f"{player} has {in_log:,} chips in the log and {in_ledger:,} in the ledger"
                self._find(self._posted_seq, detail)


def _move(player: str, chips: int, source: str, target: str) -> list[_Posting]:
    return [(player, source, -chips), (player, target, chips)]


def _paid_out(ended: TournamentEnded) -> tuple[kinds.EntryKind.ValueType, list[_Posting]]:
    kind = kinds.ENTRY_KIND_FEES_RETURNED if ended.cancelled else kinds.ENTRY_KIND_PRIZES
    fees = [(each.player_id, "stack", -ended.fee) for each in ended.payments]
    paid = [(each.player_id, "wallet", each.chips) for each in ended.payments]
    return kind, [posting for posting in (*fees, *paid) if posting[2]]


def _name(kind: kinds.EntryKind.ValueType) -> str:
    return kinds.EntryKind.Name(kind).removeprefix("ENTRY_KIND_").lower().replace("_", "-")


def _describe(postings: list[_Posting]) -> str:
    return ", ".join(f"{who} {account} {chips:+,}" for who, account, chips in postings) or "nothing"
