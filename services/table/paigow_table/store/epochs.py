"""Epochs: each restore begins a new history of the log, in which no earlier seed is dealt."""

import secrets
from datetime import datetime

from paigow_api.v1.audit_pb2 import Lineage
from paigow_runtime.database import Database

EPOCH_BYTES = 6

_RECORD = """
    INSERT INTO restores (epoch, kept_until)
    VALUES ($1, coalesce($2, (SELECT max(changed_at) FROM heads), 'epoch'))
"""
_RESTORES = """
    SELECT epoch, floor(extract(epoch FROM kept_until) * 1000)::bigint AS kept_until_ms,
        ceil(extract(epoch FROM at) * 1000)::bigint AS at_ms
    FROM restores ORDER BY at
"""
_RETURN = """
    UPDATE epoch SET id = signed.epoch
    FROM (SELECT epoch FROM trees WHERE checkpoint <> '' ORDER BY tree DESC LIMIT 1) signed
"""


async def game_and_epoch(database: Database) -> tuple[str, str]:
    [(game, epoch)] = await database.fetch("SELECT game.id, epoch.id FROM game, epoch")
    return game, epoch


async def return_to_signed_epoch(database: Database) -> None:
    """Has exports carry the last checkpoint that was signed, which a new epoch's would not.

    It is only for a scratch copy that signs no checkpoint, and that no player reaches.
    """
    await database.execute(_RETURN)


async def replace_epoch(database: Database, kept_until: datetime | None) -> None:
    """Names a new history, and records the restore. `kept_until` is by default the last event."""
    epoch = secrets.token_hex(EPOCH_BYTES)
    await database.execute("UPDATE epoch SET id = $1", epoch)
    await database.execute(_RECORD, epoch, kept_until)
    await database.execute("DELETE FROM replicas")
    await database.execute("DELETE FROM stopped_tables")


async def read_lineage(database: Database) -> Lineage | None:
    rows = await database.fetch(_RESTORES)
    return Lineage(restores=[Lineage.Restore(**row) for row in rows]) if rows else None
