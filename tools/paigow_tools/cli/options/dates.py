"""Reads dates and times as people type them. One that can be read two ways is refused, with both.

dateutil reads the calendar date and the time of day. It guesses at whatever is missing or odd, so
it is given only text of a shape that leaves nothing to guess.
"""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Any, NamedTuple

from dateutil import parser
from dateutil.relativedelta import relativedelta, weekday

MAX_LENGTH = 100
EXAMPLES = "2026-03-14, '14 Mar 2026 18:30', 2026-03-14T18:30Z, yesterday or 'last friday'"

_UNITS = ("seconds", "minutes", "hours", "days", "weeks")
_SHORT_UNITS = {"hr": "hours", "hrs": "hours", "mins": "minutes", "secs": "seconds"}
_CLOCK = re.compile(
    r"(?:^|(?<=\d)t|[\s,]+)(?:at )?"
    r"(?P<time>(?P<hour>\d\d?)(?=:\d| ?[ap]\.?m)(?::\d\d(?::\d\d(?:[.,]\d{1,9})?)?)?"
    r" ?(?P<am_or_pm>[ap]\.?m\.?)?)"
    r" ?(?P<utc>z|utc|gmt)? ?(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?(?=$|[ ,])"
)
_AGO = re.compile(r"(\d{1,6}|an?) ?([a-z]+) ago")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t(\d\d)(\d\d)(\d\d)?(.*))?")


def _with_abbreviations(names: Sequence[tuple[str, ...]]) -> list[Any]:
    return [tuple(full[:end] for end in range(3, len(full) + 1)) for *_, full in names]


class _Names(parser.parserinfo):
    """Lets a month or a weekday be cut anywhere after three letters, as in "Thurs"."""

    MONTHS = _with_abbreviations(parser.parserinfo.MONTHS)
    WEEKDAYS = _with_abbreviations(parser.parserinfo.WEEKDAYS)


_NAMES = _Names()
# A date with no year is read in a leap year, so that 29 February is one.
_LEAP_YEAR = datetime(2000, 1, 1, tzinfo=UTC)


class Span(NamedTuple):
    """A whole day, or a moment, whose start is its end."""

    start_ms: int
    end_ms: int


def parse_span(typed: str, now: datetime | None = None) -> Span:
    """Reads a day or a moment, or raises a `ValueError` that says what is wrong.

    Text with no zone is in the zone of `now`, or else in local time.
    """
    zone = now.tzinfo if now else None
    text = " ".join(unicodedata.normalize("NFKC", typed[: MAX_LENGTH + 1]).lower().split())
    text = re.sub("[‐-―−]", "-", text).strip("'\"")
    try:
        if len(typed) > MAX_LENGTH:
            raise _unknown()
        span = _span(text, now or datetime.now(UTC).astimezone(), zone)
        if span.start_ms <= 0:
            raise OverflowError
    except OverflowError:
        raise ValueError(f"{typed!r} is not between 1970 and 9999") from None
    except parser.ParserError as problem:
        # The cause names the field that is out of range.
        raise ValueError(f"{typed!r}: {problem.__cause__ or _unknown()}") from None
    except ValueError as problem:
        raise ValueError(f"{typed[:MAX_LENGTH]!r}: {problem}") from None
    return span


def _unknown() -> ValueError:
    return ValueError(f"write a date such as {EXAMPLES}")


def _span(text: str, now: datetime, zone: tzinfo | None) -> Span:
    if (moment := _counted_moment(text, now)) is not None:
        return Span(moment, moment)
    if compact := _COMPACT.fullmatch(text):
        year, month, day_number, hour, minute, second, rest = compact.groups()
        text = f"{year}-{month}-{day_number}"
        text += f" {hour}:{minute}:{second or '00'}{rest}" if hour else ""
    if clock := _CLOCK.search(text):
        rest = f"{text[: clock.start()]} {text[clock.end() :]}".strip()
        day = _day(rest or "today", now.date())
        local = datetime.combine(day, _time(clock), _zone(clock) or zone)
        if local.replace(fold=1).timestamp() != local.timestamp():
            raise ValueError("the clocks changed at that hour; add an offset, such as +01:00")
        return Span(_ms(local), _ms(local))
    if text.endswith((" utc", " gmt")):
        text, zone = text[:-4], UTC
    day = _day(text, now.date())
    start, end = (datetime.combine(each, time(), zone) for each in (day, day + timedelta(1)))
    return Span(_ms(start), _ms(end))


def _ms(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def _counted_moment(text: str, now: datetime) -> int | None:
    """Reads "now", "2 hours ago" or a Unix time, which dateutil does not know."""
    if text == "now":
        return _ms(now)
    if re.fullmatch(r"@?\d{10}(\d{3})?", text):
        digits = text.lstrip("@")
        return int(digits) * (1000 if len(digits) == 10 else 1)
    if ago := _AGO.fullmatch(text):
        word = _SHORT_UNITS.get(ago[2], ago[2])
        if (unit := next((unit for unit in _UNITS if unit.startswith(word)), None)) is None:
            raise ValueError("count back in seconds, minutes, hours, days or weeks")
        number = int(ago[1]) if ago[1].isdigit() else 1
        return _ms(now) - timedelta(**{unit: number}) // timedelta(milliseconds=1)
    return None


def _time(clock: re.Match[str]) -> time:
    if clock["am_or_pm"] and not 1 <= int(clock["hour"]) <= 12:
        raise ValueError("with am or pm, the hour is from 1 to 12")
    return parser.parse(clock["time"]).time()


def _zone(clock: re.Match[str]) -> tzinfo | None:
    """Reads the offset. dateutil would take UTC+7 as POSIX does, for seven hours west."""
    if not clock["sign"]:
        return UTC if clock["utc"] else None
    offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
    if offset > timedelta(hours=14):
        raise ValueError("an offset from UTC is at most 14 hours")
    return timezone(offset if clock["sign"] == "+" else -offset)


def _day(text: str, today: date) -> date:
    if text in ("today", "yesterday"):
        return today - timedelta(text == "yesterday")
    words = re.findall(r"[^\W\d]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", text))
    if not words or re.search(r"[^\w ,./-]", text):
        raise _unknown()
    if len(words) <= 2 and (named := _NAMES.weekday(words[-1])) is not None:
        if words[:-1] not in ([], ["last"]):
            raise _unknown()
        return today + relativedelta(days=-(words[0] == "last"), weekday=weekday(named, -1))
    named = _NAMES.weekday(words[0])
    day = _calendar_day(words if named is None else words[1:], today)
    if named not in (None, day.weekday()):
        raise ValueError(f"{day} is a {day:%A}")
    return day


def _calendar_day(words: list[str], today: date) -> date:
    """Reads a date in any order. Without a year, it is the latest such day."""
    month_and_day, year = _split_off_year(words)
    if year is None:
        day = _read_date(month_and_day)
        return day.replace(year=today.year - ((day.month, day.day) > (today.month, today.day)))
    if next(word for word in words if word.isdecimal()) == year:
        return _read_date(f"{year} {month_and_day}")
    one, other = (_read_date(f"{month_and_day} {year}", day_first) for day_first in (True, False))
    if one != other:
        raise ValueError(f"it is ambiguous; write {one} for {one:%B} or {other} for {other:%B}")
    return one


def _split_off_year(words: list[str]) -> tuple[str, str | None]:
    """Refuses all but one day, one month and a four-digit year, which a named month may lack."""
    numbers = [word for word in words if word.isdecimal()]
    names = [word for word in words if not word.isdecimal()]
    months = [name for name in names if _NAMES.month(name)]
    if (months and len(names) > 1) or (len(numbers) == 3 and names and not months):
        raise ValueError("write any time as 18:30, and any zone as UTC or as an offset like +01:00")
    if months != names or len(words) not in (2, 3):
        raise _unknown()
    years = [number for number in numbers if len(number) == 4]
    rest = [int(number) for number in numbers if len(number) != 4]
    if len(months) + len(rest) != 2 or not (years or months):
        raise ValueError("write the day, the month and all four digits of the year")
    # dateutil would take a large day for a year, and move a small year into this century.
    if max(rest) > 31:
        raise ValueError("no day or month is above 31")
    if years and int(years[0]) < 100:
        raise OverflowError
    return " ".join([*months, *map(str, rest)]), years[0] if years else None


def _read_date(text: str, day_first: bool = False) -> date:
    return parser.parse(text, _NAMES, default=_LEAP_YEAR, dayfirst=day_first).date()
