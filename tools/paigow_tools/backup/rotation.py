"""Chooses which backups to keep. It is pure."""

import re
from collections.abc import Collection, Mapping
from datetime import datetime

DEFAULT_KEEP = "last=3,daily=7,weekly=4,monthly=6"
# Backups whose times are written the same belong to one day, week, month or year.
_PERIODS = {
    "last": "%F %T.%f",
    "daily": "%F",
    "weekly": "%G %V",
    "monthly": "%Y %m",
    "yearly": "%Y",
}
_ALL = 10**9

Keep = Mapping[str, int]


def parse_keep(text: str) -> Keep:
    """Reads rules such as `last=3,daily=7`. A bare number is `last`, and `all` deletes nothing."""
    if (text := text.strip().lower()) == "all":
        return {"last": _ALL}
    keep = {}
    for rule in re.split(r"[\s,;]+", re.sub(r"\s*=\s*", "=", text).strip(",;")):
        found = re.fullmatch(r"(?:([a-z]+)=)?([0-9]{1,6})", rule)
        if not found or (period := found[1] or "last") not in _PERIODS:
            raise ValueError(
                f"{rule[:40]!r} is not a rule; write `all`, or counts for any of "
                f"{', '.join(_PERIODS)}, as in {DEFAULT_KEEP}"
            )
        if period in keep:
            raise ValueError(f"it has two counts for {period}")
        keep[period] = int(found[2])
    if not any(keep.values()):
        raise ValueError("it keeps no backup; `all` is the way to delete none")
    return keep


def kept(times: Collection[datetime], keep: Keep) -> set[datetime]:
    """Keeps the newest of each of the latest periods that have a backup.

    Periods without one do not count, so a long pause costs no backup.
    """
    chosen: set[datetime] = set()
    for period, count in keep.items():
        newest = {time.strftime(_PERIODS[period]): time for time in sorted(times)}
        chosen.update(sorted(newest.values(), reverse=True)[:count])
    return chosen
