"""What tools may ask of this service's data."""

from paigow_settlement.archiving import ARCHIVER_RIGHTS, LedgerMover
from paigow_settlement.store.schema import MIGRATIONS, SCHEMA, SIGN_OF_PLAY, stored_bytes

__all__ = [
    "ARCHIVER_RIGHTS",
    "MIGRATIONS",
    "SCHEMA",
    "SIGN_OF_PLAY",
    "LedgerMover",
    "stored_bytes",
]
