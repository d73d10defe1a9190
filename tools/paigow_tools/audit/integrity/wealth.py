"""Bets on factors, and says how much wealth is too much for chance.

A bettor starts with 1, and stakes a fixed part of their wealth on each factor. In honest play they
expect no gain, so by Ville's inequality the chance that they *ever* reach W is at most 1/W. That
wealth is the odds against chance. Here it is the average of 16 bettors. None adapts to what came
before, so the result does not depend on the order in which rounds are read.
"""

from math import log, log2
from typing import NamedTuple

import numpy as np

from paigow_tools.audit.integrity.batch import Flags
from paigow_tools.strategy.hands import Floats, Integers

FALSE_ALARMS = 0.01

STAKES = np.array([1 / 16, 1 / 4, 1 / 2, 7 / 8])
# A bettor brings only this much of their wealth to each purse, so that a long honest past, or many
# honest opponents, cannot bury a short spell of cheating.
PURSE_SIZES = np.array([1, 1 / 4, 1 / 50, 1 / 1000])
BETTORS = len(STAKES) * len(PURSE_SIZES)


class Bets(NamedTuple):
    """The factors of one test, with a row for each."""

    factor: Floats
    hand: Integers
    """The hand, in its batch, of the player whom the factor speaks against."""
    purse: Integers
    """Factors with one number here, and one player, are staked from one purse."""
    pocket: Integers
    pockets: int = 1
    """A purse is split evenly into pockets where a round's factors may not be multiplied."""

    def where(self, kept: Flags) -> "Bets":
        factor, hand, purse, pocket, pockets = self
        return Bets(factor[kept], hand[kept], purse[kept], pocket[kept], pockets)


def log_growth(bets: Bets, player_of_hand: Integers, players: int) -> Floats:
    """Returns the logarithm of what each bettor's wealth is multiplied by, for each player."""
    bets = bets.where(bets.factor != 1)
    purses = bets.purse * players + player_of_hand[bets.hand]
    pockets, pocket_of = np.unique(purses * bets.pockets + bets.pocket, return_inverse=True)
    staked = np.log1p(STAKES * (bets.factor[:, None] - 1))
    in_pocket = np.exp(sums(pocket_of, staked, len(pockets)))

    purses, purse_of, used = np.unique(
        pockets // bets.pockets, return_inverse=True, return_counts=True
    )
    in_purse = sums(purse_of, in_pocket, len(purses)) + (bets.pockets - used)[:, None]
    growth = 1 - PURSE_SIZES + PURSE_SIZES * (in_purse / bets.pockets)[:, :, None]
    return sums(purses % players, np.log(growth).reshape(-1, BETTORS), players)


def log_odds(log_wealth: Floats) -> float:
    """Returns the logarithm of the bettors' average wealth."""
    return float(np.logaddexp.reduce(log_wealth)) - log(BETTORS)


def log_odds_needed(players: int, tests: int) -> float:
    """Returns the logarithm of the odds that name a player, in a file with this many players.

    The k-th player to appear gets a part 1/log2(k+1) - 1/log2(k+2) of the false alarms. Those parts
    add up to 1 however many come. All are held to the newest player's part, which is the smallest.
    """
    newest = max(players, 1)
    part = 1 / log2(newest + 1) - 1 / log2(newest + 2)
    return log(tests / (FALSE_ALARMS * part))


def sums(group: Integers, rows: Floats, groups: int) -> Floats:
    """Adds up the rows of each group."""
    return np.stack([np.bincount(group, column, groups) for column in rows.T], axis=1, dtype=float)
