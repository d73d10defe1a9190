"""What one strategy wins and risks at a table of another."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np

from paigow_rules import ONE_BET, Category, PayTable
from paigow_tools.strategy.hands import (
    CATEGORY_SHIFT,
    Floats,
    Integers,
    Values,
    deal_rounds,
    winnings,
)
from paigow_tools.strategy.players import Player

PERCENTILES = (5, 25, 50, 75, 95)
ROUNDS_AT_ONCE = 50_000
# These are enough for smooth percentile curves, whatever the number of rounds.
MAX_PATH_POINTS = 2_000_000

Z_95 = 1.959964


@dataclass(frozen=True)
class Rates:
    win: float
    draw: float
    loss: float


@dataclass(frozen=True)
class Simulation:
    """Holds one player's results, in bets. A *sitting* is a fixed number of rounds."""

    expected: float  # for each round, from all opponents together
    margin: float  # half the width of its 95% confidence interval
    round_rates: Rates
    duel_rates: Rates
    played: dict[Category, float]  # how often each is the player's five-card hand
    results: dict[float, float]  # how often a round ends with each amount
    deviation: float
    sitting_rounds: int
    paths: dict[int, list[float]]  # by percentile: the running total after 0, 1, 2... rounds
    sitting_results: dict[int, float]  # by percentile
    stacks: dict[int, float]  # by the percentage of sittings that it lasts through


def simulate(
    player: Player,
    opponent: Player,
    pay_table: PayTable,
    *,
    players: int,
    rounds: int,
    sitting_rounds: int,
    seed: int,
    on_progress: Callable[[int], None] = lambda rounds: None,
) -> Simulation:
    """Deals the rounds, and plays each once for each seat with `player` in that seat.

    Both strategies thus hold the same cards equally often, and the luck of the deal cancels.
    """
    random = np.random.default_rng(seed)
    tally = _Tally(min(sitting_rounds, rounds))
    batch = tally.sitting_rounds * max(1, ROUNDS_AT_ONCE // tally.sitting_rounds)
    others = np.array([np.delete(np.arange(players), seat) for seat in range(players)])
    for start in range(0, rounds, batch):
        dealt = deal_rounds(random, min(batch, rounds - start), players)
        ours, theirs = player.set_hands(dealt), opponent.set_hands(dealt)
        duels = winnings(
            Values(ours.high[:, :, None], ours.low[:, :, None]),
            Values(theirs.high[:, others], theirs.low[:, others]),
            pay_table,
        )
        tally.add(duels, ours.high >> CATEGORY_SHIFT)
        on_progress(len(dealt))
    return tally.summary(worst_loss=pay_table.worst_loss(ONE_BET, players - 1))


class _Tally:
    """Keeps running totals, in hundredths of a bet."""

    def __init__(self, sitting_rounds: int) -> None:
        self.sitting_rounds = sitting_rounds
        self.deals = 0
        self.deal_squares = 0.0
        self.results: Counter[int] = Counter()
        self.duel_signs = np.zeros(3, dtype=np.int64)
        self.categories = np.zeros(len(Category), dtype=np.int64)
        self.paths: list[Integers] = []
        self.endings: Counter[int] = Counter()
        self.depths: Counter[int] = Counter()

    def add(self, duels: Integers, categories: Integers) -> None:
        """Counts a batch of rounds. `duels` is indexed by round, seat and opponent."""
        results = duels.sum(axis=2)
        self.deals += len(results)
        self.deal_squares += float(np.square(results.mean(axis=1)).sum())
        self.results += _count(results)
        self.duel_signs += np.bincount(1 - np.sign(duels).ravel(), minlength=3)
        self.categories += np.bincount(categories.ravel(), minlength=len(Category))

        whole = len(results) - len(results) % self.sitting_rounds
        totals = results[:whole].T.reshape(-1, self.sitting_rounds).cumsum(axis=1)
        paths = np.pad(totals, ((0, 0), (1, 0)))
        self.endings += _count(paths[:, -1])
        # The stack is tested before each deal, so the last round's result cannot end a sitting.
        self.depths += _count(-paths[:, :-1].min(axis=1))
        if sum(kept.size for kept in self.paths) < MAX_PATH_POINTS:
            self.paths.append(paths)

    def summary(self, worst_loss: int) -> Simulation:
        amounts, counts = np.array(sorted(self.results.items())).T
        shares = counts / counts.sum()
        mean = float(amounts @ counts / counts.sum())
        # The seats of one deal are not independent, so the interval is taken over whole deals.
        deal_variance = max(0.0, self.deal_squares - self.deals * mean**2) / (self.deals - 1)
        paths = np.percentile(np.concatenate(self.paths), PERCENTILES, axis=0) / ONE_BET
        played: Floats = self.categories / self.categories.sum()
        return Simulation(
            expected=mean / ONE_BET,
            margin=Z_95 * sqrt(deal_variance / self.deals) / ONE_BET,
            round_rates=Rates(*(float(shares[np.sign(amounts) == s].sum()) for s in (1, 0, -1))),
            duel_rates=Rates(*(self.duel_signs / self.duel_signs.sum()).tolist()),
            played=dict(zip(Category, played.tolist(), strict=True)),
            results=dict(zip((amounts / ONE_BET).tolist(), shares.tolist(), strict=True)),
            deviation=sqrt(np.square(amounts - mean) @ shares) / ONE_BET,
            sitting_rounds=self.sitting_rounds,
            paths=dict(zip(PERCENTILES, paths.tolist(), strict=True)),
            sitting_results={p: _percentile(self.endings, p) / ONE_BET for p in PERCENTILES},
            stacks={p: (_percentile(self.depths, p) + worst_loss) / ONE_BET for p in (50, 95, 99)},
        )


def _count(amounts: Integers) -> Counter[int]:
    values, counts = np.unique(amounts, return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def _percentile(tally: Counter[int], percent: int) -> int:
    amounts, counts = np.array(sorted(tally.items())).T
    return int(amounts[np.searchsorted(100 * counts.cumsum(), percent * counts.sum())])
