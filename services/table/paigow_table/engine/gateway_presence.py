"""Knows whether players can reach us. While every gateway is away, their clocks must not run out.

A gateway checks in at any one replica, so the replicas share the news through the store.
"""

from collections.abc import Callable

from paigow_runtime.outages import repeatedly
from paigow_table.engine.storage import StatusStore

SILENCE_SECONDS = 3.0
# Two check-ins are overdue. A cut's wait would be over before a silence is certain.
QUIET_SECONDS = 1.2
POLL_SECONDS = 0.5


class GatewayPresence:
    def __init__(self, status: StatusStore) -> None:
        self.are_quiet = False
        self.are_away = False
        self._status = status

    async def watch(
        self, after_quiet: Callable[[], None], after_absence: Callable[[], None]
    ) -> None:
        async def poll() -> None:
            are_silent = self._status.gateways_are_silent
            are_quiet = await are_silent(QUIET_SECONDS)
            are_away = are_quiet and (self.are_away or await are_silent(SILENCE_SECONDS))
            were_quiet, were_away = self.are_quiet, self.are_away
            self.are_quiet, self.are_away = are_quiet, are_away
            if were_away and not are_away:
                after_absence()
            elif were_quiet and not are_quiet:
                after_quiet()

        await repeatedly("look for gateways", POLL_SECONDS, poll)
