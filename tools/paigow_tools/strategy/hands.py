"""Many hands at once: cards as indexes into `DECK`, and values as `code_of` integers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paigow_rules import DECK, HAND_SIZE, LOW_POSITIONS, ONE_BET, Card, Category, PayTable, evaluate
from paigow_rules.opponent import code_of

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

CATEGORY_SHIFT = 20
CODE_BITS = 24

PRIMES = np.array([card.prime for card in DECK])
_SUIT_BITS = np.array([card.suit_bits for card in DECK])
_LOWS = np.array(LOW_POSITIONS)
_HIGHS = np.array([[i for i in range(HAND_SIZE) if i not in low] for low in LOW_POSITIONS])
_SPLITS_AT_ONCE = 50_000


class Values(NamedTuple):
    """The codes of five-card hands, and of the two-card hands that go with them."""

    high: Integers
    low: Integers

    def at(self, splits: Integers) -> "Values":
        """Picks one split of each hand, out of its 21."""
        rows = np.arange(len(splits))
        return Values(self.high[rows, splits], self.low[rows, splits])

    def high_then_low(self) -> Integers:
        """Packs both codes in one number, which sorts by the five cards and then by the two."""
        return self.high << CODE_BITS | self.low


def to_cards(hand: Integers) -> list[Card]:
    return [DECK[index] for index in hand.tolist()]


def deal_rounds(random: np.random.Generator, rounds: int, players: int) -> Integers:
    """Deals each round from a deck of its own, indexed by round, player and position."""
    decks = random.permuted(np.tile(np.arange(len(DECK)), (rounds, 1)), axis=1)
    return decks[:, : players * HAND_SIZE].reshape(rounds, players, HAND_SIZE)


def split_values(sevens: Integers) -> Values:
    """Values each hand's 21 splits, fouls included, in the order of `LOW_POSITIONS`."""
    parts = np.array_split(sevens, len(sevens) // _SPLITS_AT_ONCE + 1)
    return Values(
        np.concatenate([_codes(part[:, _HIGHS]) for part in parts]),
        np.concatenate([_codes(part[:, _LOWS]) for part in parts]),
    )


def winnings(ours: Values, theirs: Values, pay_table: PayTable) -> Integers:
    """Returns what we win in each duel, in hundredths of a bet."""
    # The indexes are the better five's category, then each hand's result: tie, win, loss (at -1).
    amounts = np.zeros((len(Category), 3, 3), dtype=np.int64)
    for category in Category:
        win, tie, lose = pay_table.special.get(category, (ONE_BET, ONE_BET, 0))
        amounts[category] = [(0, ONE_BET, -ONE_BET), (tie, win, lose), (-tie, -lose, -win)]
    better = np.maximum(ours.high, theirs.high) >> CATEGORY_SHIFT
    high, low = np.sign(ours.high - theirs.high), np.sign(ours.low - theirs.low)
    won: Integers = amounts[better, high, low]
    return won


def _codes(hands: Integers) -> Integers:
    """Asks `evaluate` once for each set of ranks, suited or not, so that there is one evaluator."""
    flat = hands.reshape(-1, hands.shape[-1])
    suited = np.bitwise_and.reduce(_SUIT_BITS[flat], axis=1) != 0
    keys = PRIMES[flat].prod(axis=1) * 2 + suited
    _, examples, inverse = np.unique(keys, return_index=True, return_inverse=True)
    codes = np.array([code_of(evaluate(to_cards(hand))) for hand in flat[examples]], np.int64)
    by_hand: Integers = codes[inverse].reshape(hands.shape[:-1])
    return by_hand
