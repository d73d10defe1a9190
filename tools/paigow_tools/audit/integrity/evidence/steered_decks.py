"""Finds seats that the deck favoured in rounds whose shuffle lacked a share.

Every hand is set by the solver, so a seat's result follows from the cards alone. A share that is
missed by accident is missed before anyone knows the deck, and then each of the round's hands is as
likely to be any seat's. The factors of a round's hands average 1, so each has a mean of exactly 1.
"""

import numpy as np

from paigow_tools.audit.integrity.batch import Batch
from paigow_tools.strategy.hands import Floats

SHARPNESS = 0.8


def steering_factors(batch: Batch, luck: Floats) -> Floats:
    """Returns each hand's factor, given its `luck`: the chips that the cards alone would win."""
    spread = np.sqrt(round_mean(batch, luck**2))
    weights = np.exp(SHARPNESS * luck / np.maximum(spread, 1e-9))
    return np.where(batch.lacked_a_share, weights / round_mean(batch, weights), 1.0)


def round_mean(batch: Batch, by_hand: Floats) -> Floats:
    """Returns for each hand the mean over all the hands of its round."""
    return np.bincount(batch.round, by_hand)[batch.round] / (batch.opponents + 1)
