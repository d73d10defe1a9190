"""Measures what each kind of mistake costs, for the lobby's practice/weights.py.

The house way and a beginner set the same random hands. Each one's loss is divided among the kinds,
and the two are averaged, so that a beginner's far greater loss does not drown the other.
"""

import argparse
from collections import defaultdict
from random import Random

from paigow_rules import DECK, HAND_SIZE, PRESETS, PayTable, Strength, bot_setting, review
from paigow_rules.mistakes import Mistake, mistake_of

WAYS = (Strength.HOUSE, Strength.BEGINNER)


def shares(pay_table: PayTable, hands: int) -> dict[Mistake, float]:
    random = Random(1)
    sevens = [random.sample(DECK, HAND_SIZE) for _ in range(hands)]
    found = dict.fromkeys(Mistake, 0.0)
    for way in WAYS:
        lost: dict[Mistake, float] = defaultdict(float)
        for seven in sevens:
            compared = review(bot_setting(seven, way), pay_table)
            if kind := mistake_of(compared):
                lost[kind] += compared.gave_up
        for kind, bets in lost.items():
            found[kind] += bets / sum(lost.values()) / len(WAYS)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=200_000)
    hands = parser.parse_args().hands
    columns = [shares(pay_table, hands) for pay_table in PRESETS.values()]
    print(f"# Thousandths of the loss, for {' and '.join(PRESETS)}.")
    for kind in Mistake:
        print(f"Mistake.{kind.name}: {tuple(round(1000 * column[kind]) for column in columns)},")


if __name__ == "__main__":
    main()
