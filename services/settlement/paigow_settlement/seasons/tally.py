"""Sums up what events add to the boards and to progress.

Every sum is of whole numbers, so the order in which tables are counted makes no difference.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from operator import add
from typing import NamedTuple

from paigow_api.conversions import pay_table_of
from paigow_api.log import round_reference
from paigow_api.showdowns import shown_settings
from paigow_api.v1 import seasons_pb2 as pb
from paigow_api.v1.events_pb2 import SET_BY_PLAYER, Event, ShownHand
from paigow_rules import Review, review
from paigow_rules.mistakes import mistake_of
from paigow_rules.versions import rules_of
from paigow_settlement.seasons.calendar import Calendar

# These are the parts in which a bet and a chip are summed.
BET_PARTS = 1_000_000
CHIP_PARTS = 1000


class Sums(NamedTuple):
    hands: int = 0
    winnings: int = 0
    rated_hands: int = 0
    gave_up: int = 0
    luck: int = 0
    gave_up_chips: int = 0
    mistakes: int = 0

    def plus(self, other: "Sums") -> "Sums":
        return Sums._make(map(add, self, other))

    @property
    def mean_gave_up(self) -> int:
        return round(self.gave_up / self.rated_hands) if self.rated_hands else 0


class Cursor(NamedTuple):
    """How far a table's log has been counted, and what it had said of the table by then."""

    table_id: str
    seq: int = 0
    private: bool = False
    hints: bool = False
    bots: tuple[str, ...] = ()
    closed: bool = False

    def after(self, event: Event) -> "Cursor":
        private, hints, bots, closed = self.private, self.hints, self.bots, self.closed
        match event.WhichOneof("kind"):
            case "table_opened":
                private, hints = event.table_opened.private, event.table_opened.rules.hints
            case "players_seated":
                bots = tuple(each.player_id for each in event.players_seated.players if each.bot)
            case "buy_in_reserved" if event.buy_in_reserved.bot:
                bots = tuple(sorted({*bots, event.buy_in_reserved.player_id}))
            case "buy_in_cancelled" if not event.buy_in_cancelled.top_up:
                bots = tuple(bot for bot in bots if bot != event.buy_in_cancelled.player_id)
            case "player_stood":
                bots = tuple(bot for bot in bots if bot != event.player_stood.player_id)
            case "table_closed":
                closed = True
        return Cursor(self.table_id, self.seq + 1, private, hints, bots, closed)


class Tally:
    def __init__(self, calendar: Calendar) -> None:
        self.calendar = calendar
        self.latest_ms = 0
        self.sums = defaultdict[tuple[str, date, pb.Rounds.ValueType], Sums](Sums)
        """By player, day and kind of round."""
        self.mistakes = defaultdict[tuple[str, str], list[pb.MistakenHand]](list)
        """By player and kind of mistake."""

    def add_round(self, table: Cursor, event: Event) -> None:
        hands = event.showdown.hands[:]
        bots = sum(hand.player_id in table.bots for hand in hands)
        if bots == len(hands):
            return
        among_people = pb.ROUNDS_PRIVATE if table.private else pb.ROUNDS_PUBLIC
        rounds = pb.ROUNDS_WITH_BOTS if bots else among_people
        day = self.calendar.day_of(event.at_ms)
        self.latest_ms = max(self.latest_ms, event.at_ms)
        for hand, reviewed, luck in _judged(event):
            if hand.player_id in table.bots:
                continue
            sums = Sums() if event.tournament_id else _for_chips(event, hand, reviewed, luck)
            if reviewed and hand.set_by == SET_BY_PLAYER and not table.hints:
                sums = sums.plus(self._rated(event, hand, reviewed))
            if any(sums):
                key = hand.player_id, day, rounds
                self.sums[key] = self.sums[key].plus(sums)

    def include(self, other: "Tally") -> None:
        self.latest_ms = max(self.latest_ms, other.latest_ms)
        for key, sums in other.sums.items():
            self.sums[key] = self.sums[key].plus(sums)
        for whose, hands in other.mistakes.items():
            self.mistakes[whose] += hands

    def _rated(self, event: Event, hand: ShownHand, reviewed: Review) -> Sums:
        gave_up = round(reviewed.gave_up * BET_PARTS)
        if kind := mistake_of(reviewed):
            mistaken = pb.MistakenHand(
                round_reference=round_reference(event.table_id, event.showdown.round),
                at_ms=event.at_ms,
                cards=hand.cards,
                low=[hand.cards[position] for position in hand.low_positions],
                pay_table=event.showdown.terms.pay_table,
                gave_up=gave_up / BET_PARTS,
            )
            self.mistakes[hand.player_id, kind.value].append(mistaken)
        return Sums(rated_hands=1, gave_up=gave_up, mistakes=int(kind is not None))


def _judged(event: Event) -> Iterator[tuple[ShownHand, Review | None, int]]:
    """Gives each hand with its review, and the chips that it wins if the solver sets them all."""
    hands, terms = event.showdown.hands[:], event.showdown.terms
    try:
        pay_table = pay_table_of(terms.pay_table)
        reviews = [review(setting, pay_table) for setting in shown_settings(event.showdown)]
        luck = rules_of(terms).settle([each.best.setting for each in reviews], terms.bet, pay_table)
    except ValueError:
        # An operator released this round from quarantine. Its chips moved, whatever its cards.
        return ((hand, None, 0) for hand in hands)
    return zip(hands, reviews, luck, strict=True)


def _for_chips(event: Event, hand: ShownHand, reviewed: Review | None, luck: int) -> Sums:
    at_stake = event.showdown.terms.bet * (len(event.showdown.hands) - 1)
    cost = round(reviewed.gave_up * at_stake * CHIP_PARTS) if reviewed else 0
    return Sums(hands=1, winnings=hand.chips, luck=luck, gave_up_chips=cost)
