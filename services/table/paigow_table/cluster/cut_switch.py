"""Says whether rounds are cut: only if the operator wants it, and every replica can read a lock."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Sequence

from paigow_runtime.clock import Clock
from paigow_runtime.outages import OUTAGES, repeatedly
from paigow_runtime.tasks import BackgroundTasks

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
START_SECONDS = 60.0

ServicesBehind = Callable[[], Awaitable[Sequence[str]]]
"""Names each service that is not known to run only replicas that know the cut."""


class CutSwitch:
    def __init__(self, is_wanted: bool, services_behind: ServicesBehind, clock: Clock) -> None:
        self.held_off = "this replica is starting" if is_wanted else "PAIGOW_CUT is off"
        """Why no round is locked, or nothing."""
        self.on_change: Callable[[], None] = lambda: None
        self._is_wanted = is_wanted
        self._now = clock.monotonic
        self._started_at = clock.monotonic()
        self._services_behind = services_behind
        self._asking: asyncio.Task[None] | None = None
        self._tasks = BackgroundTasks()

    def is_on(self) -> bool:
        return not self.held_off

    async def is_on_by_now(self) -> bool:
        """Asks again just after a start, when the others may have come up since the last poll."""
        if self._is_wanted and self.held_off and self._now() < self._started_at + START_SECONDS:
            await self._poll()
        return self.is_on()

    async def watch(self) -> None:
        await repeatedly("ask who can read the cut", POLL_SECONDS, self._poll)

    async def _poll(self) -> None:
        if self._asking is None or self._asking.done():
            self._asking = self._tasks.start(self._ask())
        await asyncio.shield(self._asking)

    async def _ask(self) -> None:
        with contextlib.suppress(*OUTAGES):
            behind = ", ".join(await self._services_behind())
            held_off = behind and f"waiting for newer replicas of: {behind}"
            if held_off != self.held_off:
                was_on, self.held_off = self.is_on(), held_off
                log.info(f"the cut is held off: {held_off}" if held_off else "the cut is on")
                if was_on != self.is_on():
                    self.on_change()
