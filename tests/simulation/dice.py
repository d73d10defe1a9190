"""All of a run's chances, and the count of the faults that they dealt."""

import random
from collections import Counter

# The chance that each of these strikes one call. A run draws one for each, so that runs differ in
# kind: what one fault would hide shows in a run without it.
OFTEN = (0, 0.05, 0.15, 0.3)
SELDOM = (0, 0.01, 0.03, 0.06)
CHANCES = {
    "a request is lost": OFTEN,
    "an answer is lost": OFTEN,
    "a caller hangs up": OFTEN,
    "a request comes again, late": OFTEN,
    "a watch is cut": SELDOM,
    "a commit fails": SELDOM,
    "a commit succeeds unseen": OFTEN,
    "a commit lands after it has failed": SELDOM,
    "a commit is slow": SELDOM,
    "a query fails": SELDOM,
    "a query's answer is lost": SELDOM,
    "a buy-in is lost": OFTEN,
    "a buy-in's answer is lost": OFTEN,
    "a buy-in comes late": OFTEN,
    "a record is lost": OFTEN,
    "a record's acknowledgement is lost": OFTEN,
}
LONGEST_DELAY_SECONDS = 8


class Dice(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.faults = Counter()
        self.is_storm = False
        self._chances = {fault: self.choice(chances) for fault, chances in CHANCES.items()}

    def strikes(self, fault):
        """Says whether this fault happens now, and counts it if so."""
        if self.is_storm and self.random() < self._chances[fault]:
            self.faults[fault] += 1
            return True
        return False

    def latency(self):
        return 0.0002 + 0.02 * self.random() ** 4

    def long_delay(self):
        """Gives a delay that is now and then longer than a lease."""
        return LONGEST_DELAY_SECONDS * self.random() ** 2

    def short_or_long_delay(self):
        """Half of these are short, to land a commit just as its table is being loaded again."""
        return self.uniform(0, 0.3) if self.random() < 0.5 else self.long_delay()
