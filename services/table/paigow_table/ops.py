"""What tools may ask of this service's data, through a database that is on its schema."""

from collections.abc import Set
from datetime import datetime

from paigow_api.v1.events_pb2 import VOID_CAUSE_LOST_KEY, VOID_CAUSE_RESTORE, VoidCause
from paigow_runtime.archive.reader import Archive, url_in_environment
from paigow_runtime.clock import Clock
from paigow_runtime.database import Database
from paigow_runtime.keys import Keyring
from paigow_table.archiving.catalogue import (
    ARCHIVER_RIGHTS,
    Catalogued,
    add_segment,
    all_segments,
    bar_older_releases,
    newest_segment,
    signed_trees,
)
from paigow_table.archiving.due import Due, due_tables
from paigow_table.archiving.events import EventMover
from paigow_table.archiving.leaves import LeafMover, LeavesLost
from paigow_table.archiving.staying import why_rounds_stay
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.evolve import UnknownEvent
from paigow_table.engine.dealer_resets import Resets, reset_dealers
from paigow_table.engine.loading import BrokenLog
from paigow_table.engine.nonces import random_nonce
from paigow_table.settings import Chore
from paigow_table.store import dealer_keys, postgres_store
from paigow_table.store.chores import describe_chores, last_success, record_chore
from paigow_table.store.dealer_keys import require_dealer_keys
from paigow_table.store.epochs import (
    game_and_epoch,
    read_lineage,
    replace_epoch,
    return_to_signed_epoch,
)
from paigow_table.store.log import PostgresLog, StoredBytes
from paigow_table.store.schema import MIGRATIONS, SCHEMA, SIGN_OF_PLAY
from paigow_table.store.snapshots import PostgresSnapshots
from paigow_table.store.stopped_tables import count_stopped_tables
from paigow_table.tree.status import describe_tree
from paigow_table.tree.store import Tree

__all__ = [
    "ARCHIVER_RIGHTS",
    "MIGRATIONS",
    "SCHEMA",
    "SIGN_OF_PLAY",
    "BrokenLog",
    "Catalogued",
    "Chore",
    "Due",
    "EventMover",
    "LeafMover",
    "LeavesLost",
    "Resets",
    "StoredBytes",
    "Tree",
    "UnknownEvent",
    "add_segment",
    "all_segments",
    "bar_older_releases",
    "begin_epoch",
    "check_dealer_keys",
    "count_stopped_tables",
    "current_epoch",
    "delete_snapshots",
    "describe_chores",
    "describe_tree",
    "due_tables",
    "game_and_epoch",
    "give_up_lost_keys",
    "last_success",
    "newest_segment",
    "read_lineage",
    "record_chore",
    "require_dealer_keys",
    "return_to_signed_epoch",
    "signed_trees",
    "stored_bytes",
    "table_ids",
    "why_rounds_stay",
]


async def check_dealer_keys(database: Database, ring: Keyring) -> None:
    """Raises `SettingsError` if the ring lacks a key that the log needs. It changes nothing."""
    dealer_keys.check_dealer_keys(await dealer_keys.used_dealer_keys(database), ring)


async def begin_epoch(database: Database, ring: Keyring, kept_until: datetime | None) -> Resets:
    """Begins a new history after a restore. Call it in a transaction, with no replica running."""
    await replace_epoch(database, kept_until)
    await bar_older_releases(database)
    return await _reset_dealers(database, ring, VOID_CAUSE_RESTORE)


async def give_up_lost_keys(database: Database, ring: Keyring) -> tuple[list[str], Resets]:
    """Resets the tables whose seeds need a key that the ring lacks. No replica may be running."""
    lost = await dealer_keys.used_dealer_keys(database) - ring.keys.keys()
    resets = await _reset_dealers(database, ring, VOID_CAUSE_LOST_KEY, lost)
    await dealer_keys.forget_dealer_keys(database, lost)
    return sorted(lost), resets


async def delete_snapshots(database: Database) -> int:
    """Returns how many there were. Tables then load from the log alone."""
    return await PostgresSnapshots(database).delete_all()


async def current_epoch(database: Database) -> str:
    return await PostgresLog(database).epoch()


async def table_ids(database: Database, after: str, limit: int) -> list[str]:
    return await PostgresLog(database).table_ids(after, "", limit)


async def stored_bytes(database: Database) -> StoredBytes:
    return await PostgresLog(database).stored_bytes()


async def _reset_dealers(
    database: Database, ring: Keyring, cause: VoidCause.ValueType, lost: Set[str] | None = None
) -> Resets:
    dealer = Dealer(ring.keys, ring.current_id)
    store = postgres_store(database, Archive(url_in_environment()))
    return await reset_dealers(store, dealer, Clock(), random_nonce, cause, lost)
