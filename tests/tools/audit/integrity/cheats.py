"""Tables with a cheat at them, and how many rounds the audit takes to name everyone in on it."""

import math
from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

from paigow_rules import STANDARD
from paigow_tools.audit.integrity.batch import STRETCH_ROUNDS
from paigow_tools.audit.integrity.examination import Examination
from paigow_tools.audit.integrity.scores import Test
from paigow_tools.audit.integrity.suspects import find_suspects
from paigow_tools.audit.integrity.wealth import log_odds_needed
from tests.tools.audit.integrity import ways
from tests.tools.audit.integrity.made_tables import passers_by, person, play, rounds_of

CROWD = 1000
RECEIVER, CHEAT = person("RECEIVER", ways.house), person("CHEAT")
REGULARS = [
    person("H1", ways.house),
    person("H2", ways.expert),
    person("H3", ways.beginner),
    person("H4", ways.near_best),
    person("H5", ways.house),
]


class Case(NamedTuple):
    title: str
    pattern: str
    rounds: int
    """How long it is watched for."""
    line_ups: Callable
    """It is given a seed and a number of rounds."""
    wanted: tuple[str, ...]
    options: dict
    to_the_end: bool = False
    """Go on looking for bystanders who are named, after the cheat is."""

    def events(self, seed, rounds=None):
        return play(seed, self.line_ups(seed, rounds or self.rounds), **self.options)


def cheat(way):
    return CHEAT._replace(way=way)


def always(*line_up):
    return lambda seed, rounds: [list(line_up)] * rounds


def among_strangers(*people):
    def line_ups(seed, rounds):
        return [[*people, *rest] for rest in passers_by(seed, rounds, 6 - len(people))]

    return line_ups


def guests(way):
    return [person(f"G{number:05}", way) for number in range(5)]


def stream_of_guests(seats, stay, way=ways.worst):
    def line_ups(seed, rounds):
        return [
            [RECEIVER]
            + [person(f"G{index // stay * seats + seat:05}", way) for seat in range(seats)]
            + rest
            for index, rest in enumerate(passers_by(seed, rounds, 5 - seats))
        ]

    return line_ups


def only_with_the_partner(way):
    def line_ups(seed, rounds):
        apart, together = [REGULARS[4], CHEAT], [RECEIVER, cheat(way)]
        return [(together if i // 20 % 2 else apart) + REGULARS[:4] for i in range(rounds)]

    return line_ups


def _dumping(title, line_ups, wanted=(RECEIVER, CHEAT), rounds=300, **options):
    return Case(title, "dumping", rounds, line_ups, tuple(each.id for each in wanted), options)


def _alone(title, pattern, rounds, way=ways.expert, others=REGULARS, **options):
    return Case(title, pattern, rounds, always(*others, cheat(way)), (CHEAT.id,), options)


_RING = (RECEIVER, *guests(ways.worst))
_AIMERS = (RECEIVER, *guests(ways.loses_to_first_seat))
_HALF = ways.sometimes(0.5, ways.worst, ways.expert)
_PHONE = [*REGULARS[:4], REGULARS[4]._replace(misses=0.1)]
_STEERED = Case("", "steering", 1000, always(CHEAT, *REGULARS), (CHEAT.id,), {"steered_for": 0})

CASES = {
    "ring": _dumping("five guests always set their worst for one account", always(*_RING), _RING),
    "ring-standard": _dumping(
        "the same, under the standard pay table", always(*_RING), _RING, pay_table=STANDARD
    ),
    "ring-aimed": _dumping(
        "five guests know its cards, and set to lose to them", always(*_AIMERS), _AIMERS
    ),
    "stream": _dumping(
        "five guests at a time, each for 3 rounds", stream_of_guests(5, 3), [RECEIVER]
    ),
    "stream-aimed": _dumping(
        "five guests at a time, each for 3 rounds, lose to its cards",
        stream_of_guests(5, 3, ways.loses_to_first_seat),
        [RECEIVER],
    ),
    "trickle": _dumping(
        "one guest at a time, for 5 rounds, among strangers", stream_of_guests(1, 5), [RECEIVER]
    ),
    "pair": _dumping(
        "one dumper sets the worst, among strangers", among_strangers(RECEIVER, cheat(ways.worst))
    ),
    "weakest-five": _dumping(
        "one plays the weakest five cards, among strangers",
        among_strangers(RECEIVER, cheat(ways.weakest_five)),
    ),
    "sloppy": _dumping(
        "one picks any very bad setting, among strangers",
        among_strangers(RECEIVER, cheat(ways.one_of_the_worst)),
    ),
    "half": _dumping(
        "one sets the worst in half the hands, among strangers",
        among_strangers(RECEIVER, cheat(_HALF)),
        rounds=1000,
    ),
    "when-present": _dumping(
        "one sets the worst only while the partner is there", only_with_the_partner(ways.worst)
    ),
    "aimed": _dumping(
        "one loses to the partner's cards, and else plays well",
        always(RECEIVER, cheat(ways.loses_to_first_seat), *REGULARS[:4]),
    ),
    "heads-up": _dumping(
        "one sets the worst, at a table of two", always(RECEIVER, cheat(ways.worst))
    ),
    "same-company": _dumping(
        "one sets the worst, always among the same five (the dumper alone)",
        always(RECEIVER, cheat(ways.worst), *REGULARS[:4]),
        [CHEAT],
    ),
    "like-a-beginner": _dumping(
        "one plays like a beginner while the partner is there", only_with_the_partner(ways.beginner)
    ),
    "weakest-two": _dumping(
        "one plays the weakest two cards, among strangers",
        among_strangers(RECEIVER, cheat(ways.weakest_two)),
    ),
    "spoiler": _dumping(
        "one sets the worst among strangers, with no partner (the dumper alone)",
        among_strangers(cheat(ways.worst)),
        [CHEAT],
    )._replace(to_the_end=True),
    "steering": _STEERED._replace(title="another's share is dropped for the better of two decks"),
    "steering-own": _alone("the gainer's own share is dropped", "steering", 1000, steered_for=5),
    "steering-phone": _STEERED._replace(
        title="a share is dropped from a phone that also misses a tenth",
        line_ups=always(CHEAT, *_PHONE),
    ),
    "sight": _alone("sees every card", "sight", 1500, ways.sees_cards),
    "sight-standard": _alone(
        "the same, under the standard pay table", "sight", 1500, ways.sees_cards, pay_table=STANDARD
    ),
    "sight-settings": _alone("sees every setting too", "sight", 1500, ways.sees_settings),
    "sight-beginners": _alone(
        "sees every setting, against five beginners",
        "sight",
        1500,
        ways.sees_settings,
        guests(ways.beginner),
    ),
    "sight-quarter": _alone(
        "sees every card a quarter of the time, and is else an expert",
        "sight",
        4000,
        ways.sometimes(0.25, ways.sees_cards, ways.expert),
    ),
    "sight-quarter-house": _alone(
        "the same, but else plays the house way",
        "sight",
        6000,
        ways.sometimes(0.25, ways.sees_cards, ways.house),
    ),
    "sight-one": _alone("sees one opponent's cards", "sight", 6000, ways.sees_first_seat),
}


def reports_as_it_grows(rounds):
    """Yields a count of rounds and the report on them, each time the log has grown by a tenth."""
    done, taken, count = Examination(), 0, 0
    while count < len(rounds):
        count = min(count + max(2, count // 10), len(rounds))
        whole = count - count % STRETCH_ROUNDS
        done.take(rounds[taken:whole])
        taken = whole
        yield count, deepcopy(done).take(rounds[taken:count]).report()


def named(report, pattern, players=None):
    """Who is named, or would be if the log had that many players."""
    suspects = report.suspects
    if players:
        suspects = find_suspects(report.dossiers, log_odds_needed(players, len(Test)))
    return {suspect.player_id for suspect in suspects if suspect.pattern == pattern}


class Outcome(NamedTuple):
    """Rounds until all were named, or infinity. For steering, only those with a miss count."""

    alone: float
    in_a_crowd: float
    bystanders: set[str]
    """The honest players who were named at any look until then."""


def watch(case, seed):
    alone, in_a_crowd, bystanders, wanted = math.inf, math.inf, set(), set(case.wanted)
    for count, report in reports_as_it_grows(rounds_of(case.events(seed))):
        counted = report.lacked_a_share if case.pattern == "steering" else count
        bystanders |= {s.player_id for s in report.suspects if s.player_id.startswith("H")}
        if named(report, case.pattern) >= wanted:
            alone = min(alone, counted)
        if named(report, case.pattern, CROWD) >= wanted:
            in_a_crowd = min(in_a_crowd, counted)
            if not case.to_the_end:
                break
    return Outcome(alone, in_a_crowd, bystanders)
