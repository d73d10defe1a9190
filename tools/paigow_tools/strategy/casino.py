"""The casino's banked game, whose published odds are an outside check on the house way."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from paigow_tools.strategy.hands import deal_rounds
from paigow_tools.strategy.players import Player
from paigow_tools.strategy.simulation import ROUNDS_AT_ONCE, Z_95

COMMISSION = 0.05


class CasinoResults(NamedTuple):
    win: float
    push: float
    loss: float
    edge: float  # the share of each bet that the player loses
    margin: float  # half the width of the edge's 95% confidence interval


def casino_results(player: Player, rounds: int, seed: int) -> CasinoResults:
    """Plays each deal from both sides. Ties go to the banker, and a win pays commission."""
    random = np.random.default_rng(seed)
    # The indexes are the hands that each side wins when it is the player.
    deals = np.zeros((3, 3))
    for start in range(0, rounds, ROUNDS_AT_ONCE):
        high, low = player.set_hands(deal_rounds(random, min(ROUNDS_AT_ONCE, rounds - start), 2))
        won = (high > high[:, ::-1]).astype(int) + (low > low[:, ::-1])
        deals += np.bincount(won @ [3, 1], minlength=9).reshape(3, 3)
    shares = deals / rounds
    loss, push, win = ((shares.sum(axis=0) + shares.sum(axis=1)) / 2).tolist()
    cost = np.array([1, 0, COMMISSION - 1])
    deal_cost = np.add.outer(cost, cost) / 2
    edge = float((shares * deal_cost).sum())
    variance = (shares * (deal_cost - edge) ** 2).sum()
    return CasinoResults(win, push, loss, edge, Z_95 * sqrt(variance / rounds))
