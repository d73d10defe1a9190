"""Chooses the kind of mistake to practise, by what each costs."""

from collections.abc import Mapping
from random import Random

from paigow_rules import PayTable
from paigow_rules.mistakes import Mistake

# Thousandths of the loss of the house way and of a beginner, with a special rule and without one.
# scripts/mistake_shares.py prints them.
MEASURED_SHARES = {
    Mistake.STRAIGHT_OR_FLUSH_MISSED: (326, 70),
    Mistake.STRAIGHT_OR_FLUSH_KEPT: (0, 164),
    Mistake.STRAIGHT_OR_FLUSH_CHOICE: (16, 13),
    Mistake.FOUR_OF_A_KIND: (21, 3),
    Mistake.FULL_HOUSE: (45, 37),
    Mistake.THREE_OF_A_KIND_SPLIT: (115, 0),
    Mistake.THREE_OF_A_KIND_KEPT: (0, 25),
    Mistake.THREE_PAIR: (7, 8),
    Mistake.TWO_PAIR_SPLIT: (7, 183),
    Mistake.TWO_PAIR_KEPT: (136, 136),
    Mistake.PAIR_BROKEN: (0, 0),
    Mistake.LOW_TOO_WEAK: (326, 322),
    Mistake.HIGH_TOO_WEAK: (2, 38),
}
# Those shares count for as much as this many bets given up in the club, so its own take over.
MEASURED_BETS = 50


def draw_kind(pay_table: PayTable, lost_by_club: Mapping[str, float], random: Random) -> Mistake:
    column = 0 if pay_table.special else 1
    weights = [
        MEASURED_BETS * MEASURED_SHARES[kind][column] / 1000 + lost_by_club.get(kind, 0)
        for kind in Mistake
    ]
    return random.choices(list(Mistake), weights)[0]
