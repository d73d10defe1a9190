"""The name of this service's schema, and the migrations that make it."""

from pathlib import Path

from paigow_runtime.admin import acts

SCHEMA = "paigow_table"
MIGRATIONS = {**acts.MIGRATIONS, "table": Path(__file__).parent / "migrations"}
