"""Measures how many rounds each kind of cheat lasts."""

import math
from collections.abc import Iterator
from statistics import median_high

from tests.tools.audit.integrity.cheats import CASES, CROWD, watch


def table(pattern: str, runs: int) -> Iterator[list[str]]:
    yield [pattern, "median", "slowest", f"median among {CROWD:,}", "runs naming a bystander"]
    for case in CASES.values():
        if case.pattern == pattern:
            alone, in_a_crowd, bystanders = zip(*(watch(case, s) for s in range(runs)), strict=True)
            figures = (median_high(alone), max(alone), median_high(in_a_crowd))
            rounds = [f"over {case.rounds:,}" if math.isinf(n) else f"{n:,}" for n in figures]
            yield [case.title, *rounds, str(sum(map(bool, bystanders)))]
