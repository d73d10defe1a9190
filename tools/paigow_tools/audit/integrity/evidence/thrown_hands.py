"""Finds hands that were thrown: set in a way that no naive habit explains.

The habits are the house way, the best five cards behind, the best two in front, and the two lowest
cards in front. A *senseless* setting is none of these, and the solver rates it below the first
three. It is also rated below the fourth, or else is the weakest five or the weakest two.

Only a senseless setting has a factor above 1, and one who picks any legal setting at random has a
mean of 1 / `SLACK`. So the mean is at most 1 for any mixture of sense and chance.
"""

import numpy as np

from paigow_rules import DECK, LOW_POSITIONS
from paigow_tools.audit.integrity.batch import Batch, Flags
from paigow_tools.audit.integrity.by_ranks import house_values
from paigow_tools.strategy.hands import CODE_BITS, Floats, Integers

# A person who chooses carelessly is not quite as even-handed as chance.
SLACK = 1.1
# How likely a dumper is taken to be to pick each kind of senseless setting.
WORST, ANY_BAD, WEAKEST_FIVE, WEAKEST_TWO = 0.3, 0.2, 0.2, 0.3

_RANKS = np.array([card.rank for card in DECK])
_LOWS = np.array(LOW_POSITIONS)


def thrown_factors(batch: Batch) -> Floats:
    """Returns each hand's factor. It is 1 if there was no senseless setting, or no choice."""
    legal, front = np.isfinite(batch.ratings), _RANKS[batch.cards][:, _LOWS]
    # Dumpers and beginners both play this one, so it counts neither way.
    lowest_two = _favourites(-(front.max(axis=2) << 4 | front.min(axis=2)), legal)
    weights = _dumpers_weights(batch, legal, lowest_two)
    to_share = (legal.sum(axis=1) / SLACK - lowest_two.sum(axis=1)).clip(0)
    by_split = lowest_two + to_share[:, None] * _summing_to_one(weights)
    tested = batch.set_by_player & weights.any(axis=1)
    return np.where(tested, batch.of_split(by_split, batch.split), 1.0)


def _dumpers_weights(batch: Batch, legal: Flags, lowest_two: Flags) -> Floats:
    ratings, (high, low) = batch.ratings, batch.splits
    five_then_two = batch.splits.high_then_low()
    sensible = five_then_two == house_values(batch.cards)[:, None]
    sensible |= _favourites(five_then_two, legal) | _favourites(low << CODE_BITS | high, legal)

    poor = legal & ~lowest_two & (ratings < _least(ratings, sensible))
    bad = poor & (ratings < _least(ratings, lowest_two))
    as_bad = (legal[:, None, :] & (ratings[:, None, :] <= ratings[:, :, None])).sum(axis=2)
    return (
        WORST * _summing_to_one(1.0 * bad * (ratings == _least(ratings, legal)))
        + ANY_BAD * _summing_to_one(bad / np.maximum(as_bad, 1))
        + WEAKEST_FIVE * _summing_to_one(1.0 * poor * _favourites(-five_then_two, legal))
        + WEAKEST_TWO * _summing_to_one(1.0 * poor * _favourites(-low, legal))
    )


def _favourites(liking: Integers, legal: Flags) -> Flags:
    liking = np.where(legal, liking, liking.min() - 1)
    chosen: Flags = liking == liking.max(axis=1, keepdims=True)
    return chosen


def _least(ratings: Floats, among: Flags) -> Floats:
    least: Floats = np.where(among, ratings, np.inf).min(axis=1, keepdims=True)
    return least


def _summing_to_one(weights: Floats) -> Floats:
    scaled: Floats = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    return scaled
