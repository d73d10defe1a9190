"""Counts and times moves. One counts once it is acknowledged and all at its table have seen it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from time import perf_counter


@dataclass
class Tally:
    deals: int = 0
    shares_taken: int = 0
    shares_missed: int = 0
    hands_timed_out: int = 0
    submit_seconds: list[float] = field(default_factory=list)

    @property
    def moves(self) -> int:
        return self.deals + len(self.submit_seconds)


@dataclass
class Score:
    """Holds the tally that all tables add to. A new tally starts a new measurement."""

    tally: Tally = field(default_factory=Tally)


class MoveCounter:
    """Adds one table's moves to the score."""

    def __init__(self, watchers: int, score: Score) -> None:
        self._score = score
        self._watchers_at = {0: watchers}
        self._acknowledged: list[tuple[int, float | None]] = []
        """The seq of each move that some have yet to see, and for a Submit when it was due."""

    def acknowledge(self, seq: int, due: float | None) -> None:
        self._acknowledged.append((seq, due))
        self._count()

    def saw(self, before: int, seq: int) -> None:
        """Notes that a watcher has moved on from one seq to another."""
        at = self._watchers_at
        at[seq] = at.get(seq, 0) + 1
        at[before] -= 1
        if not at[before]:
            del at[before]
            self._count()

    def _count(self) -> None:
        seen_by_all, tally = min(self._watchers_at), self._score.tally
        waiting = []
        for seq, due in self._acknowledged:
            if seq > seen_by_all:
                waiting.append((seq, due))
            elif due is None:
                tally.deals += 1
            else:
                tally.submit_seconds.append(perf_counter() - due)
        self._acknowledged = waiting


def percentiles_ms(seconds: Sequence[float]) -> dict[str, float]:
    ordered = sorted(seconds)
    return {
        name: round(1000 * ordered[math.ceil(share * len(ordered)) - 1], 2)
        for name, share in (("p50", 0.5), ("p99", 0.99), ("max", 1))
        if ordered
    }
