"""Tries the fairness tests on the true shuffle and on biased ones.

From the repository's root: python -m scripts.fairness_trial
"""

import argparse

from paigow_tools.audit.checks.fairness import judge
from tests.tools.audit import shuffles

BIASED = (shuffles.only_cut, shuffles.off_by_one, shuffles.modulo_bias, shuffles.joker_for_a_friend)
FIRST_SAMPLE = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1_000_000, help="to six players")
    most = parser.parse_args().deals
    for shuffled in (shuffles.true, *BIASED):
        deals = min(most, FIRST_SAMPLE if shuffled in BIASED else most)
        while not (judged := judge(shuffles.dealt(shuffled, deals))).alarms and deals < most:
            deals = min(most, deals * 10)
        oddest = judged.trials[0]
        print(
            f"{shuffled.__name__:<19}{deals:>10,} deals: {judged.verdict}; {len(judged.alarms)} of "
            f"{len(judged.trials)} tests fail; least corrected p {oddest.corrected_p:.2g} "
            f"({oddest.family}, {oddest.subject})",
            flush=True,
        )


if __name__ == "__main__":
    main()
