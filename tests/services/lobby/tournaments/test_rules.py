from datetime import datetime

import pytest

from paigow_api import Reason
from paigow_api.v1 import events_pb2 as ev
from paigow_api.v1.tournament_pb2 import Recurrence
from paigow_lobby.tournaments.domain import course, entries, terms
from paigow_lobby.tournaments.recurring import next_time_ms
from tests.support.playing import refused
from tests.support.pure_table import kinds
from tests.tools.audit.made_logs import ANN, BEN, CAT, START_MS, the
from tests.tools.audit.made_tournaments import Tournament

HOUR_MS = 3_600_000


@pytest.mark.parametrize(
    ("field", "asked"),
    [
        ("max_entrants", {"max_entrants": 1}),
        ("max_entrants", {"max_entrants": 1001}),
        ("min_entrants", {"min_entrants": 3}),
        ("rounds", {"rounds": 201}),
        ("rounds_per_stage", {"max_entrants": 1000, "rounds": 13, "rounds_per_stage": 1}),
        ("fee", {"fee": -1}),
        ("scoring", {"scoring": 9}),
        ("pay_table", {"pay_table": "generous"}),
        ("prize_percents", {"prize_percents": [60, 30]}),
        ("prize_percents", {"prize_percents": [40, 60]}),
        ("prize_percents", {"prize_percents": [100, 0]}),
        ("prize_percents", {"prize_percents": [50, 30, 20]}),
    ],
)
def test_terms_that_make_no_sense_are_refused_by_name(field, asked):
    with refused(Reason.INVALID_REQUEST) as caught:
        Tournament(**asked)
    assert caught.value.metadata["field"] == field


def test_a_long_tournament_of_many_gets_longer_stages_unasked():
    assert terms.stages_of(Tournament(max_entrants=1000, rounds=200).rules) == 12


def test_entries_close_at_its_time_and_a_late_start_is_no_start():
    made = Tournament(max_entrants=9, starts_at_ms=START_MS + HOUR_MS).enter(ANN, BEN)
    made.now_ms = at_ms = course.due_ms(made.state)
    assert at_ms == START_MS + HOUR_MS
    with refused(Reason.TOURNAMENT_STARTED):
        made.join(CAT)
    assert not course.why_it_cannot_start(made.state, at_ms + HOUR_MS // 4)
    assert course.why_it_cannot_start(made.state, at_ms + HOUR_MS) == ev.CANCELLATION_MISSED_START


def test_one_that_never_fills_is_cancelled_after_a_day():
    made = Tournament(max_entrants=3).enter(ANN, BEN)
    at_ms = course.due_ms(made.state)
    assert at_ms == START_MS + 24 * HOUR_MS
    assert course.why_it_cannot_start(made.state, at_ms) == ev.CANCELLATION_TOO_FEW_ENTRANTS


def test_a_fee_that_is_on_its_way_holds_the_start_and_is_called_off_by_a_cancellation():
    made = Tournament().enter(ANN).join(BEN)
    assert course.due_ms(made.state) == made.state.at_ms + course.FEE_OVERDUE_MS
    assert kinds(made.cancel().events[-3:]) == [
        "buy_in_cancelled",
        "tournament_ended",
        "table_closed",
    ]
    payments = the(made.events, "tournament_ended").tournament_ended.payments
    assert [(each.player_id, each.chips) for each in payments] == [(ANN, 100)]


def test_entering_and_leaving_cannot_grow_the_log_without_end():
    made = Tournament()
    for _ in range(entries.ENTRIES_PER_PLAYER):
        made.enter(ANN).leave(ANN)
    with refused(Reason.LIMIT_REACHED):
        made.join(ANN)


def test_an_outage_of_settlement_uses_up_none_of_a_players_entries():
    made = Tournament()
    for _ in range(entries.ENTRIES_PER_PLAYER):
        made.join(ANN).pay(ANN, Reason.UNAVAILABLE)
        made.join(BEN).pay(BEN, Reason.NOT_ENOUGH_CHIPS)
    assert list(made.enter(ANN).state.entrants) == [ANN]
    with refused(Reason.LIMIT_REACHED):
        made.join(BEN)


def test_the_last_one_left_wins_when_the_stage_ends():
    made = Tournament(rounds=9, rounds_per_stage=1).enter(ANN, BEN).seat().leave(BEN).play_out()
    payments = the(made.events, "tournament_ended").tournament_ended.payments
    assert [(p.player_id, p.place, p.chips) for p in payments] == [(ANN, 1, 200), (BEN, 0, 0)]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("2027-03-21T02:29+01:00", "2027-03-21T02:30+01:00"),
        ("2027-03-21T02:30+01:00", "2027-03-28T03:30+02:00"),
        ("2027-10-25T00:00+02:00", "2027-10-31T02:30+02:00"),
        ("2027-10-31T02:30+02:00", "2027-11-07T02:30+01:00"),
    ],
)
def test_a_series_keeps_its_hour_and_comes_once_when_the_clocks_change(after, expected):
    sundays = Recurrence(weekdays=[7], hour=2, minute=30, time_zone="Europe/Berlin")
    after_ms, expected_ms = (
        1000 * datetime.fromisoformat(t).timestamp() for t in (after, expected)
    )
    assert next_time_ms(sundays, round(after_ms)) == expected_ms
