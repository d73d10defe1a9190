from datetime import date, datetime

import pytest

from paigow_settlement.seasons.calendar import Calendar, Season, seasons_around

HOUR_MS = 3_600_000


def ms(moment):
    return int(datetime.fromisoformat(moment).timestamp() * 1000)


def names_at(calendar, at_ms):
    return [season.name for season in seasons_around(calendar.day_of(at_ms))]


@pytest.mark.parametrize(
    ("zone", "name", "start", "end"),
    [
        ("America/New_York", "2026-W10", "2026-03-02T00:00-05:00", "2026-03-09T00:00-04:00"),
        ("America/New_York", "2026-W44", "2026-10-26T00:00-04:00", "2026-11-02T00:00-05:00"),
        ("America/New_York", "2026-11", "2026-11-01T00:00-04:00", "2026-12-01T00:00-05:00"),
        ("Asia/Ho_Chi_Minh", "2026-W53", "2026-12-28T00:00+07:00", "2027-01-04T00:00+07:00"),
        # There that month had no first midnight, and in Havana this one has two.
        ("America/Asuncion", "2023-10", "2023-10-01T01:00-03:00", "2023-11-01T00:00-03:00"),
        ("America/Havana", "2026-11", "2026-11-01T00:00-04:00", "2026-12-01T00:00-05:00"),
    ],
)
def test_a_season_runs_from_one_local_midnight_to_another(zone, name, start, end):
    calendar = Calendar([(0, zone)])
    season = calendar.described(Season.named(name), ms(end))
    assert (season.start_ms, season.end_ms, season.time_zone) == (ms(start), ms(end), zone)
    assert season.previous in names_at(calendar, ms(start) - 1)
    assert name in names_at(calendar, ms(start))
    assert name in names_at(calendar, ms(end) - 1)
    assert season.next in names_at(calendar, ms(end))
    assert not calendar.described(Season.named(name), ms(end) - 1).next


def test_a_move_to_the_west_does_not_open_last_week_again():
    moved = ms("2026-02-16T01:00+07:00")
    calendar = Calendar([(0, "Asia/Ho_Chi_Minh"), (moved, "America/New_York")])
    assert calendar.day_of(moved + HOUR_MS) == date(2026, 2, 16)
    last, this = (calendar.described(Season.named(n), moved) for n in ("2026-W07", "2026-W08"))
    assert (last.end_ms, last.time_zone) == (moved - HOUR_MS, "Asia/Ho_Chi_Minh")
    assert (this.start_ms, this.end_ms) == (last.end_ms, ms("2026-02-23T00:00-05:00"))


def test_a_move_to_the_east_may_end_the_week_at_once():
    moved = ms("2026-02-15T20:00Z")
    calendar = Calendar([(moved, "Asia/Ho_Chi_Minh")])
    assert calendar.described(Season.named("2026-W07"), moved).end_ms == moved
    assert [names_at(calendar, at)[0] for at in (moved - 1, moved)] == ["2026-W07", "2026-W08"]


def test_names_are_read_as_people_type_them():
    typed = " 2026-w7 ", "2026-2", "ALL"
    assert [Season.named(name).name for name in typed] == ["2026-W07", "2026-02", "all"]


@pytest.mark.parametrize("name", ["2025-W53", "2026-13", "2026-W0", "9999-12", "2026", "٢٠٢٦-02"])
def test_a_name_that_no_season_has_is_refused(name):
    with pytest.raises(ValueError, match=r"such as 2026-W07|that 202\d lacks"):
        Season.named(name)
