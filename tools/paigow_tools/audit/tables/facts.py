"""Picks out of an export's lines what the tables are made from: showdowns and ledger entries."""

from typing import NamedTuple

from paigow_api.log import round_reference
from paigow_api.v1.audit_pb2 import LedgerEntry
from paigow_api.v1.events_pb2 import Event, ShownHand
from paigow_api.v1.tree_pb2 import MintedEntry
from paigow_tools.audit.format.records import Line
from paigow_tools.audit.integrity.rounds import Round, RoundReader

MAX_INTEGER = 2**63 - 1
YEAR_10000_MS = 253_402_300_800_000


class Played(NamedTuple):
    """A showdown. What is None was logged before the export's window began."""

    round: Round
    seq: int
    seconds: float | None
    stake: str | None
    private: bool | None
    hands: list[ShownHand]
    bots: list[bool | None]
    tournament_id: str | None


class Posted(NamedTuple):
    """A ledger entry. One that no event caused has no table, seq or round."""

    entry_id: int
    kind: int
    postings: list[LedgerEntry.Posting]
    at_ms: int | None = None
    table_id: str | None = None
    seq: int | None = None
    round_id: str | None = None


class FactReader:
    """Follows one table's lines after another's, and passes over kinds that it has no use for."""

    def __init__(self) -> None:
        self._start_table()

    def _start_table(self) -> None:
        self._rounds = RoundReader()
        self._last_event = Event()
        self._stake: str | None = None
        self._private: bool | None = None
        self._dealt_ms: int | None = None
        self._is_bot: dict[str, bool] = {}

    def take(self, line: Line) -> Played | Posted | None:
        match line.kind:
            case "event":
                return self._take_event(line.message)
            case "entry":
                return self._take_entry(line.message)
            case "minted":
                return _minted(line.message)
            case "table":
                self._start_table()
        return None

    def _take_event(self, event: Event) -> Played | None:
        self._last_event = event
        match event.WhichOneof("kind"):
            case "table_opened":
                self._stake = event.table_opened.rules.stake
                self._private = event.table_opened.private
            case "buy_in_reserved" if not event.buy_in_reserved.top_up:
                self._is_bot[event.buy_in_reserved.player_id] = event.buy_in_reserved.bot
            case "buy_in_cancelled" if not event.buy_in_cancelled.top_up:
                self._is_bot.pop(event.buy_in_cancelled.player_id, None)
            case "player_stood":
                self._is_bot.pop(event.player_stood.player_id, None)
            case "players_seated":
                self._is_bot = {each.player_id: each.bot for each in event.players_seated.players}
            case "round_locked":
                self._is_bot |= {each.player_id: each.bot for each in event.round_locked.cutters[:]}
            case "round_dealt":
                self._dealt_ms = event.at_ms
        round = self._rounds.take(event)
        return self._played(event, round) if round else None

    def _played(self, event: Event, round: Round) -> Played:
        _require_in_range(round.at_ms, event.seq, round.number)
        seconds = None if self._dealt_ms is None else (event.at_ms - self._dealt_ms) / 1000
        bots = [self._is_bot.get(player) for player in round.players]
        hands = event.showdown.hands[:]
        return Played(
            round,
            event.seq,
            seconds,
            self._stake,
            self._private,
            hands,
            bots,
            event.tournament_id or None,
        )

    def _take_entry(self, entry: LedgerEntry) -> Posted:
        cause = self._last_event
        _require_in_range(cause.at_ms, entry.entry_id, entry.seq)
        if (entry.table_id, entry.seq) != (cause.table_id, cause.seq):
            raise ValueError(f"entry {entry.entry_id} does not follow its event")
        return Posted(
            entry_id=entry.entry_id,
            kind=entry.kind,
            postings=entry.postings[:],
            at_ms=cause.at_ms,
            table_id=entry.table_id,
            seq=entry.seq,
            round_id=round_reference(entry.table_id, entry.round) if entry.round else None,
        )


def _minted(entry: MintedEntry) -> Posted:
    _require_in_range(entry.at_ms, entry.entry_id, abs(entry.chips))
    postings = [
        LedgerEntry.Posting(account="mint", chips=-entry.chips),
        LedgerEntry.Posting(player_id=entry.player_id, account="wallet", chips=entry.chips),
    ]
    return Posted(entry.entry_id, entry.kind, postings, entry.at_ms)


def _require_in_range(at_ms: int, *numbers: int) -> None:
    if not 0 <= at_ms < YEAR_10000_MS or max(numbers) > MAX_INTEGER:
        raise ValueError("it has a time or a number that no real log reaches")
