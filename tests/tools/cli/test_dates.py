from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from paigow_tools.cli import main
from paigow_tools.cli.options.dates import parse_span

HANOI = timezone(timedelta(hours=7))
NOW = datetime(2026, 3, 20, 15, 0, tzinfo=HANOI)  # A Friday.


def ms(text):
    moment = datetime.fromisoformat(text)
    return round(moment.replace(tzinfo=moment.tzinfo or HANOI).timestamp() * 1000)


@pytest.mark.parametrize(
    "typed",
    [
        "2026-03-14",
        "2026/3/14",
        "2026.03.14",
        "20260314",
        " '2026–03–14' ",
        "２０２６-03-14",
        "14/03/2026",
        "3/14/2026",
        "14.3.2026",
        "14-03-2026",
        "14 March 2026",
        "14-Mar-2026",
        "Mar 14, 2026",
        "March 14th 2026",
        "14th of march",
        "Sat, 14 Mar 2026",
        "saturday",
        "last Saturday",
        "sat",
        "satur",
        "14 marc 2026",
        "2026 14 mar",
        "14 2026 3",
    ],
)
def test_a_day_is_the_whole_local_day(typed):
    assert parse_span(typed, NOW) == (ms("2026-03-14"), ms("2026-03-15"))


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ("today", "2026-03-20"),
        ("Yesterday", "2026-03-19"),
        ("friday", "2026-03-20"),
        ("last friday", "2026-03-13"),
        ("25 dec", "2025-12-25"),
        ("2026-02-01", "2026-02-01"),
        ("02/02/2026", "2026-02-02"),
        ("2026-03-14 UTC", "2026-03-14T00:00Z"),
    ],
)
def test_a_day_is_counted_back_from_now(typed, day):
    assert parse_span(typed, NOW).start_ms == ms(day)


@pytest.mark.parametrize(
    "typed",
    [
        "2026-03-14 18:30",
        "2026-03-14T18:30:00.000",
        "14 Mar 2026, 6:30 PM",
        "20260314T183000",
        "2026-03-14T11:30Z",
        "2026-03-14 12:30:00+01:00",
        "2026-03-14 06:30 -0500",
        "Sat, 14 Mar 2026 11:30:00 GMT",
        "Sat Mar 14 11:30:00 UTC 2026",
        "3/14/2026 6:30pm",
        "last saturday at 6:30 p.m.",
        "2026-03-14 18:30 UTC+7",
        "1773487800",
        "1773487800000",
    ],
)
def test_a_moment_is_local_unless_it_has_a_zone(typed):
    assert parse_span(typed, NOW) == (ms("2026-03-14 18:30"),) * 2


@pytest.mark.parametrize(
    ("typed", "moment"),
    [
        ("now", "2026-03-20 15:00"),
        ("9am", "2026-03-20 09:00"),
        ("yesterday 12am", "2026-03-19 00:00"),
        ("2 hours ago", "2026-03-20 13:00"),
        ("90 min ago", "2026-03-20 13:30"),
        ("a week ago", "2026-03-13 15:00"),
    ],
)
def test_a_moment_is_counted_back_from_now(typed, moment):
    assert parse_span(typed, NOW).start_ms == ms(moment)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("01/02/2026", "ambiguous; write 2026-02-01 for February or 2026-01-02 for January"),
        ("1.2.2026 10:00", "ambiguous"),
        ("14/03/26", "all four digits of the year"),
        ("14 Mar 26", "all four digits of the year"),
        ("2026-03", "the day, the month"),
        ("2026-02-30", "day"),
        ("2026-13-01", "month"),
        ("Fri 14 Mar 2026", "is a Saturday"),
        ("2026-03-14 18:30 CST", "any zone as UTC or as an offset"),
        ("2026-03-14 25:00", "hour"),
        ("2026-03-14 13am", "the hour is from 1 to 12"),
        ("march 45", "above 31"),
        ("march 2026", "the day, the month"),
        ("14 mar 0026", "not between 1970 and 9999"),
        ("2026-03-14 18", "write a date such as"),
        ("2 months ago", "count back in"),
        ("1969-07-20", "not between 1970 and 9999"),
        ("next friday", "write a date such as"),
        ("46095", "write a date such as"),
        ("", "write a date such as"),
        ("9" * 100_000, "write a date such as"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_one_way_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_span(typed, NOW)


def test_a_day_on_which_the_clocks_change():
    now = datetime(2026, 11, 1, tzinfo=ZoneInfo("Europe/Berlin"))
    start_ms, end_ms = parse_span("2026-10-25", now)
    assert end_ms - start_ms == 25 * 3_600_000
    with pytest.raises(ValueError, match="the clocks changed"):
        parse_span("2026-10-25 02:30", now)


@given(st.datetimes(datetime(1971, 1, 1), datetime(2200, 1, 1), timezones=st.just(UTC)))  # noqa: DTZ001
def test_any_moment_reads_back_from_iso_8601(moment):
    moment = moment.replace(microsecond=0)
    assert parse_span(moment.isoformat(), NOW).start_ms == moment.timestamp() * 1000


@given(st.lists(st.sampled_from([*"0129:-/.T+² ", "2026", "mar", "fri", "pm", " ago", "last "])))
def test_any_text_is_a_span_or_a_refusal_that_quotes_it(pieces):
    typed = "".join(pieces)
    try:
        start_ms, end_ms = parse_span(typed, NOW)
    except ValueError as refusal:
        assert typed[:100] in str(refusal)
    else:
        assert 0 < start_ms <= end_ms


def test_the_commands_name_the_option():
    def audit(*arguments):
        return CliRunner().invoke(main, ["audit", *arguments], catch_exceptions=False)

    result = audit("export", "--since", "01/02/2026", "-o", "never-written")
    assert result.exit_code == 2
    assert "'--since'" in result.stderr
    backwards = audit("export", "--since", "today", "--until", "yesterday", "-o", "never-written")
    assert "--until must be later" in backwards.stderr
