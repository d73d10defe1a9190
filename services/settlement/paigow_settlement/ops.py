"""What tools may ask of this service's data."""

from paigow_settlement.store.ledger import has_entries
from paigow_settlement.store.schema import MIGRATIONS, SCHEMA, stored_bytes

__all__ = ["MIGRATIONS", "SCHEMA", "has_entries", "stored_bytes"]
