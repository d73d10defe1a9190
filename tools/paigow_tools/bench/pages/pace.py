"""Says when the people at one table act, so that it plays a round in a set time."""

import random
from time import perf_counter

from paigow_tools.bench.plan import SEATS

# It is shorter than a table's usual wait after a showdown, so that all six get to click Deal.
MOST_SECONDS_TO_READ = 4
SHARE_TO_READ = 1 / 6
QUICKEST_SHARE = 0.1


class Pace:
    """Each round, one player at random takes all the time there is, and the rest a part of it."""

    def __init__(self, round_seconds: float, chance: random.Random) -> None:
        self._round_seconds = round_seconds
        self._reading_seconds = min(MOST_SECONDS_TO_READ, round_seconds * SHARE_TO_READ)
        self._chance = chance
        self._round = 0
        self._next_deal = 0.0
        self._submits: list[float] = []
        self._clicks: list[float] = []

    def begin(self) -> float:
        """Returns the seconds until the first deal, which put tables out of phase."""
        wait = self._chance.uniform(0, self._round_seconds)
        self._next_deal = perf_counter() + wait
        return wait

    def seconds_to_submit(self, round: int, seat: int) -> float:
        self._plan(round)
        left = self._next_deal - self._reading_seconds - perf_counter()
        return max(0, left) * self._submits[seat - 1]

    def seconds_to_deal(self, round: int, seat: int) -> float:
        self._plan(round)
        return max(0, self._next_deal - perf_counter()) * self._clicks[seat - 1]

    def _plan(self, round: int) -> None:
        if round > self._round:
            self._round = round
            # A table that has fallen behind catches up, but its people still take time to think.
            soonest = perf_counter() + self._round_seconds / 2
            self._next_deal = max(self._next_deal + self._round_seconds, soonest)
            self._submits, self._clicks = self._shares(), self._shares()

    def _shares(self) -> list[float]:
        shares = [self._chance.uniform(QUICKEST_SHARE, 1) for _ in range(SEATS)]
        shares[self._chance.randrange(SEATS)] = 1
        return shares
