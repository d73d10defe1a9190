"""Dates rounds in the club's time zones, and names the weeks and months."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from paigow_api.v1 import seasons_pb2 as pb
from paigow_runtime.time_zones import time_zone

ALL_TIME = "all"

_NAME = re.compile(r"(2[0-9]{3})-(w?)([0-9]{1,2})")
_DAY = timedelta(days=1)


class Season(NamedTuple):
    period: pb.Period.ValueType
    first_day: date = date.min

    @classmethod
    def around(cls, day: date, period: pb.Period.ValueType) -> "Season":
        if period == pb.PERIOD_WEEK:
            return cls(period, day - day.weekday() * _DAY)
        return cls(period, day.replace(day=1)) if period == pb.PERIOD_MONTH else cls(period)

    @classmethod
    def named(cls, name: str) -> "Season":
        """Reads a season's name in any case. A `ValueError` completes the sentence "it ..."."""
        if (name := name.strip().lower()) == ALL_TIME:
            return cls(pb.PERIOD_ALL_TIME)
        if not (found := _NAME.fullmatch(name)):
            raise ValueError("must be a week such as 2026-W07, a month such as 2026-02, or all")
        year, number = int(found[1]), int(found[3])
        try:
            if found[2]:
                return cls(pb.PERIOD_WEEK, date.fromisocalendar(year, number, 1))
            return cls(pb.PERIOD_MONTH, date(year, number, 1))
        except ValueError:
            raise ValueError(
                f"names a {'week' if found[2] else 'month'} that {year} lacks"
            ) from None

    @property
    def name(self) -> str:
        if self.period == pb.PERIOD_ALL_TIME:
            return ALL_TIME
        return self.first_day.strftime("%G-W%V" if self.period == pb.PERIOD_WEEK else "%Y-%m")

    def previous(self) -> "Season":
        return Season.around(self.first_day - _DAY, self.period)

    def next(self) -> "Season":
        days = 7 if self.period == pb.PERIOD_WEEK else 31
        return Season.around(self.first_day + days * _DAY, self.period)


def seasons_around(day: date) -> list[Season]:
    return [Season.around(day, p) for p in (pb.PERIOD_WEEK, pb.PERIOD_MONTH, pb.PERIOD_ALL_TIME)]


class Calendar:
    """Dates a moment by the zone that the club then had.

    The date never goes back: after a move to the west it stands still, so no season opens twice.
    """

    def __init__(self, changes: Sequence[tuple[int, str]] = ()) -> None:
        """Takes each zone's first moment and name, in order. Before the first, it is UTC."""
        self.changes = list(changes)
        self._starts = [0, *(since_ms for since_ms, _ in changes)]
        self._zones = [time_zone(name) for name in ("UTC", *(name for _, name in changes))]
        self._days_reached = [date.min]
        for since_ms, _ in changes:
            self._days_reached.append(self.day_of(since_ms - 1) if since_ms else date.min)

    @property
    def zone_name(self) -> str:
        return self._zones[-1].key

    def day_of(self, at_ms: int) -> date:
        index = self._index(at_ms)
        local = datetime.fromtimestamp(at_ms // 1000, self._zones[index])
        return max(local.date(), self._days_reached[index])

    def start_ms(self, day: date) -> int:
        """Returns the first moment whose date is `day` or later."""
        starts = [
            max(since_ms, 1000 * int(datetime.combine(day, time(), zone).timestamp()))
            for since_ms, zone in zip(self._starts, self._zones, strict=True)
        ]
        return next(at_ms for index, at_ms in enumerate(starts) if self._index(at_ms) == index)

    def described(self, season: Season, now_ms: int) -> pb.Season:
        described = pb.Season(period=season.period, name=season.name, time_zone=self.zone_name)
        if season.period != pb.PERIOD_ALL_TIME:
            described.start_ms = self.start_ms(season.first_day)
            described.end_ms = self.start_ms(season.next().first_day)
            described.previous = season.previous().name
            if described.end_ms <= now_ms:
                described.next = season.next().name
                described.time_zone = self._zones[self._index(described.end_ms - 1)].key
        return described

    def _index(self, at_ms: int) -> int:
        return bisect_right(self._starts, at_ms) - 1
