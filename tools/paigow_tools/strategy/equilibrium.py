"""Deriving the opponent for a pay table, by best responses over every hand in the deck."""

from collections.abc import Callable
from functools import cached_property
from math import comb

import numpy as np

from paigow_rules import LOW_POSITIONS, Category, PayTable, house_way
from paigow_rules.opponent import AVOID_SCALE, BLOCKERS, EDGE_SCALE, SHARE_SCALE, Opponent
from paigow_tools.strategy.hands import CATEGORY_SHIFT, Floats, Integers, to_cards
from paigow_tools.strategy.holdings import SUITS, Holdings
from paigow_tools.strategy.ratings import LOW_CODES, best_splits, count_ranks, rate_splits

MAX_ITERATIONS = 50
# This is a share of the average size of a hand's expectation, so it scales with the pay table.
NEGLIGIBLE_GAIN = 1e-4

# In these the first rank alone would put too many hands, or A-2-3-4-5 and 10-J-Q-K-A, in one band.
_BANDED_BY_TWO_RANKS = [
    Category.HIGH_CARD,
    Category.STRAIGHT,
    Category.FLUSH,
    Category.STRAIGHT_FLUSH,
]
# This is the chance that their cards of a rank are none of ours, by our count and then theirs.
_CHANCE_TO_AVOID = np.array(
    [
        [comb(SUITS - ours, theirs) / comb(SUITS, theirs) for theirs in range(SUITS + 1)]
        for ours in range(SUITS + 1)
    ]
)


class Equilibrium:
    """Finds opponents. A *play* is the chance of each split of each holding."""

    def __init__(self, holdings: Holdings) -> None:
        self._holdings = holdings
        counts = holdings.counts()
        self._chances = counts / counts.sum()
        self._naturals, self._jokers = (n.astype(np.int8) for n in count_ranks(holdings.sevens))
        self._codes = np.unique(holdings.splits.high)
        by_two = np.isin(self._codes >> CATEGORY_SHIFT, _BANDED_BY_TWO_RANKS)
        floors = self._codes & np.where(by_two, 0xFFF000, 0xFF0000)
        floors, self._bands = np.unique(floors, return_inverse=True)
        self._band_categories = floors >> CATEGORY_SHIFT

    @cached_property
    def _house_way(self) -> Integers:
        sevens = map(to_cards, self._holdings.sevens)
        return np.array([LOW_POSITIONS.index(house_way(s).low_positions(s)) for s in sevens])

    def solve(self, pay_table: PayTable, on_gain: Callable[[float], None]) -> Opponent:
        """Answers the house way, then answers the answer, until that gains nothing.

        `on_gain` hears what each best response wins over the play it answers, in bets a duel.
        """
        holdings = self._holdings
        only = np.eye(len(LOW_POSITIONS))
        play = only[self._house_way]
        for iteration in range(MAX_ITERATIONS):
            opponent = self.model(play)
            ratings = rate_splits(holdings.sevens, holdings.splits, opponent, pay_table)
            best = ratings.max(axis=1)
            current = (play * np.where(play > 0, ratings, 0)).sum(axis=1)
            gain = float(self._chances @ (best - current))
            on_gain(gain)
            if gain < NEGLIGIBLE_GAIN * (self._chances @ np.abs(best)):
                return opponent
            # Whole steps chase each other in a circle; shrinking ones settle on their mixture.
            step = 2 / (iteration + 2)
            play += step * (only[best_splits(ratings, holdings.splits)] - play)
        raise RuntimeError(f"best responses still gain after {MAX_ITERATIONS} iterations")

    def model(self, play: Floats) -> Opponent:
        """Builds the model of an opponent who follows `play`."""
        holding, split = np.nonzero(play)
        chance = self._chances[holding] * play[holding, split]
        high = np.searchsorted(self._codes, self._holdings.splits.high[holding, split])
        low = np.searchsorted(LOW_CODES, self._holdings.splits.low[holding, split])
        band, bands, lows = self._bands[high], len(self._band_categories), len(LOW_CODES)
        low_cell = self._band_categories[band] * lows + low

        def by_cell(weights: Floats) -> Floats:
            by_low_cell = np.bincount(low_cell, weights, len(Category) * lows)
            return np.concatenate([np.bincount(band, weights, bands), by_low_cell], dtype=float)

        cells = by_cell(chance)
        avoids = [
            _share(by_cell(chance * self._chance_to_avoid(row)[holding]), cells)
            for row in range(len(BLOCKERS))
        ]

        of_value = np.bincount(high, chance, len(self._codes)).astype(float)
        below = of_value.cumsum() - of_value
        below -= below[np.searchsorted(self._bands, self._bands)]

        joint = np.bincount(band * lows + low, chance, bands * lows).reshape(bands, lows)
        same_category = np.equal.outer(self._band_categories, self._band_categories)
        band_result = np.sign(np.subtract.outer(np.arange(bands), np.arange(bands)))
        high_edge = _share((band_result * same_category) @ joint, same_category @ joint)
        of_band = cells[:bands, None]
        low_edge = _share(2 * joint.cumsum(axis=1) - joint - of_band, of_band)

        return Opponent(
            codes=self._codes.tolist(),
            bands=self._bands.tolist(),
            share_below=_scaled(_share(below, cells[self._bands]), SHARE_SCALE),
            share_equal=_scaled(_share(of_value, cells[self._bands]), SHARE_SCALE),
            band_categories=self._band_categories.tolist(),
            cell_chances=cells.astype(np.float32).tolist(),
            avoids=_scaled(np.array(avoids), AVOID_SCALE),
            high_edge_if_low_ties=_scaled(high_edge, EDGE_SCALE),
            low_edge_if_high_ties=_scaled(low_edge, EDGE_SCALE),
        )

    def _chance_to_avoid(self, blocker_row: int) -> Floats:
        _, naturals, jokers = BLOCKERS[blocker_row]
        lacks_our_joker = 1 - jokers * self._jokers[:, blocker_row]
        chance: Floats = _CHANCE_TO_AVOID[naturals][self._naturals[:, blocker_row]]
        return chance * lacks_our_joker


def _share(part: Floats | Integers, whole: Floats | Integers) -> Floats:
    return np.where(whole > 0, part / np.maximum(whole, 1e-300), 0.0)


def _scaled(shares: Floats, scale: int) -> list[int]:
    scaled: list[int] = np.rint(shares.clip(-1, 1).ravel() * scale).astype(int).tolist()
    return scaled
