"""Values and sets millions of hands quickly, by asking the rules once for each set of ranks."""

from collections.abc import Callable
from functools import cache

import numpy as np

from paigow_rules import DECK, HAND_SIZE, JOKER, LOW_POSITIONS, evaluate, house_way
from paigow_rules.opponent import code_of
from paigow_tools.strategy.hands import CODE_BITS, Integers, Values, to_cards

_SUITS = 4
_FLUSH = 5
# A key counts a hand's cards of each rank in base 5: seven ranks in its low bits, the rest above.
_LOW_BITS = 17
_LOW_MASK = (1 << _LOW_BITS) - 1
_RANK_KEYS = np.array([5**row for row in range(7)] + [5**row << _LOW_BITS for row in range(7)])
_SUIT_BITS = np.array([card.suit_bits for card in DECK])
_LOWS = np.array(LOW_POSITIONS)
_HIGHS = np.array([[at for at in range(HAND_SIZE) if at not in low] for low in LOW_POSITIONS])
_code_of = cache(code_of)

CARD_KEYS: Integers = _RANK_KEYS[[card.row for card in DECK]]
"""A hand's key is the sum of these."""


class RankTable:
    """Looks up a positive number by a hand's key. Each is worked out when it is first wanted.

    `work_out` is given hands with those ranks, and no flush.
    """

    def __init__(self, size: int, work_out: Callable[[Integers], Integers]) -> None:
        self._size, self._work_out = size, work_out
        self._keys = keys = _all_keys(size)
        self._numbers = np.zeros_like(keys)
        # The keys that share their high bits are in one run, so two small tables give a key's row.
        high, low = keys >> _LOW_BITS, keys & _LOW_MASK
        self._run = np.searchsorted(high, np.arange(high[-1] + 1)).astype(np.int32)
        self._place = np.zeros(_LOW_MASK + 1, np.int32)
        self._place[low] = np.arange(len(keys)) - self._run[high]

    def __getitem__(self, keys: Integers) -> Integers:
        rows = self._run.take(keys >> _LOW_BITS) + self._place.take(keys & _LOW_MASK)
        numbers: Integers = self._numbers.take(rows)
        if not numbers.all():
            unknown = np.unique(rows[numbers == 0])
            self._numbers[unknown] = self._work_out(self._hands(self._keys[unknown]))
            numbers = self._numbers.take(rows)
        return numbers

    def _hands(self, keys: Integers) -> Integers:
        halves = np.repeat(np.stack([keys & _LOW_MASK, keys & ~_LOW_MASK], axis=1), 7, axis=1)
        held = halves // _RANK_KEYS % 5
        rows = np.repeat(np.tile(np.arange(len(_RANK_KEYS)), len(keys)), held.ravel())
        # The suits take turns, so that there is no flush and no card twice.
        cards: Integers = rows.reshape(-1, self._size) * _SUITS + np.arange(self._size) % _SUITS
        return np.minimum(cards, JOKER.index)


def _all_keys(size: int) -> Integers:
    keys = sizes = np.zeros(1, np.int64)
    for row, key in enumerate(_RANK_KEYS):
        held = np.arange(2 if row == JOKER.row else _SUITS + 1)[:, None]
        keys, sizes = (keys + held * key).ravel(), (sizes + held).ravel()
        keys, sizes = keys[sizes <= size], sizes[sizes <= size]
    return np.sort(keys[sizes == size])


def values_of_splits(sevens: Integers) -> Values:
    """Gives what `strategy.hands.split_values` does, and remembers it from batch to batch."""
    keys = CARD_KEYS[sevens]
    two = keys[:, _LOWS[:, 0]] + keys[:, _LOWS[:, 1]]
    high = _values(5)[keys.sum(axis=1)[:, None] - two]
    suited = _with_a_flush(sevens)
    fives = sevens[suited][:, _HIGHS]
    hand, split = np.nonzero(np.bitwise_and.reduce(_SUIT_BITS[fives], axis=2))
    high[suited[hand], split] = _evaluated(fives[hand, split])
    return Values(high, _values(2)[two])


def house_values(sevens: Integers) -> Integers:
    """Returns the values that the house way plays, packed as by `Values.high_then_low`."""
    packed, suited = house_by_ranks()[CARD_KEYS[sevens].sum(axis=1)], _with_a_flush(sevens)
    packed[suited] = _house_way(sevens[suited])
    return packed


def unpacked(packed: Integers) -> Values:
    return Values(packed >> CODE_BITS, packed & (1 << CODE_BITS) - 1)


@cache
def house_by_ranks() -> RankTable:
    """Gives the packed values that the house way would play, if it overlooked flushes."""
    return RankTable(HAND_SIZE, _house_way)


@cache
def beginner_by_ranks() -> RankTable:
    """Gives the same for one who plays the best five cards."""
    return RankTable(HAND_SIZE, lambda sevens: values_of_splits(sevens).high_then_low().max(axis=1))


@cache
def _values(size: int) -> RankTable:
    return RankTable(size, _evaluated)


def _evaluated(hands: Integers) -> Integers:
    return np.array([_code_of(evaluate(to_cards(hand))) for hand in hands], np.int64)


def _house_way(sevens: Integers) -> Integers:
    settings = (house_way(to_cards(seven)) for seven in sevens)
    return np.array(
        [_code_of(s.high_value) << CODE_BITS | _code_of(s.low_value) for s in settings], np.int64
    )


def _with_a_flush(sevens: Integers) -> Integers:
    by_suit = (_SUIT_BITS[sevens][:, :, None] >> np.arange(_SUITS) & 1).sum(axis=1)
    return np.flatnonzero(by_suit.max(axis=1) >= _FLUSH)
