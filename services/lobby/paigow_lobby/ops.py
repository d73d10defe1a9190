"""What tools may ask of this service's data."""

from paigow_lobby.store.schema import MIGRATIONS, SCHEMA

__all__ = ["MIGRATIONS", "SCHEMA"]
