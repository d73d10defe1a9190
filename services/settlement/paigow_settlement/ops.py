"""What tools may ask of this service's data."""

from paigow_settlement.store.schema import MIGRATIONS, SCHEMA, SIGN_OF_PLAY, stored_bytes

__all__ = ["MIGRATIONS", "SCHEMA", "SIGN_OF_PLAY", "stored_bytes"]
