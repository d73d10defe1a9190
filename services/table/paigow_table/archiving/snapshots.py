"""Keeps a table quick to load once its start is archived, and an open one off the store."""

from collections.abc import Sequence

from paigow_api.errors import Refusal
from paigow_runtime.archive.reader import Archive
from paigow_runtime.database import Database
from paigow_table.archiving.stretches import Stretch
from paigow_table.domain.evolve import UnknownEvent
from paigow_table.engine import snapshots
from paigow_table.engine.loading import BrokenLog, load_table
from paigow_table.engine.request_memory import RequestMemory
from paigow_table.engine.storage import MAX_READ
from paigow_table.store.log import PostgresLog
from paigow_table.store.snapshots import PostgresSnapshots

_STORED = """
    SELECT table_id, CASE WHEN format = ANY($2) THEN seq ELSE 0 END, sha256(data)
    FROM snapshots WHERE table_id = ANY($1)
"""
# A replica's own snapshot, if it has saved one meanwhile, may know of more requests.
_REPLACE = """
    INSERT INTO snapshots AS s (table_id, seq, format, data) VALUES ($1, $2, $3, $4)
    ON CONFLICT (table_id) DO UPDATE SET seq = $2, format = $3, data = $4
        WHERE sha256(s.data) = $5
"""


async def keep_loadable(database: Database, archive: Archive, stretches: Sequence[Stretch]) -> None:
    """A closed table that takes one read needs no snapshot. Any other gets one past its stretch."""
    short = {each.table_id for each in stretches if each.closes and each.through <= MAX_READ}
    if short:
        await database.execute("DELETE FROM snapshots WHERE table_id = ANY($1)", list(short))
    if not (rest := {each.table_id: each for each in stretches if each.table_id not in short}):
        return
    formats = snapshots.FORMAT, *snapshots.EARLIER_FORMATS
    stored = {row[0]: row[1:] for row in await database.fetch(_STORED, list(rest), formats)}
    for table_id, stretch in rest.items():
        seq, digest = stored.get(table_id, (0, b""))
        if seq > stretch.through:
            continue
        try:
            log = PostgresLog(database, archive)
            table, head, requests, _ = await load_table(log, PostgresSnapshots(database), table_id)
        except (BrokenLog, UnknownEvent, Refusal) as error:
            stretch.refuse(f"it does not load: {error}")
            continue
        encoded = snapshots.encode(table, head, RequestMemory() if stretch.closes else requests)
        await database.execute(_REPLACE, table_id, head.seq, snapshots.FORMAT, encoded, digest)
