"""Reads a length of time as people write it, such as 30m or 7d."""

import re
from typing import Annotated

from pydantic import BeforeValidator

MAX_SECONDS = 100 * 366 * 86_400
_SPELLINGS = {
    1: "s sec secs second seconds",
    60: "m min mins minute minutes",
    3600: "h hr hrs hour hours",
    86_400: "d day days",
    604_800: "w week weeks",
}
_UNITS = {word: seconds for seconds, words in _SPELLINGS.items() for word in words.split()}


def seconds_in(text: object) -> int:
    found = re.fullmatch(r"([0-9]{1,10}) *([a-z]+)", str(text).strip().lower())
    seconds = int(found[1]) * _UNITS.get(found[2], 0) if found else 0
    if not 0 < seconds <= MAX_SECONDS:
        raise ValueError(f"{text!r} is not a time such as 90s, 30m, 12h, 7d or 2w")
    return seconds


def period_in(text: object) -> int:
    """Reads a retention or a schedule, where 6M may well mean half a year."""
    if re.fullmatch(r"[0-9]+ *M", str(text).strip()):
        raise ValueError(
            f"{text!r} could be minutes or months: write minutes as 6m, months as 180d"
        )
    return seconds_in(text)


Duration = Annotated[int, BeforeValidator(period_in)]
"""A setting that is written with its unit, and held in seconds."""
