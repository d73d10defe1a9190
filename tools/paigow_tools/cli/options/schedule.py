"""The types of the options that say when a tournament starts, once or every week."""

import re
import unicodedata
from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from paigow_api.v1.tournament_pb2 import Recurrence

MAX_LENGTH = 200
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
START_EXAMPLES = "'in 10m', 20:00, 'friday 8pm' or '2027-01-08 20:00'"

_GROUPS = {"daily": range(1, 8), "day": range(1, 8), "weekday": range(1, 6), "weekend": (6, 7)}
_DAYS_AHEAD = {"today": 0, "tomorrow": 1}
_FILLERS = {"every", "each", "on", "at", "and", "next"}
_CLOCK = re.compile(
    r"\b(\d\d?)(?=[:.h]\d\d|h\b| ?[ap]\.?m)(?:[:.h](\d\d)|h)? ?(?:([ap])\.?m\b\.?)?"
)


def _plain(typed: str) -> str:
    if len(typed) > MAX_LENGTH:
        raise ValueError(f"it is longer than {MAX_LENGTH} characters")
    return " ".join(unicodedata.normalize("NFKC", typed).lower().split()).strip("'\"")


def _time(clock: re.Match[str]) -> time:
    hour, minute, half = int(clock[1]), int(clock[2] or 0), clock[3]
    if minute > 59 or not (1 <= hour <= 12 if half else hour <= 23):
        raise ValueError(f"{clock[0].strip()} is no time of day")
    return time(hour % 12 + 12 * (half == "p") if half else hour, minute)


def _weekdays(text: str) -> list[int]:
    days: set[int] = set()
    for word in sorted(set(re.findall(r"[^\s,;&+]+", text)) - _FILLERS):
        stem = word.rstrip(".").removesuffix("s")
        named = [n for n, day in enumerate(WEEKDAYS, 1) if len(stem) > 2 and day.startswith(stem)]
        if not (found := _GROUPS.get(stem, named)):
            raise ValueError(f"{word!r} is no day of the week")
        days.update(found)
    return sorted(days)


def parse_recurrence(typed: str) -> "Recurrence":
    """Reads days, a time and perhaps a zone, or raises a `ValueError` that says what is wrong."""
    from paigow_api.v1.tournament_pb2 import Recurrence
    from paigow_runtime.time_zones import time_zone

    text = _plain(typed)
    if not (clock := _CLOCK.search(text)) or not (days := _weekdays(text[: clock.start()])):
        raise ValueError("write days and then a time, as in 'Fridays at 20:00, Asia/Ho_Chi_Minh'")
    at, zone = _time(clock), text[clock.end() :].strip(" ,()").removeprefix("in ")
    try:
        zone = zone and time_zone(zone).key
    except ValueError as problem:
        raise ValueError(f"what follows the time {problem}") from None
    return Recurrence(weekdays=days, hour=at.hour, minute=at.minute, time_zone=zone)


def _with_coming_day(text: str, now: datetime) -> str:
    """Spells out a day that is named beside a time, since dates are otherwise read as past."""
    if not (clock := _CLOCK.search(text)) or re.search(r"\d", text[: clock.start()]):
        return text
    before, after = text[: clock.start()], text[clock.end() :]
    words, zone = re.findall(r"[^\s,]+", before or after), after.strip() if before else ""
    named = [word for word in words if word not in ("at", "on", "this", "next")]
    if len(named) != 1:
        return text
    at, day = _time(clock), named[0]
    ahead = _DAYS_AHEAD.get(day)
    for number, name in enumerate(WEEKDAYS):
        if len(day) > 2 and name.startswith(day):
            is_over = "next" in words or (not zone and at <= now.time())
            ahead = (number - now.weekday()) % 7 or 7 * is_over
    return text if ahead is None else f"{now.date() + timedelta(ahead)} {at:%H:%M} {zone}"


def parse_start(typed: str, now: datetime | None = None) -> int:
    """Reads a moment to come, in milliseconds. With no zone it is in that of `now`, or local."""
    from paigow_runtime.durations import seconds_in
    from paigow_tools.cli.options.dates import EXAMPLES, parse_span

    text, here = _plain(typed), now or datetime.now(UTC).astimezone()
    if text.startswith(("in ", "+")):
        return round(1000 * (here.timestamp() + seconds_in(text.removeprefix("in ").lstrip("+"))))
    try:
        start_ms, end_ms = parse_span(_with_coming_day(text, here), now)
    except ValueError as problem:
        # The usual examples are of the past.
        raise ValueError(str(problem).replace(EXAMPLES, START_EXAMPLES)) from None
    if start_ms != end_ms:
        raise ValueError("give a time of day too, such as 20:00")
    if start_ms <= 1000 * here.timestamp():
        read_as = datetime.fromtimestamp(start_ms // 1000, here.tzinfo).isoformat(" ", "minutes")
        raise ValueError(f"{read_as} has passed; write the whole date, or such as 'in 10m'")
    return start_ms


class _Parsed(click.ParamType):
    name = "WHEN"

    def __init__(self, parse: Callable[[str], object]) -> None:
        self._parse = parse

    def convert(self, value: Any, param: Any, ctx: Any) -> object:
        try:
            return self._parse(value)
        except ValueError as problem:
            self.fail(str(problem), param, ctx)


START = _Parsed(parse_start)
RECURRENCE = _Parsed(parse_recurrence)
