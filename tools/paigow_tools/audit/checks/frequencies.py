"""Counts what was dealt: each card at each place in the deal, and each kind of hand."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from paigow_rules import DECK, HAND_SIZE, MAX_PLAYERS, Category
from paigow_tools.strategy.hands import CATEGORY_SHIFT, split_values

Counts = NDArray[np.int64]

# These count each category, worst first, among the 2,869,685 five-card hands and among the best
# fives of all seven-card hands.
FIVE_CARD_HANDS = (1_418_964, 1_215_024, 138_600, 63_360, 20_532, 7_804, 4_368, 828, 204, 1)
SEVEN_CARD_HANDS = (
    24_780_420,
    64_221_960,
    35_553_816,
    7_470_676,
    11_236_028,
    6_172_088,
    4_188_528,
    307_472,
    210_964,
    1_128,
)
POSITIONS = MAX_PLAYERS * HAND_SIZE
HANDS_PER_BATCH = 10_000

# This split leaves the last two cards dealt as the two-card hand.
_FIRST_FIVE = 20


class Frequencies:
    """Counts cards and hands in batches. Call `flush` before reading the counts."""

    def __init__(self) -> None:
        self.rounds = 0
        self.cards: Counts = np.zeros((POSITIONS, len(DECK)), np.int64)
        """A row is a card's place in the deal, and a column its index in the deck."""
        self.first_five: Counts = np.zeros((MAX_PLAYERS, len(Category)), np.int64)
        self.best_five: Counts = np.zeros((MAX_PLAYERS, len(Category)), np.int64)
        """In both, a row is a hand's place in the deal, so it never has two hands of one deck."""
        self.players: dict[str, list[int]] = {}
        """Each player has a count of hands, the sum of their best categories, and chips won."""
        self._batch: list[int] = []
        self._owners: list[list[int]] = []

    def add(
        self, hands: Sequence[Sequence[int]], players: Sequence[str], chips: Sequence[int]
    ) -> None:
        """Counts one round. Each hand is its cards' indexes in the deck, in the order dealt."""
        self.rounds += 1
        for place, (hand, player, won) in enumerate(zip(hands, players, chips, strict=True)):
            self._batch += (place, len(hands), *hand)
            record = self.players.setdefault(player, [0, 0, 0])
            record[2] += won
            self._owners.append(record)
        if len(self._owners) >= HANDS_PER_BATCH:
            self.flush()

    def flush(self) -> None:
        if not self._owners:
            return
        rows = np.array(self._batch).reshape(-1, 2 + HAND_SIZE)
        places, players, sevens = rows[:, 0], rows[:, 1], rows[:, 2:]
        positions = np.arange(HAND_SIZE) * players[:, None] + places[:, None]
        np.add.at(self.cards, (positions, sevens), 1)
        categories = split_values(sevens).high >> CATEGORY_SHIFT
        best = categories.max(axis=1)
        np.add.at(self.first_five, (places, categories[:, _FIRST_FIVE]), 1)
        np.add.at(self.best_five, (places, best), 1)
        for record, category in zip(self._owners, best.tolist(), strict=True):
            record[0] += 1
            record[1] += category
        self._batch, self._owners = [], []
