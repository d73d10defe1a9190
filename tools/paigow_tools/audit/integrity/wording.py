"""Writes odds and lists of players in words."""

from collections.abc import Sequence
from math import floor, log

from paigow_tools.output.text import printable

MAX_LISTED = 6


def odds_in_words(log_odds: float) -> str:
    """Rounds down to two figures, or to a power of ten once the number is too long to read."""
    digits = log_odds / log(10)
    if digits >= 12:
        return f"10^{floor(digits)} to 1"
    if digits < 0.5:
        return "no better than chance"
    step = 10 ** max(floor(digits) - 1, 0)
    odds = floor(10**digits / step + 1e-9) * step
    for size, name in ((10**9, "billion"), (10**6, "million")):
        if odds >= size:
            return f"{odds / size:g} {name} to 1"
    return f"{odds:,} to 1"


def listed(players: Sequence[str]) -> str:
    names = [printable(player) for player in players[:MAX_LISTED]]
    if len(players) > MAX_LISTED:
        names.append(f"{len(players) - MAX_LISTED:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
