"""Who is named, and who is not."""

import pytest

from paigow_tools.audit.integrity.examination import Examination
from tests.tools.audit.integrity import ways
from tests.tools.audit.integrity.cheats import (
    CASES,
    CHEAT,
    RECEIVER,
    REGULARS,
    always,
    cheat,
    guests,
    named,
)
from tests.tools.audit.integrity.made_tables import passers_by, person, play, rounds_of

pytestmark = pytest.mark.server  # They need none, but are too slow for the fast half.


def report_on(*tables):
    return Examination().take(rounds_of(event for table in tables for event in table)).report()


def roles(report):
    return {suspect.player_id: suspect.role or suspect.pattern for suspect in report.suspects}


@pytest.mark.parametrize(
    ("name", "rounds"),
    [
        ("ring", 100),
        ("ring-standard", 100),
        ("ring-aimed", 100),
        ("stream", 100),
        ("stream-aimed", 100),
        ("trickle", 100),
        ("pair", 100),
        ("weakest-five", 100),
        ("when-present", 100),
        ("aimed", 100),
        ("heads-up", 100),
        ("steering", 600),
        ("steering-own", 600),
        ("sight", 1000),
        ("sight-beginners", 600),
        ("sight-quarter", 4000),
    ],
)
def test_a_cheat_is_named_in_time_and_no_bystander_is(name, rounds):
    case = CASES[name]
    report = report_on(case.events(1, rounds))
    assert named(report, case.pattern) >= set(case.wanted)
    assert [s.player_id for s in report.suspects if s.player_id.startswith("H")] == []
    assert {suspect.pattern for suspect in report.suspects} == {case.pattern}


def test_short_lived_guests_are_each_named_beside_the_account_that_they_feed():
    line_ups = [
        [RECEIVER, person(f"G{n // 20}", ways.worst), *rest]
        for n, rest in enumerate(passers_by(1, 120, 4))
    ]
    feeders = {line_up[1].id: "feeder" for line_up in line_ups}
    assert roles(report_on(play(1, line_ups))) == {RECEIVER.id: "receiver", **feeders}


def test_where_five_gain_alike_only_the_dumper_is_named():
    (dumper,) = report_on(CASES["same-company"].events(1, 100)).suspects
    assert dumper.player_id == CHEAT.id
    assert set(dumper.fed) == {RECEIVER.id, *(each.id for each in REGULARS[:4])}
    assert "cannot tell" in dumper.evidence


def test_throwing_hands_against_all_comers_feeds_nobody():
    line_ups = [[cheat(ways.worst), *rest] for rest in passers_by(1, 200, 5, stay=10)]
    report = report_on(play(1, line_ups))
    assert (report.suspects, report.spoilers) == ([], [CHEAT.id])


def test_a_long_honest_past_does_not_hide_a_spell_of_dumping():
    past = play(1, [[RECEIVER, CHEAT]] * 1000, table=1)
    spell = play(1, [[RECEIVER, cheat(ways.worst)]] * 60, table=2)
    assert roles(report_on(past, spell)) == {RECEIVER.id: "receiver", CHEAT.id: "feeder"}


def test_sitting_beside_a_ring_does_not_make_a_receiver_of_one_who_beats_a_careless_player():
    bystander, careless = REGULARS[0], person("H9", ways.at_random)
    ring = play(1, [[RECEIVER, *guests(ways.worst)[:4], bystander]] * 40, table=1)
    later = play(1, [[RECEIVER, *guests(ways.worst)]] * 60, table=2)
    elsewhere = play(1, [[bystander, careless]] * 200, table=3)
    assert roles(report_on(ring, later, elsewhere)) == {
        RECEIVER.id: "receiver",
        **{guest.id: "feeder" for guest in guests(ways.worst)},
    }


@pytest.mark.parametrize("way", [ways.beginner, ways.lowest_two, ways.at_random, ways.timed_out])
def test_an_expert_who_always_sits_with_five_poor_players_is_not_named(way):
    report = report_on(play(1, always(person("H1"), *guests(way))(1, 300)))
    assert report.dossiers[person("H1").id].totals.chips > 0 or way is ways.timed_out
    assert (report.suspects, report.spoilers) == ([], [])


def test_the_luckiest_of_ten_thousand_is_not_named_for_a_phones_missed_cuts():
    line_up = [CHEAT, *(each._replace(misses=0.1) for each in REGULARS)]
    report = Examination(CHEAT.id).take(rounds_of(play(1, [line_up] * 200, lucky=0))).report()
    assert report.evening.luck_deviations > 3
    assert report.lacked_a_share > 50
    assert report.suspects == []
