"""`paigow_rules.best_settings` for many hands at once. A test holds the two to the same numbers."""

import numpy as np

from paigow_rules import DECK, JOKER, Category, PayTable
from paigow_rules.deck import ACE
from paigow_rules.opponent import (
    AVOID_SCALE,
    BLOCKERS,
    EDGE_SCALE,
    LOW_VALUES,
    SHARE_SCALE,
    Opponent,
    code_of,
)
from paigow_rules.solver import rates_of
from paigow_tools.strategy.hands import CATEGORY_SHIFT, PRIMES, Floats, Integers, Values

LOW_CODES = np.array([code_of(value) for value in LOW_VALUES])

_NATURAL_RANKS = np.array([0 if card.is_joker else card.rank for card in DECK])
_HANDS_AT_ONCE = 1024


def rate_splits(
    sevens: Integers, splits: Values, opponent: Opponent, pay_table: PayTable
) -> Floats:
    """Returns the bets that each split expects from the opponent, or minus infinity for a foul.

    It is quickest when hands with the same ranks are next to each other.
    """
    rater = _Rater(opponent, pay_table)
    ratings = np.empty(splits.high.shape)
    for start in range(0, len(sevens), _HANDS_AT_ONCE):
        part = slice(start, start + _HANDS_AT_ONCE)
        ratings[part] = rater.rate(sevens[part], Values(splits.high[part], splits.low[part]))
    return np.where(splits.high > splits.low, ratings, -np.inf)


def best_splits(ratings: Floats, splits: Values) -> Integers:
    """Returns the index of each hand's best split. Between equals, the better five cards win."""
    is_best = ratings == ratings.max(axis=1, keepdims=True)
    best: Integers = np.where(is_best, splits.high_then_low(), -1).argmax(axis=1)
    return best


def ignoring_own_cards(opponent: Opponent) -> Opponent:
    """Returns the same opponent, as if dealt from another deck than ours."""
    return opponent._replace(avoids=[AVOID_SCALE] * len(opponent.avoids))


def count_ranks(sevens: Integers) -> tuple[Integers, Integers]:
    """Counts each hand's natural cards of each blocker's rank, and its jokers if that is aces."""
    ranks = np.array([rank for rank, _, _ in BLOCKERS])
    by_rank = (_NATURAL_RANKS[sevens][:, :, None] == np.arange(ACE + 1)).sum(axis=1)
    jokers = (sevens == JOKER.index).sum(axis=1)
    return by_rank[:, ranks], jokers[:, None] * (ranks == ACE)


class _Rater:
    def __init__(self, opponent: Opponent, pay_table: PayTable) -> None:
        self.model = {name: np.array(field) for name, field in opponent._asdict().items()}
        avoids = self.model["avoids"].reshape(len(BLOCKERS), -1) / AVOID_SCALE
        # Logarithms turn the product over a hand's ranks into one matrix multiplication.
        self.log_avoids = np.log(np.maximum(avoids, 1e-40))

        categories = np.arange(len(Category))
        band_categories = self.model["band_categories"]
        self.in_category = (band_categories[:, None] == categories).astype(float)
        self.earlier_in_category = np.triu(self.in_category @ self.in_category.T, 1)

        # Each is by our category, then theirs.
        self.rates = np.array(rates_of(pay_table))
        paid = self.rates[np.maximum.outer(categories, categories)]
        high_result = np.sign(np.subtract.outer(categories, categories))
        self.for_high = paid[..., 0] * high_result
        self.for_low = paid[..., 1]
        self.for_low_tie = paid[..., 2] * high_result

    def rate(self, sevens: Integers, splits: Values) -> Floats:
        products = PRIMES[sevens].prod(axis=1)
        _, examples, group = np.unique(products, return_index=True, return_inverse=True)
        of_band, of_category, of_low = self._odds(sevens[examples])
        low_edge = 2 * of_low.cumsum(axis=2) - of_low - of_category[:, :, None]
        by_category_and_low = self.for_low @ low_edge + self.for_low_tie @ of_low

        row, ours = group[:, None], splits.high >> CATEGORY_SHIFT
        index = np.searchsorted(self.model["codes"], splits.high)
        band, low = self.model["bands"][index], np.searchsorted(LOW_CODES, splits.low)
        cell = band * len(LOW_CODES) + low
        share = of_band[row, band] / SHARE_SCALE
        high_wins = (of_band @ self.earlier_in_category)[row, band]
        high_wins += share * self.model["share_below"][index]
        high_ties = share * self.model["share_equal"][index]
        for_high, for_low, for_low_tie = self.rates.T[:, ours]

        bets: Floats = by_category_and_low[row, ours, low]
        bets += (of_category @ self.for_high.T)[row, ours]
        bets += for_high * (2 * high_wins + high_ties - of_category[row, ours])
        low_ties = of_low[row, ours, low]
        bets += for_low_tie * low_ties * self.model["high_edge_if_low_ties"][cell] / EDGE_SCALE
        bets += (1 - for_low) * high_ties * self.model["low_edge_if_high_ties"][cell] / EDGE_SCALE
        return bets

    def _odds(self, sevens: Integers) -> tuple[Floats, Floats, Floats]:
        naturals, jokers = count_ranks(sevens)
        _, blocking_naturals, blocking_jokers = np.array(BLOCKERS).T
        held = (naturals == blocking_naturals) & (jokers == blocking_jokers)
        weights = np.exp(held.astype(float) @ self.log_avoids) * self.model["cell_chances"]

        of_band, of_low = np.split(weights, [len(self.in_category)], axis=1)
        of_band = of_band / of_band.sum(axis=1, keepdims=True)
        of_category = of_band @ self.in_category
        of_low = of_low.reshape(len(sevens), len(Category), len(LOW_CODES))
        scale = of_category / np.maximum(of_low.sum(axis=2), 1e-300)
        return of_band, of_category, of_low * scale[:, :, None]
