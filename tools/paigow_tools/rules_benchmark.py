"""Times the rules library beside other evaluators: python -m paigow_tools.rules_benchmark [--json]

It needs only the standard library, so it runs in any environment that has treys and eval7.
"""

import argparse
import json
import platform
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from time import process_time
from typing import Any, NamedTuple

from paigow_rules import (
    DECK,
    Card,
    Setting,
    best_settings,
    deal,
    duels,
    evaluate,
    house_way,
    settle,
)

HANDS = 20_000
ROUNDS = 200
TURNS = 31

_FIRST_CALLS = """
from time import process_time as now
start = now()
import paigow_rules
imported = now()
from paigow_rules import *
loaded = now()
best_settings(DECK[::8], PayTable("custom", dict.fromkeys(SPECIAL_CATEGORIES, (250, 150, 50))))
print(imported - start, loaded - imported, now() - loaded)
"""


class Work(NamedTuple):
    calls: int
    run: Callable[[], None]


def _loop(call: str, function: Callable[..., object], inputs: Sequence[object]) -> Work:
    """Compiles a plain loop of calls, as a program would have it.

    CPython tunes each call site to its callee, so contenders must not share one.
    """
    names: dict[str, Any] = {}
    exec(f"def loop(f, inputs):\n for {call} in inputs: f({call})", names)
    return Work(len(inputs), lambda: names["loop"](function, inputs))


def _treys(hands: list[list[Card]]) -> Work:
    treys = import_module("treys")
    converted = [[treys.Card.new(str(card)) for card in hand] for hand in hands]
    return _loop("a, b", treys.Evaluator().evaluate, [(hand[:2], hand[2:]) for hand in converted])


def _eval7(hands: list[list[Card]]) -> Work:
    eval7 = import_module("eval7")
    deck = {card: eval7.Card(str(card)) for card in DECK[:-1]}
    return _loop("a", eval7.evaluate, [[deck[card] for card in hand] for hand in hands])


def _seconds_a_call(contenders: dict[str, Work], passes: int) -> dict[str, float]:
    """Returns median CPU times. The contenders take turns, so that a slow spell hits them all."""
    turns: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(TURNS):
        for name, work in contenders.items():
            work.run()  # The last contender has filled the processor's caches.
            start = process_time()
            for _ in range(passes):
                work.run()
            turns[name].append((process_time() - start) / (passes * work.calls))
    return {name: statistics.median(seconds) for name, seconds in turns.items()}


def _hands_a_second(rng: random.Random) -> dict[str, float]:
    # The others know no joker.
    fives = [rng.sample(DECK[:-1], 5) for _ in range(HANDS)]
    evaluators = {"evaluate": _loop("a", evaluate, fives)}
    for name, prepare in (("treys", _treys), ("eval7", _eval7)):
        if find_spec(name):
            evaluators[f"{name} {version(name)}"] = prepare(fives)
        else:
            print(f"{name} is not installed", file=sys.stderr)
    return {name: 1 / seconds for name, seconds in _seconds_a_call(evaluators, passes=3).items()}


def _microseconds(rng: random.Random) -> dict[str, float]:
    seeds = [(rng.randbytes(32), [rng.randbytes(32) for _ in range(6)], 6) for _ in range(ROUNDS)]
    deals = [deal(*arguments) for arguments in seeds]
    sevens = [seven for hands in deals for seven in hands]
    splits = [(seven, house_way(seven).low_positions(seven)) for seven in sevens]
    showdowns = [([house_way(seven) for seven in hands], 10) for hands in deals]
    steps = {
        "deal to six": _loop("a, b, c", deal, seeds),
        "house_way": _loop("a", house_way, sevens),
        "Setting.of": _loop("a, b", Setting.of, splits),
        "settle six": _loop("a, b", settle, showdowns),
        "duels of six": _loop("a, b", duels, showdowns),
        "best_settings": _loop("a", best_settings, sevens[:ROUNDS]),
    }
    return {name: seconds * 1e6 for name, seconds in _seconds_a_call(steps, passes=1).items()}


def _first_milliseconds() -> dict[str, float]:
    runs = [subprocess.check_output([sys.executable, "-c", _FIRST_CALLS]) for _ in range(TURNS)]
    steps = ["import", "importing the solver and shuffle too", "first call for a custom pay table"]
    return {
        name: statistics.median(float(run.split()[column]) for run in runs) * 1e3
        for column, name in enumerate(steps)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Times the rules library by CPU time.")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    as_json = parser.parse_args().json
    rng = random.Random(1)
    rates, steps, first = _hands_a_second(rng), _microseconds(rng), _first_milliseconds()
    if as_json:
        figures = {"hands_per_second": rates, "microseconds": steps, "milliseconds": first}
        print(json.dumps({"python": platform.python_version(), **figures}))
        return
    for name, rate in rates.items():
        print(f"{name:38}{rate:10,.0f} a second, {rates['evaluate'] / rate:.2f} × our time")
    for unit, times in (("µs", steps), ("ms", first)):
        for name, time in times.items():
            print(f"{name:38}{time:10.1f} {unit}")


if __name__ == "__main__":
    main()
