"""Ends a replica that was cut off during a restore, so that it starts afresh."""

from paigow_runtime.outages import repeatedly
from paigow_table.engine.storage import LogStore

POLL_SECONDS = 0.5


class EpochEnded(Exception):
    """The database was restored under a running replica, whose memory is of the lost history."""


async def watch_epoch(log: LogStore, epoch: str) -> None:
    async def check() -> None:
        if (current := await log.epoch()) != epoch:
            raise EpochEnded(f"the log's epoch is now {current}, not {epoch}")

    await repeatedly("check the epoch", POLL_SECONDS, check)
