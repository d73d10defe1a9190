"""Runs seeds, and says what they came to or how to repeat the one that failed."""

import time
from collections import Counter

from tests.simulation.world import World


def run_seed(seed, folder):
    world = World(seed)
    try:
        world.run(folder)
    except Exception as error:
        error.add_note(f"To repeat this: ./run test --simulate --seed {seed}")
        raise
    return world


class Totals:
    def __init__(self):
        self.faults, self.events = Counter(), Counter()
        self.virtual_seconds = 0
        self._began = time.monotonic()

    @property
    def minutes(self):
        return (time.monotonic() - self._began) / 60

    def add(self, world):
        self.faults += world.dice.faults
        self.events.update(e.WhichOneof("kind") for each in world.histories for e in each.events)
        self.virtual_seconds += world.loop.now

    def report(self):
        faults = self.faults.total()
        lines = [f"{count:>9,} {fault}" for fault, count in self.faults.most_common()]
        return "\n".join(lines) + (
            f"\n{faults:,} faults, {self.events['showdown']:,} rounds and "
            f"{self.events.total():,} events in {self.virtual_seconds / 3600:.1f} virtual hours."
            f"\nIt took {60 * self.minutes:,.0f} s: {faults / self.minutes:,.0f} faults a minute."
        )
