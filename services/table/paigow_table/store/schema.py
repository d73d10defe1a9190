"""The name of this service's schema, and the migrations that make it."""

from pathlib import Path

from paigow_runtime.admin import acts
from paigow_runtime.archive import shelves

SCHEMA = "paigow_table"
# While this table is empty, the schema holds nothing of anyone's.
SIGN_OF_PLAY = "heads"
MIGRATIONS = {
    **acts.MIGRATIONS,
    **shelves.MIGRATIONS,
    "table": Path(__file__).parent / "migrations",
}
