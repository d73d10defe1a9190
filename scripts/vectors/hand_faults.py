"""Showdowns of a table that ranks, pays or sets hands by one mistaken rule.

Seeds are tried in turn until a deal comes in which the mistake shows. Each export holds only that
showdown, and its cards are the true shuffle's.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from itertools import count
from typing import Any

from paigow_api.conversions import pay_table_message
from paigow_api.v1 import events_pb2 as ev
from paigow_rules import (
    DECK,
    JOKER,
    LOW_POSITIONS,
    SPECIAL_CATEGORIES,
    STANDARD,
    Card,
    Category,
    PayTable,
    Setting,
    deal,
    duels,
    evaluate,
    house_way,
    legal_settings,
    settle,
)
from paigow_rules.hand_value import WHEEL
from paigow_rules.showdown import Duel
from tests.tools.audit.made_logs import ANN, BEN

from .cases import CHIPS, SOUND, Case, at_last, dealt

BET = 15
# No two amounts are equal, and most of them come to a fraction of a chip.
UNEVEN = PayTable(
    "uneven", {c: (50 * c + 155, 50 * c + 45, 10 * c + 5) for c in SPECIAL_CATEGORIES}
)

_Cards = Sequence[Card]
_Worth = Callable[[_Cards], Any]


def _wheel_is_lowest(hand: _Cards) -> Any:
    value = evaluate(hand)
    return value._replace(ranks=(5,)) if value.ranks == WHEEL else value


def _wheel_is_highest(hand: _Cards) -> Any:
    value = evaluate(hand)
    return value._replace(ranks=(15,)) if value.ranks == WHEEL else value


def _joker_as(hand: _Cards, ranks: range) -> Any:
    stand_ins = [card for card in DECK if card.rank in ranks and card not in hand]
    if JOKER not in hand or not stand_ins:
        return evaluate(hand)
    return max(evaluate([each if card is JOKER else card for card in hand]) for each in stand_ins)


def _straight_beats_flush(hand: _Cards) -> Any:
    category, ranks = evaluate(hand)
    swapped = {Category.STRAIGHT: Category.FLUSH, Category.FLUSH: Category.STRAIGHT}
    return swapped.get(category, category), ranks


def _no_kickers(hand: _Cards) -> Any:
    category, ranks = evaluate(hand)
    return category, ranks[:1] if category == Category.PAIR else ranks


_RANKINGS: dict[str, _Worth] = {
    "A-2-3-4-5 is the lowest straight": _wheel_is_lowest,
    "A-2-3-4-5 is the highest straight": _wheel_is_highest,
    "the joker is any card": lambda hand: _joker_as(hand, range(2, 15)),
    "the joker is only an ace": lambda hand: _joker_as(hand, range(14, 15)),
    "a straight beats a flush": _straight_beats_flush,
    "kickers do not count": _no_kickers,
    "suits break a tie": lambda hand: (evaluate(hand), max(hand)),
}
# Each gives what the first seat is paid for a duel that it does not lose.
_PAYOUTS: dict[str, Callable[[Duel], int]] = {
    "a special hand wins one bet": lambda duel: BET if duel.special else duel.chips,
    "a special hand whose two cards lose draws": lambda duel: duel.chips * (duel.low >= 0),
    "a fraction of a chip is rounded up": lambda duel: duel.chips + duel.special,
    "a win and a tie are a draw": lambda duel: duel.chips * (duel.special or duel.low != 0),
    "the five cards alone decide": lambda duel: duel.chips or BET * duel.high,
}
# Each has how often the seven cards' ranks repeat, and whether they hold a straight or a flush.
_HOLDINGS = {
    "no pair": ([], False),
    "one pair": ([2], False),
    "two pair": ([2, 2], False),
    "three pair": ([2, 2, 2], False),
    "three of a kind": ([3], False),
    "a made hand and a pair": ([2], True),
    "a full house": ([2, 3], False),
    "four of a kind": ([4], False),
}


def _deals() -> Iterator[tuple[bytes, list[tuple[Card, ...]]]]:
    for number in count():
        seed = sha256(str(number).encode()).digest()
        yield seed, list(deal(seed, [], 2))


def _showdown(
    seed: bytes,
    lows: Sequence[Sequence[int]],
    chips: int,
    pay_table: PayTable = STANDARD,
    set_by: ev.SetBy.ValueType = ev.SET_BY_PLAYER,
) -> list[ev.Event]:
    terms = ev.Terms(bet=BET, pay_table=pay_table_message(pay_table))
    terms.rules_version = terms.shuffle_version = 1
    showdown = ev.Showdown(round=1, terms=terms, seed=seed)
    for index, seven in enumerate(deal(seed, [], 2)):
        won = -chips if index else chips
        showdown.hands.add(
            player_id=BEN if index else ANN,
            seat=index + 1,
            cards=map(str, seven),
            low_positions=lows[index],
            set_by=set_by,
            chips=won,
            stack=CHIPS + won,
        )
    return dealt().forged(showdown=showdown)


def _case(rule: str, name: str, events: list[ev.Event]) -> Case:
    return at_last(rule, name, events, first_seq=len(events))


def _lows(settings: Sequence[Setting], hands: Sequence[_Cards]) -> list[tuple[int, int]]:
    return [setting.low_positions(seven) for setting, seven in zip(settings, hands, strict=True)]


def cases() -> Iterator[Case]:
    for name, worth in _RANKINGS.items():
        yield _case("payout", f"hand ranking: {name}", _misranked(worth))
    for name, pay in _PAYOUTS.items():
        yield _case("payout", f"payout: {name}", _mispaid(pay))
    yield _case(SOUND, "a special hand paid by an uneven table", _mispaid(None))
    for name, holding in _HOLDINGS.items():
        yield _case("setting", f"house way: {name}", _misset(holding))
    yield _case("setting", "a foul", _foul())


def _misranked(worth: _Worth) -> list[ev.Event]:
    for seed, hands in _deals():
        one, other = settings = list(map(house_way, hands))
        pairs = (worth(one.high), worth(other.high)), (worth(one.low), worth(other.low))
        won = sum((mine > theirs) - (mine < theirs) for mine, theirs in pairs)
        chips = BET * ((won > 0) - (won < 0))
        if chips != settle(settings, BET, STANDARD)[0]:
            return _showdown(seed, _lows(settings, hands), chips)
    raise AssertionError


def _mispaid(pay: Callable[[Duel], int] | None) -> list[ev.Event]:
    for seed, hands in _deals():
        settings = list(map(house_way, hands))
        (duel,) = duels(settings, BET, UNEVEN)
        if duel.high > 0 and (pay(duel) != duel.chips if pay else duel.special):
            chips = pay(duel) if pay else duel.chips
            return _showdown(seed, _lows(settings, hands), chips, UNEVEN)
    raise AssertionError


def _holding(seven: _Cards) -> tuple[list[int], bool]:
    repeats = sorted(n for n in Counter(card.rank for card in seven).values() if n > 1)
    made = (Category.STRAIGHT, Category.FLUSH, Category.STRAIGHT_FLUSH)
    return repeats, any(each.high_value.category in made for each in legal_settings(seven))


def _misset(holding: object) -> list[ev.Event]:
    """Sets the first seat's hand with the best other two cards, and pays it as it is set."""
    seed, hands = next((seed, hands) for seed, hands in _deals() if _holding(hands[0]) == holding)
    right = house_way(hands[0]).low_value
    others = [each for each in legal_settings(hands[0]) if each.low_value != right]
    settings = [max(others, key=lambda each: each.low_value), house_way(hands[1])]
    chips = settle(settings, BET, STANDARD)[0]
    return _showdown(seed, _lows(settings, hands), chips, set_by=ev.SET_BY_TIME_LIMIT)


def _foul() -> list[ev.Event]:
    """Finds a foul that loses both hands, so that it is paid right however a foul is judged."""
    for seed, (seven, others) in _deals():
        theirs = house_way(others)
        for low in LOW_POSITIONS:
            two = evaluate([seven[position] for position in low])
            five = evaluate([card for position, card in enumerate(seven) if position not in low])
            if five < two < theirs.low_value:
                return _showdown(seed, [low, theirs.low_positions(others)], -BET)
    raise AssertionError
