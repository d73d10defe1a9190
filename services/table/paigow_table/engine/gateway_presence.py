"""Knows whether players can reach us. While every gateway is away, their clocks must not run out.

A gateway checks in at any one replica, so the replicas share the news through the store.
"""

from collections.abc import Callable

from paigow_runtime.outages import repeatedly
from paigow_table.engine.storage import StatusStore

SILENCE_SECONDS = 3.0
POLL_SECONDS = 0.5


class GatewayPresence:
    def __init__(self, status: StatusStore) -> None:
        self.are_away = False
        self._status = status

    async def watch(self, on_return: Callable[[], None]) -> None:
        async def poll() -> None:
            were_away = self.are_away
            self.are_away = await self._status.gateways_are_silent(SILENCE_SECONDS)
            if were_away and not self.are_away:
                on_return()

        await repeatedly("look for gateways", POLL_SECONDS, poll)
