"""Counts false alarms among honest players, as their log grows."""

import math
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from paigow_rules import SPECIAL, STANDARD
from paigow_tools.audit.integrity.examination import Examination
from paigow_tools.audit.integrity.rounds import read_rounds
from paigow_tools.audit.integrity.scores import Test
from paigow_tools.audit.integrity.wording import odds_in_words
from tests.tools.audit.integrity import ways
from tests.tools.audit.integrity.cheats import reports_as_it_grows
from tests.tools.audit.integrity.made_tables import Person, lines_of, person, play, rounds_of
from tests.tools.audit.made_logs import START_MS

EVENINGS, ROUNDS_AN_EVENING, DAY_MS = 10, 100, 86_400_000
SMALL_LOGS, SMALL_LOG_ROUNDS = 200, 300

# Each kind has its number of players, their ways, and the part of their cuts that they miss.
LONERS = {
    "experts, good players and the house way": (360, (ways.expert, ways.near_best, ways.house), 0),
    "beginners, of three habits": (240, (ways.beginner, ways.best_two, ways.lowest_two), 0),
    "players who set at random, or as dealt": (120, (ways.at_random, ways.as_dealt), 0),
    "players who time out": (30, (ways.timed_out,), 0),
    "phones that miss a tenth of their cuts": (210, ways.HONEST, 0.1),
}
FRIENDS = {
    "six friends, always together": (20, ways.HONEST),
    "an expert, always with five beginners": (10, (ways.beginner,)),
    "an expert, always with five who set at random": (10, (ways.at_random,)),
}
LUCKY, LUCKY_PLAYERS = "the very lucky: each the luckiest of 10,000, beside a phone", 24


def crowd() -> Iterator[list[str]]:
    """Exports each evening of a crowd's play to a file, and reports on all of them so far."""
    chance, kinds = random.Random(1), dict[str, str]()

    def someone(kind: str, way: object, misses: float = 0) -> Person:
        new = person(f"H{len(kinds):05}", way, misses)
        kinds[new.id] = kind
        return new

    loners = [
        someone(kind, chance.choice(choices), misses)
        for kind, (count, choices, misses) in LONERS.items()
        for _ in range(count)
    ]
    friends = [
        [someone(kind, ways.expert), *(someone(kind, chance.choice(choices)) for _ in range(5))]
        for kind, (count, choices) in FRIENDS.items()
        for _ in range(count)
    ]
    lucky = [someone(LUCKY, chance.choice(ways.HONEST)) for _ in range(LUCKY_PLAYERS)]
    phones = [each for each in loners if each.misses]

    examination, table, named = Examination(), 0, set[str]()
    highest: dict[str, float] = defaultdict(float)
    with tempfile.TemporaryDirectory() as folder:
        for evening in range(EVENINGS):
            chance.shuffle(loners)
            line_ups = friends + [loners[at : at + 6] for at in range(0, len(loners), 6)]
            if not evening:
                line_ups += [[each, *chance.sample(phones, 5)] for each in lucky]
            events = []
            for line_up in line_ups:
                table += 1
                events += play(
                    1,
                    [line_up] * ROUNDS_AN_EVENING,
                    table=table,
                    pay_table=SPECIAL if table % 4 else STANDARD,
                    lucky=0 if line_up[0] in lucky else None,
                    start_ms=START_MS + evening * DAY_MS,
                )
            path = Path(folder, "evening.jsonl")
            path.write_text("\n".join(lines_of(events)))
            report = examination.take(read_rounds(path)).report()
            named |= {*(suspect.player_id for suspect in report.suspects), *report.spoilers}
            for player, dossier in report.dossiers.items():
                highest[kinds[player]] = max(highest[kinds[player]], *map(dossier.log_odds, Test))

    yield ["honest players", "number", "named", "highest odds in any test"]
    for kind, count in Counter(kinds.values()).items():
        accused = sum(kinds[player] == kind for player in named)
        yield [kind, str(count), str(accused), odds_in_words(highest[kind])]
    needed = f"an alarm takes {odds_in_words(report.log_odds_needed)}"
    yield [f"all, in {report.rounds:,} rounds", f"{len(kinds):,}", str(len(named)), needed]


def small_logs() -> Iterator[list[str]]:
    """Tries single tables, where an alarm takes the lowest odds, and looks at each many times."""
    chance, alarms, looks = random.Random(2), 0, 0
    peaks: dict[Test, list[float]] = defaultdict(list)
    for seed in range(SMALL_LOGS):
        # Those who set at random come nearest to the bounds, so half of all are such.
        choices = (*ways.HONEST, *[ways.at_random] * 4)
        line_up = [
            person(f"H{seat}", chance.choice(choices), chance.choice((0, 0.1)))
            for seat in range(chance.choice((2, 4, 6, 6, 7)))
        ]
        rounds = rounds_of(play(seed, [line_up] * SMALL_LOG_ROUNDS))
        reports = [report for _, report in reports_as_it_grows(rounds)]
        alarms += any(report.suspects or report.spoilers for report in reports)
        looks += len(reports)
        for test in Test:
            for each in line_up:
                peaks[test].append(max(r.dossiers[each.id].log_odds(test) for r in reports))
    yield ["test", "ever reached 10 to 1 (at most 10%)", "100 to 1 (at most 1%)"]
    for test, odds in peaks.items():
        shares = (sum(peak >= math.log(bar) for peak in odds) / len(odds) for bar in (10, 100))
        yield [test, *(f"{share:.1%}" for share in shares)]
    summary = f"{alarms} of {SMALL_LOGS} logs raised an alarm, in {looks:,} looks"
    yield [f"{summary} at {len(odds):,} players", "", ""]
