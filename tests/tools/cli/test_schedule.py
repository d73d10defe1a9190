from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from paigow_tools.cli.options.schedule import parse_recurrence, parse_start

SAIGON = ZoneInfo("Asia/Ho_Chi_Minh")
THURSDAY_NOON = datetime(2026, 12, 31, 12, tzinfo=SAIGON)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Fridays at 20:00, Asia/Ho_Chi_Minh", ([5], 20, 0, "Asia/Ho_Chi_Minh")),
        ("  every FRI 8pm (asia/ho chi minh) ", ([5], 20, 0, "Asia/Ho_Chi_Minh")),
        ("Mon, Tues & Thurs at 7.30 p.m. in UTC", ([1, 2, 4], 19, 30, "UTC")),
        ("weekends 20h30", ([6, 7], 20, 30, "")),
        ("every day at 12am", ([1, 2, 3, 4, 5, 6, 7], 0, 0, "")),
    ],
)
def test_a_recurrence_as_people_write_it(typed, read):
    when = parse_recurrence(typed)
    assert (when.weekdays[:], when.hour, when.minute, when.time_zone) == read


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Fridays", "days and then a time"),
        ("at 20:00", "days and then a time"),
        ("Fridays at 8", "days and then a time"),
        ("every other Friday at 20:00", "'other' is no day"),
        ("Mon-Fri 20:00", "'mon-fri' is no day"),
        ("Fridays at 25:00", "25:00 is no time"),
        ("Fridays at 20:00, Saigon time", "must be a time zone"),
    ],
)
def test_a_recurrence_that_could_be_misread_is_refused(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_recurrence(typed)


@pytest.mark.parametrize(
    ("typed", "moment"),
    [
        ("in 10m", "2026-12-31 12:10"),
        ("20:00", "2026-12-31 20:00"),
        ("Tomorrow at 9am", "2027-01-01 09:00"),
        ("friday 20:00", "2027-01-01 20:00"),
        ("next Wed, 8pm", "2027-01-06 20:00"),
        ("8.30pm on Friday", "2027-01-01 20:30"),
        ("this Thursday 20h", "2026-12-31 20:00"),
        ("next Thursday 20:00", "2027-01-07 20:00"),
        ("thursday 10:00", "2027-01-07 10:00"),
        ("friday 13:00 UTC", "2027-01-01 20:00"),
        ("2027-01-08T13:00Z", "2027-01-08 20:00"),
    ],
)
def test_a_start_is_read_as_being_to_come(typed, moment):
    at = datetime.fromtimestamp(parse_start(typed, THURSDAY_NOON) / 1000, SAIGON)
    assert f"{at:%Y-%m-%d %H:%M}" == moment


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("soon", "such as 'in 10m'"),
        ("09:00", "has passed"),
        ("2027-01-08", "time of day"),
        ("1/2/2027 20:00", "ambiguous"),
    ],
)
def test_a_start_that_is_past_or_unclear_is_refused(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_start(typed, THURSDAY_NOON)
