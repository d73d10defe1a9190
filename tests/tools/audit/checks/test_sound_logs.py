"""Whatever a table can really do verifies, and what an operator could hide behind is shown."""

import json

import pytest

from paigow_api.v1 import events_pb2 as ev
from paigow_lobby.tournaments.domain import course
from paigow_rules import STANDARD
from paigow_table.domain import commands
from tests.tools.audit.made_logs import ANN, BEN, CAT, PLAYERS, Game, export_lines, table_id, the
from tests.tools.audit.made_tournaments import SEED, Tournament


def fumbled(number):
    waits = {"showdown_wait_ms": 5000, "raise_wait_ms": 3000} if number % 2 else {}
    if cuts := number % 3 == 1:
        waits["cut_wait_ms"] = [0, 800, 8000][number // 3 % 3]
    game = Game(number, seats=2 + number % 6, private=number % 5 == 0, cuts=cuts, **waits)
    return game.fumble(1200)


def fumbled_tournament(number):
    asked = {"rounds": 5, "rounds_per_stage": 2, "seats": 2 + number, "no_waits": number == 3}
    made = Tournament(100 * (number + 1), max_entrants=7, scoring=1 + number % 2, **asked)
    made.enter(*PLAYERS[:7])
    while course.next_groups(made.state, SEED):
        for table in made.seat(cuts=number < 3).tables:
            table.fumble(80)
        made.leave(PLAYERS[made.state.stage]).score()
    return made.play_out()


@pytest.fixture(scope="module")
def logs():
    reset = Game(31).sit(ANN, BEN).play(1)
    reset.deal()
    reset.reset_dealer(ev.VOID_CAUSE_LOST_KEY)
    closed = Game(32)
    closed.do(commands.Tick(), after_ms=300_000)
    shut = Game(33).sit(ANN, BEN).play(1)
    shut.do(commands.Close())
    locked = Game(34, cuts=True).sit(ANN, BEN).lock()
    locked.reset_dealer(ev.VOID_CAUSE_RESTORE)
    games = [*map(fumbled, range(15)), reset.play(2), closed, shut, locked.play(1)]
    made = [log for number in range(6) for log in fumbled_tournament(number).logs]
    return [game.events for game in games] + made


def test_random_play_with_every_kind_of_event_is_sound(logs, verdict):
    kinds = {event.WhichOneof("kind") for events in logs for event in events}
    assert kinds == {field.name for field in ev.Event.DESCRIPTOR.oneofs_by_name["kind"].fields}
    said = verdict(export_lines(logs))
    assert said["findings"] == []
    assert said["events"] == sum(map(len, logs))
    assert said["rounds"] == sum(e.HasField("showdown") for events in logs for e in events) > 150
    assert said["tournaments"] + said["tournaments_cancelled"] == 6
    assert "unmatched_scores" not in said["unchecked"]
    for remark in ("missed_cuts", "deals_without_lock", "voided_locks"):
        assert said["cut"][remark]["count"] > 0


@pytest.mark.parametrize(
    ("seconds_after_export", "is_spared"),
    [(-61, False), (-59, True), (3600, True), (90_000, False)],
)
def test_scores_without_their_table_are_spared_only_near_the_export(
    verdict, seconds_after_export, is_spared
):
    own = Tournament().enter(ANN, BEN).play_out().events
    scored = the(own, "stage_scored")
    said = verdict(export_lines([own], began_ms=scored.at_ms - 1000 * seconds_after_export))
    found = [(finding["rule"], finding["seq"]) for finding in said["findings"]]
    assert found == ([] if is_spared else [("tournament", scored.seq)])
    assert ("unmatched_scores" in said["unchecked"]) == is_spared


def test_several_processes_reach_the_verdict_of_one(logs, verdict):
    lines = list(export_lines(logs))
    del lines[len(lines) // 3], lines[-50]
    alone = verdict(lines, "--jobs", 1)
    assert len({finding["table"] for finding in alone["findings"]} - {""}) == 2
    assert verdict(lines, "--jobs", 3) == alone


def test_a_line_that_another_process_cannot_read_stops_them_all(logs, verdict):
    lines = list(export_lines(logs))
    lines[-40] = lines[-40][:-1]
    assert f"line {len(lines) - 39:,}: it is not JSON" in verdict(lines, "--jobs", 2)["unreadable"]


def test_a_window_may_start_at_any_event(verdict):
    events = fumbled(3).events[:90]
    assert sum(event.HasField("showdown") for event in events) >= 2
    for first_seq in range(2, len(events) + 1):
        said = verdict(export_lines([events], first_seq=first_seq))
        assert said["findings"] == [], first_seq
        assert table_id(3) in said["unchecked"]["mid_stream"]


def test_each_table_is_paid_by_its_own_pay_table(verdict):
    games = Game(1).sit(ANN, BEN, CAT), Game(2, pay_table=STANDARD).sit(ANN, BEN, CAT)
    logs = [game.play(30).events for game in games]
    best = [max(hand.chips for e in events for hand in e.showdown.hands) for events in logs]
    assert best[0] > best[1] == 20
    assert verdict(export_lines(logs))["sound"]


def test_a_round_that_is_still_open_is_no_fault(verdict):
    game = Game().sit(ANN, BEN).play(1)
    game.deal()
    game.submit(ANN)
    assert verdict(export_lines([game.events]))["sound"]


def test_what_an_operator_could_hide_behind_is_counted_and_named(audit, save, verdict):
    game = Game().sit(ANN, BEN).play(1)
    game.deal()
    game.submit(ANN, reveal=False)
    game.time_out()
    game.play(1).deal()
    game.reset_dealer(ev.VOID_CAUSE_RESTORE)
    game.play(3)
    said, table = verdict(export_lines([game.events])), game.table.id
    assert said["sound"]
    assert {name: remark["examples"] for name, remark in said["remarks"].items()} == {
        "voided_rounds": [f"{table}-4 (restore)"],
        "dealer_resets": [f"{table} at event {the(game.events, 'dealer_reset').seq} (restore)"],
        "withheld_reveals": [f"{table}-2 by {ANN}"],
        "rounds_without_entropy": [f"{table}-{number}" for number in (1, 3, 5, 6)],
        "hands_set_at_time_limit": [f"{table}-2 for {BEN}"],
        "receipts_lost_in_restore": [],
    }
    assert {name: remark["examples"] for name, remark in said["cut"].items()} == {
        "rounds_no_person_cut": [f"{table}-{number}" for number in (1, 2, 3, 5, 6, 7)],
        "missed_cuts": [],
        "deals_without_lock": [],
        "voided_locks": [],
        "own_shares_left_out": [],
    }
    shown = audit("verify", save(export_lines([game.events]))).stdout
    assert f"1  {table}-4 (restore)" in shown


def test_a_voided_round_moves_no_chips_and_frees_its_players():
    game = Game().sit(ANN, BEN)
    game.deal()
    game.submit(ANN)
    game.reset_dealer(ev.VOID_CAUSE_RESTORE)
    assert (game.table.round, game.table.next_entropy) == (None, ())
    assert {seat.entropy_commitment for seat in game.table.seats.values()} == {b""}
    assert game.do(commands.Stand(ANN))[0].player_stood.stack == 100_000


def test_it_says_what_it_could_not_check(audit, save, verdict):
    events = Game().sit(ANN, BEN).play(3).events
    untrusting = json.loads(audit("verify", save(export_lines([events])), "--json").stdout)
    assert untrusting["sound"]
    assert list(untrusting["unchecked"]) == ["no_trusted_key", "tables_left_out"]
    lagging = verdict(export_lines([events], lag=5))
    assert lagging["sound"]
    assert list(lagging["unchecked"]) == ["tables_left_out", "rounds_not_yet_posted"]
    assert "2 rounds" in lagging["unchecked"]["rounds_not_yet_posted"]


def test_an_export_of_nothing_is_sound_and_says_so(verdict):
    said = verdict(export_lines([]))
    assert (said["sound"], said["tables"], said["events"]) == (True, 0, 0)
