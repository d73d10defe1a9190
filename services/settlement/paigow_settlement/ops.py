"""What tools may ask of this service's data."""

from paigow_settlement.store.schema import MIGRATIONS, SCHEMA

__all__ = ["MIGRATIONS", "SCHEMA"]
