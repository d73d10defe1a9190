"""Prints the tables of docs/integrity.md. From the root: python -m scripts.integrity"""

import argparse
import os
from collections.abc import Callable, Iterable, Sequence

# The matrices are too small for numpy's threads, which would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from . import cheats, honest, partners, speed

PARTS: dict[str, Callable[[int], Iterable[Sequence[str]]]] = {
    "dumping": lambda runs: cheats.table("dumping", runs),
    "steering": lambda runs: cheats.table("steering", runs),
    "sight": lambda runs: cheats.table("sight", runs),
    "partners": lambda _: partners.table(),
    "crowd": lambda _: honest.crowd(),
    "small": lambda _: honest.small_logs(),
    "speed": lambda _: speed.table(),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; or all")
    parser.add_argument("--runs", type=int, default=21, help="seeded runs of each cheat")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}")
    if arguments.runs < 1:
        parser.error("--runs is at least 1")
    for part in arguments.parts or PARTS:
        for index, row in enumerate(PARTS[part](arguments.runs)):
            print(f"| {' | '.join(row)} |", flush=True)
            if not index:
                print(f"| --- |{' ---: |' * (len(row) - 1)}")
        print()


if __name__ == "__main__":
    main()
