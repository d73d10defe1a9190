"""Gathers the shares of a locked round, and has it dealt.

Shares are not stored before the deal. So nobody is answered until then, and after a crash the
clients send them again.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence

from paigow_api.errors import Reason, Refusal
from paigow_table import metrics
from paigow_table.domain import commands, cut
from paigow_table.domain.state import Lock, PlayerId, Table
from paigow_table.engine.chain import Logged
from paigow_table.engine.context import TableContext
from paigow_table.engine.refusals import table_is_moving

WAITING_CALLS_PER_PLAYER = 8


class OpenCut:
    def __init__(
        self, context: TableContext, table: Table, send: Callable[[commands.Command], object]
    ) -> None:
        self._context = context
        self._send = send
        self._lock = table.lock
        self._shares: dict[PlayerId, commands.Share] = {}
        self._offset_ms = self._log_clock_offset_ms(table)
        self._ended = asyncio.Event()
        self._is_abandoned = False
        self._waiting: Counter[PlayerId] = Counter()

    @property
    def due_ms(self) -> int | None:
        """When, by this replica's clock, to stop waiting for shares that are missing."""
        if self._lock is None or not (due_ms := self._lock.due_ms(self._shares)):
            return None
        clock = self._context.clock
        return clock.now_ms() + round(due_ms - self._offset_ms - 1000 * clock.monotonic())

    def _log_clock_offset_ms(self, table: Table) -> float:
        """Ties the wait to real time from now, when players can first know of it.

        So a slow commit does not use it up, and a clock that is behind does not stretch it.
        """
        return table.at_ms - 1000 * self._context.clock.monotonic()

    def follow(self, table: Table, entries: Sequence[Logged]) -> None:
        """Takes each commit, and the table after it."""
        before, self._lock = self._lock, table.lock
        if table.lock is before:
            return
        self._offset_ms = self._log_clock_offset_ms(table)
        if before is not None and not self.is_for(before.number):
            for event, _ in entries:
                if event.HasField("round_dealt"):
                    metrics.SHARES_TAKEN.inc(len(event.round_dealt.cut.shares))
                    metrics.SHARES_MISSED.inc(len(event.round_dealt.cut.missed))
            self._shares = {}
            self._ended.set()
            self._ended = asyncio.Event()

    def is_for(self, round: int) -> bool:
        return self._lock is not None and self._lock.number == round

    def take(self, lock: Lock, player: PlayerId, share: commands.Share) -> None:
        cut.require_share(lock, player, share.value)
        if player not in self._shares:
            self._shares[player] = share
            if len(self._shares) == len(lock.cutters):
                self.finish()

    def finish(self) -> None:
        """Has the round dealt. Call it once every share is in, or the wait is over."""
        if (lock := self._lock) is not None:
            shares, nonce = dict(self._shares), self._context.new_nonce()
            self._send(commands.FinishCut(lock.number, shares, nonce, lock.due_ms(shares)))

    async def wait_for_deal(self, round: int, player: PlayerId) -> None:
        if self.is_for(round) and not self._is_abandoned:
            await self._wait_for_end(player)
        if self.is_for(round):
            raise table_is_moving()

    async def _wait_for_end(self, player: PlayerId) -> None:
        if self._waiting[player] >= WAITING_CALLS_PER_PLAYER:
            raise Refusal(Reason.OVERLOADED, "too many of your calls are waiting for this deal")
        self._waiting[player] += 1
        try:
            # Or calls that only wait could crowd out the very shares that they wait for.
            with self._context.calls_at_once.lent():
                await self._ended.wait()
        finally:
            self._waiting[player] -= 1
            if not self._waiting[player]:
                del self._waiting[player]

    def abandon(self) -> None:
        """Tells all who wait, now or later, to ask the table's next owner."""
        self._is_abandoned = True
        self._ended.set()
