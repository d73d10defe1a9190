from datetime import UTC, datetime, timedelta

import pytest

from paigow_tools.backup.rotation import DEFAULT_KEEP, kept, parse_keep


def left_after(times, rules):
    left = set()
    for time in times:
        left = kept(left | {time}, parse_keep(rules))
    return [f"{time:%m-%d %H}" for time in sorted(left)]


def test_a_year_of_backups_every_six_hours_thins_out_with_age():
    times = [datetime(2025, 1, 1, tzinfo=UTC) + timedelta(hours=6 * n) for n in range(4 * 365)]
    months = ["07-31", "08-31", "09-30", "10-31", "11-30"]
    sundays, days = ["12-14", "12-21"], [f"12-{day}" for day in range(25, 31)]
    last = ["12-31 06", "12-31 12", "12-31 18"]
    assert left_after(times, DEFAULT_KEEP) == [f"{d} 18" for d in months + sundays + days] + last


def test_a_long_pause_costs_no_backup():
    times = [datetime(2025, month, day, tzinfo=UTC) for month, day in ((1, 1), (1, 2), (9, 9))]
    assert len(left_after(times, "daily=3")) == 3


def test_rules_are_read_as_people_write_them():
    assert parse_keep("10") == {"last": 10}
    assert parse_keep(" Daily = 7, yearly=2;") == {"daily": 7, "yearly": 2}


@pytest.mark.parametrize("rules", ["0", "daily=0", "hourly=3", "7d", "-1", "3,last=4", " "])
def test_rules_that_are_unclear_or_keep_nothing_are_refused(rules):
    with pytest.raises(ValueError, match=r"not a rule|keeps no backup|two counts"):
        parse_keep(rules)
