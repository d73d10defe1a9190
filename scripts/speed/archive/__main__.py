"""What archiving costs and saves. It needs `minio` on the PATH.

python -m scripts.speed.archive speed     its pace, what it adds to Submit, and opening a round
python -m scripts.speed.archive growth    Postgres's size under steady play, over ten retentions
python -m scripts.speed.archive residue   what a player and a table cost once their rounds are gone
"""

import argparse
import json

import uvloop

from . import growth, residue, speed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=("speed", "growth", "residue"))
    parser.add_argument("--backlog", type=int, default=180, help="speed: seconds of play to move")
    parser.add_argument("--rate", type=int, default=300, help="speed: moves a second beside it")
    parser.add_argument("--retention", type=int, default=40, help="growth: in seconds")
    parser.add_argument("--tables", type=int, default=100, help="growth and residue: of six")
    given = parser.parse_args()
    if given.part == "speed":
        measuring = speed.measure(given.backlog, given.rate)
    elif given.part == "growth":
        measuring = growth.measure(given.retention, given.tables)
    else:
        measuring = residue.measure(given.tables)
    print(json.dumps(uvloop.run(measuring), indent=1))


main()
