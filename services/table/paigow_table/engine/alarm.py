"""Wakes a table when a deadline passes, or when a player has been away or idle too long."""

import asyncio
from collections.abc import Callable

from paigow_table.domain import commands
from paigow_table.domain.state import Table
from paigow_table.engine.context import TableContext
from paigow_table.engine.idle_seats import IdleSeats
from paigow_table.engine.open_cut import OpenCut
from paigow_table.engine.watching.watchers import Watchers

# An alarm this late means that the process was frozen, which is downtime like any other.
STALL_MS = 2000
# Keeps a deadline that cannot be met, for want of a dealer key, from spinning.
SHORTEST_SLEEP_MS = 50
# Timers are rounded to a millisecond, and so may ring early.
TIMER_SLACK_MS = 2
# How often a table that deals by itself looks whether maintenance is over.
MAINTENANCE_MS = 1000


class Alarm:
    def __init__(
        self,
        context: TableContext,
        watchers: Watchers,
        cut: OpenCut,
        idle_seats: IdleSeats,
        table: Callable[[], Table],
        send: Callable[[commands.Command], object],
    ) -> None:
        self._context = context
        self._clock = context.clock
        self._gateways = context.gateways
        self._watchers = watchers
        self._cut = cut
        self._idle_seats = idle_seats
        self._table = table
        self._send = send
        self._timer: asyncio.TimerHandle | None = None
        self._due_ms = 0
        self._offset_ms = self._clock_offset_ms()

    def set(self) -> None:
        """Brings the timer forward to the next deadline. To ring too early is harmless."""
        table, deadline_ms = self._table(), self._next_deadline_ms()
        if table.is_tournament_log:
            return
        if self._timer is not None and (deadline_ms is None or deadline_ms >= self._due_ms):
            return
        now = self._clock.now_ms()
        silences = self._silences_ms()
        longest = max((ms for p, ms in silences.items() if not _is_leaving(table, p)), default=0)
        absence_ms = now + table.rules.absence_ms - longest
        self.cancel()
        self._due_ms = max(min(absence_ms, deadline_ms or absence_ms), now + SHORTEST_SLEEP_MS)
        self._timer = asyncio.get_running_loop().call_later((self._due_ms - now) / 1000, self._ring)

    def _silences_ms(self) -> dict[str, int]:
        """Leaves out a tournament's players, who keep their seats however long they are gone."""
        return {} if self._table().tournament_id else self._watchers.silences_ms()

    def _next_deadline_ms(self) -> int | None:
        if self._table().waits_to_deal_itself and self._context.is_in_maintenance():
            return self._clock.now_ms() + MAINTENANCE_MS
        deadlines = self._table().next_deadline_ms(), self._cut.due_ms, self._idle_seats.due_ms
        return min((each for each in deadlines if each is not None), default=None)

    def cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def restart_clocks(self) -> None:
        self._watchers.restart_silences()
        self._send(commands.RestartClocks())

    def _ring(self) -> None:
        self._timer, now = None, self._clock.now_ms()
        if self._gateways.are_away:
            return  # Their return restarts the clocks, and so sets the alarm again.
        if now - self._due_ms > STALL_MS:
            self.restart_clocks()
            return
        limit_ms, silences = self._table().rules.absence_ms, self._silences_ms()
        absent = frozenset(p for p in silences if silences[p] >= limit_ms)
        idle = self._idle_seats.overdue(now)
        # Each commit sets the alarm again, so one command is enough.
        if _has_passed(self._cut.due_ms, now + TIMER_SLACK_MS) and not self._gateways.are_quiet:
            self._cut.finish()
        elif self._table().waits_to_deal_itself:
            self._deal_if_due(now)
        elif absent or idle or _has_passed(self._table().next_deadline_ms(), now):
            self._send(commands.Tick(absent, idle))
        else:
            self.set()

    def _deal_if_due(self, now_ms: int) -> None:
        if _has_passed(self._next_deadline_ms(), now_ms):
            self._send(commands.DealItself(self._context.new_nonce(), self._context.takes_cuts()))
        else:
            self.set()

    def has_clock_jumped(self) -> bool:
        """Says whether the time of day has leapt ahead of real time since this was last asked."""
        earlier, self._offset_ms = self._offset_ms, self._clock_offset_ms()
        if has_jumped := self._offset_ms - earlier > STALL_MS:
            self.cancel()  # By the clock as it was, the timer would seem due before any deadline.
        return has_jumped

    def _clock_offset_ms(self) -> float:
        return self._clock.now_ms() - 1000 * self._clock.monotonic()


def _has_passed(deadline_ms: int | None, now_ms: int) -> bool:
    return deadline_ms is not None and deadline_ms <= now_ms


def _is_leaving(table: Table, player: str) -> bool:
    return player in table.seats and bool(table.seats[player].leaving)
