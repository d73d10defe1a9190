"""Keeps the next tournament of each series open for entries."""

import contextlib
from datetime import datetime, time, timedelta

from paigow_api.errors import Refusal
from paigow_api.v1.tournament_pb2 import Recurrence, Series
from paigow_lobby.tournaments.director import Director
from paigow_lobby.tournaments.store import series
from paigow_lobby.tournaments.store.plans import NewPlan, Plans
from paigow_lobby.tournaments.switch import Switch
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.time_zones import time_zone


def next_time_ms(when: Recurrence, after_ms: int) -> int:
    """Gives a recurrence's first time after a moment.

    A time that the clocks skip comes an hour later, and one that they repeat comes once.
    """
    zone = time_zone(when.time_zone)
    today = datetime.fromtimestamp(after_ms / 1000, zone).date()
    days = (today + timedelta(days=ahead) for ahead in range(8))
    times = (datetime.combine(day, time(when.hour, when.minute), zone) for day in days)
    on_its_days = (round(t.timestamp()) * 1000 for t in times if t.isoweekday() in when.weekdays)
    return next(at_ms for at_ms in on_its_days if at_ms > after_ms)


class Recurring:
    def __init__(
        self, database: Database, plans: Plans, director: Director, switch: Switch
    ) -> None:
        self._database = database
        self._plans = plans
        self._director = director
        self._switch = switch

    async def open_due(self) -> None:
        for stored in await series.running(self._database, next_by_ms=now_ms()):
            # It stays due, for when tournaments are on again.
            with contextlib.suppress(Refusal):
                await self._switch.require_on()
                await self.open_next(stored)

    async def open_next(self, stored: series.StoredSeries) -> Series:
        """Opens a series' next tournament, once however many replicas try."""
        each, rules, invitation = stored
        rules.starts_at_ms = each.next_at_ms = next_time_ms(each.recurrence, now_ms())
        new = NewPlan(
            f"series {each.series_id} {each.next_at_ms}",
            rules,
            each.tournament.title,
            series_id=each.series_id,
            invitation=invitation,
        )
        plan = await self._plans.record(new)
        each.next_tournament_id = plan.tournament_id
        await series.move_on(self._database, each)
        await self._director.open(plan)
        return each
