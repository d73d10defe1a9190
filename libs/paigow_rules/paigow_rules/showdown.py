"""Who wins what."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from paigow_rules.pay_table import ONE_BET, SPECIAL, PayTable, require_bet
from paigow_rules.setting import Setting

# This is logged with each new round. It rises with any change to the order of hands, the house way
# or what a duel pays, and `versions.py` then keeps the old rules beside the new.
RULES_VERSION = 1


class Duel(NamedTuple):
    """One player against one other, seen from the first's side."""

    first: int  # indexes into the settings, first < second
    second: int
    high: int  # 1 if the first's five-card hand wins, 0 if it ties, -1 if it loses
    low: int  # the same for the two-card hand
    special: bool  # whether the pay table set the amount
    chips: int  # what the first wins; negative for a loss


def duels(settings: Sequence[Setting], bet: int, pay_table: PayTable = SPECIAL) -> list[Duel]:
    """Compare each player with every other.

    >>> from paigow_rules import cards
    >>> nines = Setting(cards("9c 9d 9h 4s 2c"), cards("Ks Jd"))
    >>> eights = Setting(cards("8c 8d 6h 4d 3c"), cards("Kd Qh"))
    >>> duels([nines, eights], bet=10)
    [Duel(first=0, second=1, high=1, low=-1, special=True, chips=10)]
    """
    return list(map(Duel._make, _fight(settings, bet, pay_table)))


def settle(settings: Sequence[Setting], bet: int, pay_table: PayTable = SPECIAL) -> list[int]:
    """The chips that each player wins or loses. They sum to zero.

    >>> from paigow_rules import STANDARD, cards
    >>> nines = Setting(cards("9c 9d 9h 4s 2c"), cards("As Qd"))
    >>> eights = Setting(cards("8c 8d 6h 4d 3c"), cards("Kd Qh"))
    >>> settle([nines, eights], bet=10), settle([nines, eights], bet=10, pay_table=STANDARD)
    ([30, -30], [10, -10])
    """
    totals = [0] * len(settings)
    for first, second, _, _, _, chips in _fight(settings, bet, pay_table):
        totals[first] += chips
        totals[second] -= chips
    return totals


def _fight(
    settings: Sequence[Setting], bet: int, pay_table: PayTable
) -> Iterator[tuple[int, int, int, int, bool, int]]:
    """Yield each duel as a plain tuple, since making a `Duel` would double `settle`'s cost."""
    require_bet(bet)
    special = pay_table.special
    players = [
        (index, setting.high_value, setting.low_value, special.get(setting.high_value.category))
        for index, setting in enumerate(settings)
    ]
    for one, other in combinations(players, 2):
        first, high_1, low_1, amounts_1 = one
        second, high_2, low_2, amounts_2 = other
        high = 1 if high_1 > high_2 else -1 if high_1 < high_2 else 0
        low = 1 if low_1 > low_2 else -1 if low_1 < low_2 else 0
        amounts = amounts_1 if high > 0 else amounts_2 if high < 0 else None
        if amounts is None:
            chips = bet if high + low > 0 else -bet if high + low < 0 else 0
        else:
            amount = amounts.tie if low == 0 else amounts.win if low == high else amounts.lose
            # Rounded before the sign is applied, so that the seats' order cannot move a chip.
            chips = high * (bet * amount // ONE_BET)
        yield first, second, high, low, amounts is not None, chips
