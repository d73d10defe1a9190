"""Every seven-card hand, up to suits that make no difference.

A *holding* is seven ranks, together with those of them that share a suit if they are enough for a
flush. Hands with the same holding have the same choices.
"""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import combinations, combinations_with_replacement

import numpy as np

from paigow_rules import DECK, HAND_SIZE, JOKER, Card
from paigow_tools.strategy.hands import PRIMES, Floats, Integers, Values, split_values

RANKS = 13
SUITS = 4
FLUSH_SIZE = 5

# A card's bit in 13 bits for each suit, so that a sum over a hand holds each suit's ranks.
_RANK_BIT_IN_SUIT = np.array(
    [0 if card.is_joker else 1 << (RANKS * (card.index % SUITS) + card.rank - 2) for card in DECK]
)


def holding_keys(sevens: Integers) -> Integers:
    """Numbers each hand, alike for the hands of one holding. Equal ranks sort together."""
    by_suit = _RANK_BIT_IN_SUIT[sevens].sum(axis=-1)
    needed = FLUSH_SIZE - (sevens == JOKER.index).any(axis=-1)
    keys: Integers = PRIMES[sevens].prod(axis=-1) << RANKS
    for suit in range(SUITS):
        ranks = by_suit >> (RANKS * suit) & ((1 << RANKS) - 1)
        keys |= np.where(np.bitwise_count(ranks) >= needed, ranks, 0)
    return keys


class Holdings:
    """Holds one example of each holding, in `sevens`, and how many hands each stands for."""

    def __init__(self) -> None:
        examples = np.array(list(_examples()))
        keys = holding_keys(examples)
        order = np.argsort(keys)
        self.sevens: Integers = examples[order]
        self.keys: Integers = keys[order]
        self._has_flush = self.keys % (1 << RANKS) != 0
        _, self._rank_group = np.unique(self.keys >> RANKS, return_inverse=True)

        # Each card's rank, and how many cards of that rank come before it outside the flush.
        rank = self.sevens // SUITS
        in_flush = self._has_flush[:, None] & (self.sevens % SUITS == 0) & (rank < RANKS)
        same = (rank[:, :, None] == rank[:, None, :]) & ~in_flush[:, None, :]
        earlier = np.tril(same, -1).sum(axis=2)
        slots = rank * (SUITS + 1) + np.where(in_flush, SUITS, earlier)
        self._flush_slots = slots[self._has_flush].T.copy()
        self._plain_slots = slots[~self._has_flush].T.copy()

    @cached_property
    def splits(self) -> Values:
        return split_values(self.sevens)

    def counts(self, without: Collection[Card] = ()) -> Floats:
        """Counts the hands of each holding, exactly, in a deck that lacks the cards `without`."""
        left = np.zeros((RANKS + 1, SUITS))
        left.flat[[card.index for card in DECK if card not in without]] = 1
        of_rank = left.sum(axis=1)
        flushes = np.zeros(self._flush_slots.shape[1])
        for suit in range(SUITS):
            in_suit = left[:, suit] * (np.arange(RANKS + 1) < RANKS)
            flushes += _ways(self._flush_slots, of_rank - in_suit, in_suit)
        in_any_suits = _ways(self._plain_slots, of_rank, np.zeros(RANKS + 1))
        as_flushes = np.bincount(self._rank_group[self._has_flush], flushes, len(in_any_suits))

        counts = np.empty(len(self.sevens))
        counts[self._has_flush] = flushes
        counts[~self._has_flush] = in_any_suits - as_flushes
        return counts.round()


def _ways(slots: Integers, outside_flush: Floats, in_flush: Floats) -> Floats:
    # The ways to take k cards of n are the product of (n - i) / (i + 1) for each i below k.
    earlier = np.arange(SUITS)
    outside = np.maximum(outside_flush[:, None] - earlier, 0) / (earlier + 1)
    ways: Floats = np.column_stack([outside, in_flush]).take(slots).prod(axis=0)
    return ways


def _examples() -> Iterator[list[int]]:
    """Yields each holding once. A flush is in the first suit, and the rest rotate suits."""
    for joker in ([], [JOKER.index]):
        naturals = HAND_SIZE - len(joker)
        for ranks in combinations_with_replacement(range(RANKS), naturals):
            if any(ranks[i] == ranks[i + SUITS] for i in range(naturals - SUITS)):
                continue
            yield [SUITS * rank + i % SUITS for i, rank in enumerate(ranks)] + joker
            for size in range(FLUSH_SIZE - len(joker), naturals + 1):
                for flush in combinations(dict.fromkeys(ranks), size):
                    rest = list(ranks)
                    for rank in flush:
                        rest.remove(rank)
                    off_suit = [SUITS * rank + 1 + i for i, rank in enumerate(rest)]
                    yield [SUITS * rank for rank in flush] + off_suit + joker
