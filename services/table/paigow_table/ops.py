"""What tools may ask of this service's data, through a database that is on its schema."""

from paigow_runtime.database import Database
from paigow_runtime.keys import Keyring
from paigow_table.domain.evolve import UnknownEvent
from paigow_table.engine.dealer_resets import Resets
from paigow_table.engine.snapshots import BrokenLog
from paigow_table.store import dealer_keys
from paigow_table.store.dealer_keys import give_up_lost_keys, require_dealer_keys
from paigow_table.store.epochs import begin_epoch
from paigow_table.store.schema import MIGRATIONS, SCHEMA

__all__ = [
    "MIGRATIONS",
    "SCHEMA",
    "BrokenLog",
    "Resets",
    "UnknownEvent",
    "begin_epoch",
    "check_dealer_keys",
    "give_up_lost_keys",
    "require_dealer_keys",
]


async def check_dealer_keys(database: Database, ring: Keyring) -> None:
    """Raises `SettingsError` if the ring lacks a key that the log needs. It changes nothing."""
    rows = await database.fetch(f"SELECT key_id FROM {SCHEMA}.dealer_keys")
    dealer_keys.check_dealer_keys([row[0] for row in rows], ring)
