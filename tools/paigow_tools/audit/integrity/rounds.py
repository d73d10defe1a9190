"""Reads the rounds of an export, keeping only what the tests need."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from paigow_api.conversions import pay_table_of
from paigow_api.log import is_known, round_reference
from paigow_api.v1.events_pb2 import SET_BY_PLAYER, Event, RoundDealt, Showdown
from paigow_rules import (
    DECK,
    HAND_SIZE,
    LOW_POSITIONS,
    MAX_PLAYERS,
    MIN_PLAYERS,
    RULES_VERSION,
    PayTable,
)
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.export_file import ExportFile
from paigow_tools.audit.format.records import kind_of
from paigow_tools.audit.format.text_file import open_text
from paigow_tools.output.text import printable

_CARDS = {card.name: card.index for card in DECK}
_SPLITS: dict[tuple[int, ...], int] = {low: index for index, low in enumerate(LOW_POSITIONS)}
_SEATS = frozenset(range(1, MAX_PLAYERS + 1))


class Round(NamedTuple):
    """A showdown. Each list has an item for each hand, in the order of the deal."""

    table_id: str
    number: int
    at_ms: int
    bet: int
    pay_table: PayTable
    seed: bytes
    lacked_a_share: bool
    """A share that was due stayed out of the shuffle, so the deck could have been one of two."""
    players: list[str]
    seats: list[int]
    cards: list[list[int]]
    splits: list[int]
    """The two-card hand, as an index into `LOW_POSITIONS`."""
    set_by_player: list[bool]

    @property
    def reference(self) -> str:
        return printable(round_reference(self.table_id, self.number))


def read_rounds(path: Path, progress: Callable[[int], object] = lambda _: None) -> Iterator[Round]:
    reader = RoundReader()
    with open_text(path) as file:
        export = ExportFile(file)
        for record in export:
            kind = kind_of(record)
            if kind not in ("event", "entry"):
                export.read(record)  # A line of no known kind is refused.
            elif kind == "event" and ('"showdown"' in record or '"round_dealt"' in record):
                event = export.read(record).message
                try:
                    if not is_known(event):
                        raise ValueError(
                            "it is damaged, or of a later release; `verify` says which"
                        )
                    round = reader.take(event)
                except ValueError as problem:
                    where = f"line {export.line_number:,}"
                    raise Unreadable(f"{where}: {printable(str(problem), 200)}") from None
                if round:
                    yield round
                    progress(file.stored.tell())


class RoundReader:
    """Follows one table's events after another's. It may start anywhere in a table's log."""

    def __init__(self) -> None:
        self._start("")

    def _start(self, table_id: str) -> None:
        self._table_id = table_id
        self._last_number = 0
        self._dealt = RoundDealt()
        self._due_to_reveal: set[str] = set()

    def take(self, event: Event) -> Round | None:
        """Returns the round that the event ends, or raises a `ValueError` if none could be so."""
        if event.table_id != self._table_id:
            self._start(event.table_id)
        if event.HasField("round_dealt"):
            self._dealt = event.round_dealt
        return self._round(event) if event.HasField("showdown") else None

    def _round(self, event: Event) -> Round:
        showdown, terms = event.showdown, event.showdown.terms
        if terms.rules_version != RULES_VERSION:
            raise ValueError(f"this release does not know rules {terms.rules_version}")
        # A round that came twice would count twice as evidence.
        if showdown.round <= self._last_number:
            raise ValueError(f"round {showdown.round} is out of order; `verify` says why")
        self._last_number = showdown.round
        hands = showdown.hands[:]
        players = [hand.player_id for hand in hands]
        round = Round(
            table_id=self._table_id,
            number=showdown.round,
            at_ms=event.at_ms,
            bet=terms.bet,
            pay_table=pay_table_of(terms.pay_table),
            seed=showdown.seed,
            lacked_a_share=self._lacked_a_share(showdown, players),
            players=players,
            seats=[hand.seat for hand in hands],
            cards=[[_CARDS.get(name, -1) for name in hand.cards[:]] for hand in hands],
            splits=[_SPLITS.get(tuple(hand.low_positions[:]), -1) for hand in hands],
            set_by_player=[hand.set_by == SET_BY_PLAYER for hand in hands],
        )
        if not _is_possible(round):
            raise ValueError("it does not show a possible round; `verify` says why")
        return round

    def _lacked_a_share(self, showdown: Showdown, players: list[str]) -> bool:
        if self._dealt.round == showdown.round and self._dealt.HasField("cut"):
            self._due_to_reveal = set()
            return bool(self._dealt.cut.missed)
        # With no cut, a player who has revealed before, and played the last round, owes a value.
        revealed = {entropy.player_id for entropy in showdown.entropy[:]}
        withheld = not self._due_to_reveal <= revealed
        self._due_to_reveal = (self._due_to_reveal | revealed).intersection(players)
        return withheld


def _is_possible(round: Round) -> bool:
    count = len(round.players)
    return (
        MIN_PLAYERS <= count == len(set(round.players)) == len(_SEATS.intersection(round.seats))
        and all(len(seven) == HAND_SIZE for seven in round.cards)
        and len(set().union(*round.cards) - {-1}) == count * HAND_SIZE
        and -1 not in round.splits
        and round.bet > 0
    )
