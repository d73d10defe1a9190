"""Dates and times as people type them. One that can be read two ways is refused, with both."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple

MAX_LENGTH = 100
EXAMPLES = "2026-03-14, '14 Mar 2026 18:30', 2026-03-14T18:30Z, yesterday or 'last friday'"

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_UNITS = "seconds minutes hours days weeks"
_CLOCK = re.compile(
    r"(?:^|(?<=\d)t|[\s,]+)(?:at )?(?P<hour>\d{1,2})(?=:\d| ?[ap]\.?m)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?P<utc>z|utc|gmt)? ?(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?(?=$|[ ,])"
)
_AGO = re.compile(r"(\d{1,6}|an?) ?([a-z]+) ago")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t(\d\d)(\d\d)(\d\d)?(.*))?")


class Span(NamedTuple):
    """A whole day, or a moment, whose start is its end."""

    start_ms: int
    end_ms: int


def parse_span(typed: str, now: datetime | None = None) -> Span:
    """Without a zone it is local time, or that of `now`. A `ValueError` says what is wrong."""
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
    except ValueError as problem:
        raise ValueError(f"{typed[:MAX_LENGTH]!r}: {problem}") from None
    return span


def _unknown() -> ValueError:
    return ValueError(f"write a date such as {EXAMPLES}")


def _span(text: str, now: datetime, zone: tzinfo | None) -> Span:
    if (moment := _without_a_calendar(text, now)) is not None:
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


def _without_a_calendar(text: str, now: datetime) -> int | None:
    if text == "now":
        return _ms(now)
    if re.fullmatch(r"@?\d{10}(\d{3})?", text):
        digits = text.lstrip("@")
        return int(digits) * (1000 if len(digits) == 10 else 1)
    if ago := _AGO.fullmatch(text):
        word = {"hr": "hours", "hrs": "hours", "mins": "minutes", "secs": "seconds"}.get(ago[2])
        if (unit := _named(word or ago[2], _UNITS, 1)) is None:
            raise ValueError("count back in seconds, minutes, hours, days or weeks")
        number = int(ago[1]) if ago[1].isdigit() else 1
        return _ms(now) - timedelta(**{_UNITS.split()[unit]: number}) // timedelta(milliseconds=1)
    return None


def _named(word: str, names: str, shortest: int = 3) -> int | None:
    matches = (i for i, name in enumerate(names.split()) if name.startswith(word))
    return next(matches, None) if len(word) >= shortest else None


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("with am or pm, the hour is from 1 to 12")
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    microseconds = int((clock["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), microseconds)


def _zone(clock: re.Match[str]) -> tzinfo | None:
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
    if len(words) <= 2 and (weekday := _named(words[-1], _WEEKDAYS)) is not None:
        if words[:-1] not in ([], ["last"]):
            raise _unknown()
        back = (today.weekday() - weekday) % 7
        return today - timedelta(back or (7 if words[0] == "last" else 0))
    weekday = _named(words[0], _WEEKDAYS)
    day = _calendar_day(words if weekday is None else words[1:], today)
    if weekday not in (None, day.weekday()):
        raise ValueError(f"{day} is a {day:%A}")
    return day


def _calendar_day(words: list[str], today: date) -> date:
    numbers = [word for word in words if word.isdecimal()]
    names = [word for word in words if not word.isdecimal()]
    months = [index + 1 for name in names if (index := _named(name, _MONTHS)) is not None]
    if (months and len(names) > 1) or (len(numbers) == 3 and names and not months):
        raise ValueError("write any time as 18:30, and any zone as UTC or as an offset like +01:00")
    if len(months) < len(names) or len(months) + len(numbers) not in (2, 3):
        raise _unknown()
    years = [number for number in numbers if len(number) == 4]
    rest = [int(number) for number in numbers if len(number) != 4]
    if months and not years and len(rest) == 1:
        return date(today.year - ((months[0], rest[0]) > (today.month, today.day)), *months, *rest)
    if len(years) != 1 or len(months) + len(rest) != 2:
        raise ValueError("write the day, the month and all four digits of the year")
    year = int(years[0])
    if months or numbers[0] == years[0]:
        return date(year, *months, *rest)
    first, second = rest
    if first != second and 0 < first <= 12 and 0 < second <= 12:
        one, other = date(year, second, first), date(year, first, second)
        raise ValueError(f"it is ambiguous; write {one} for {one:%B} or {other} for {other:%B}")
    return date(year, second, first) if first > 12 else date(year, first, second)
