"""This replica's copy of the switch that stops new deals, so that a Deal asks no database."""

from paigow_runtime.outages import repeatedly
from paigow_table.engine.storage import StatusStore

POLL_SECONDS = 0.5


class Maintenance:
    def __init__(self, status: StatusStore) -> None:
        # No Deal is let through before the first poll, so a switch that is on then has settled.
        self.is_on = True
        self.has_settled = False
        """It was on at the last two polls, so any Deal let through has had time to commit."""
        self._status = status

    async def poll(self) -> None:
        is_on = await self._status.is_in_maintenance()
        self.is_on, self.has_settled = is_on, is_on and self.is_on

    async def watch(self) -> None:
        await repeatedly("read the maintenance switch", POLL_SECONDS, self.poll)
