"""Epochs: each restore begins a new history of the log, in which no earlier seed is dealt."""

import secrets
from datetime import datetime

from paigow_api.v1.audit_pb2 import Lineage
from paigow_api.v1.events_pb2 import VOID_CAUSE_RESTORE
from paigow_runtime.database import Database
from paigow_runtime.keys import Keyring
from paigow_runtime.outages import repeatedly
from paigow_table.engine.dealer_resets import Resets, reset_dealers

EPOCH_BYTES = 6
WATCH_SECONDS = 0.5

_RECORD = """
    INSERT INTO restores (epoch, kept_until)
    VALUES ($1, coalesce($2, (SELECT max(changed_at) FROM heads), 'epoch'))
"""
_RESTORES = """
    SELECT epoch, floor(extract(epoch FROM kept_until) * 1000)::bigint AS kept_until_ms,
        ceil(extract(epoch FROM at) * 1000)::bigint AS at_ms
    FROM restores ORDER BY at
"""


class EpochEnded(Exception):
    """The database was restored under a running replica, whose memory is of the lost history."""


async def begin_epoch(database: Database, ring: Keyring, kept_until: datetime | None) -> Resets:
    """For one transaction, with no replica running. `kept_until` is by default the last event."""
    epoch = secrets.token_hex(EPOCH_BYTES)
    await database.execute("UPDATE epoch SET id = $1", epoch)
    await database.execute(_RECORD, epoch, kept_until)
    await database.execute("DELETE FROM replicas")
    return await reset_dealers(database, ring, VOID_CAUSE_RESTORE, lambda _: True)


async def read_lineage(database: Database) -> Lineage | None:
    rows = await database.fetch(_RESTORES)
    return Lineage(restores=[Lineage.Restore(**row) for row in rows]) if rows else None


async def watch_epoch(database: Database, epoch: str) -> None:
    """Ends a replica that was cut off during a restore, so that it starts afresh."""

    async def check() -> None:
        if (current := await database.fetchval("SELECT id FROM epoch")) != epoch:
            raise EpochEnded(f"the log's epoch is now {current}, not {epoch}")

    await repeatedly("check the epoch", WATCH_SECONDS, check)
