"""Loads a table: its last snapshot, if that is usable, and then the events since."""

import contextlib
import logging

from paigow_api.log import event_hash
from paigow_api.v1.events_pb2 import Event
from paigow_rules import versions
from paigow_table.domain.evolve import UnknownEvent, evolve
from paigow_table.domain.state import Table
from paigow_table.engine import snapshots
from paigow_table.engine.chain import Head
from paigow_table.engine.request_memory import RequestMemory
from paigow_table.engine.snapshots import Loaded
from paigow_table.engine.storage import MAX_READ, LogStore, SnapshotStore

logger = logging.getLogger(__name__)


class BrokenLog(Exception):
    """The stored events do not form a chain."""

    def __init__(self, table: Table) -> None:
        super().__init__(f"the log of table {table.id} breaks after event {table.seq}")


async def load_table(log: LogStore, stored: SnapshotStore, table_id: str) -> Loaded:
    """Gives a table with `seq` 0 if there is no such log."""
    loaded = await _from_snapshot(stored, table_id) or before_any_event(table_id)
    while True:
        page = await log.read(table_id, loaded.table.seq)
        loaded = folded(loaded, page)
        if len(page) < MAX_READ:
            break
    if (round := loaded.table.open_round) and not versions.is_known(round.terms):
        raise UnknownEvent(f"round {round.number} of table {table_id} needs a newer release")
    return loaded


def before_any_event(table_id: str) -> Loaded:
    return Loaded(Table(table_id), Head(), RequestMemory())


def folded(start: Loaded, page: list[bytes]) -> Loaded:
    """Applies the next stored events, checking their chain. It adds to `start.requests`."""
    table, previous_hash = start.table, start.head.hash
    events = list(map(Event.FromString, page))
    for event, hash in zip(events, map(event_hash, page), strict=True):
        if event.seq != table.seq + 1 or event.previous_hash != previous_hash:
            raise BrokenLog(table)
        table, previous_hash = evolve(table, event), hash
    start.requests.note_recent(events, table.at_ms)
    return start._replace(table=table, head=Head(table.seq, previous_hash))


async def _from_snapshot(stored: SnapshotStore, table_id: str) -> Loaded | None:
    snapshot = await stored.read(table_id, snapshots.FORMAT, *snapshots.EARLIER_FORMATS)
    if snapshot is None:
        return None
    with contextlib.suppress(*snapshots.DAMAGE):
        loaded = snapshots.decode(snapshot.data)
        if loaded.head.hash == snapshot.event_hash:
            return loaded
    logger.warning("ignored a damaged snapshot", extra={"table": table_id})
    return None
