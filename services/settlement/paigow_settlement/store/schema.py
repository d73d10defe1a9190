"""This service's schema: its name, the migrations that make it, and its size."""

from pathlib import Path

from paigow_runtime.admin import acts
from paigow_runtime.archive import shelves
from paigow_runtime.database import Database
from paigow_runtime.feed import follower as feed

SCHEMA = "paigow_settlement"
# While this table is empty, the schema holds nothing of anyone's.
SIGN_OF_PLAY = "entries"
MIGRATIONS = {
    **feed.MIGRATIONS,
    **acts.MIGRATIONS,
    **shelves.MIGRATIONS,
    "settlement": Path(__file__).parent / "migrations",
}

_STORED_BYTES = f"""
    SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
    WHERE relnamespace = '{SCHEMA}'::regnamespace AND relkind = 'r'
"""


async def stored_bytes(database: Database) -> int:
    """Returns the size of the schema's tables in Postgres, with their indexes."""
    return int(await database.fetchval(_STORED_BYTES))
