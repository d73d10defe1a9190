"""Asks Postgres's own catalogue what the services' schemas hold."""

from graphlib import TopologicalSorter

from paigow_runtime.database import Connection
from paigow_tools.backup.archive import BackupError
from paigow_tools.schemas import SCHEMAS

_TABLES = """
    SELECT c.relname::text, ARRAY(
        SELECT attname::text FROM pg_attribute
        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
        ORDER BY attnum
    ), ARRAY(
        SELECT p.relname::text FROM pg_constraint k JOIN pg_class p ON p.oid = k.confrelid
        WHERE k.conrelid = c.oid AND p.oid <> c.oid AND p.relnamespace = c.relnamespace
    )
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE n.nspname = $1 AND c.relkind = 'r' AND c.relpersistence = 'p' ORDER BY 1
"""


def quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


async def tables_of(connection: Connection, schema: str) -> dict[str, list[str]]:
    """Returns each logged table's columns. A table comes after those that it refers to."""
    rows = await connection.fetch(_TABLES, schema)
    columns = {name: names for name, names, _ in rows}
    order = TopologicalSorter({name: parents for name, _, parents in rows}).static_order()
    return {name: columns[name] for name in order}


async def owner_of(connection: Connection, schema: str) -> str | None:
    query = "SELECT pg_get_userbyid(nspowner)::text FROM pg_namespace WHERE nspname = $1"
    owner: str | None = await connection.fetchval(query, schema)
    return owner


async def require_a_game(connection: Connection) -> None:
    for schema in SCHEMAS:
        if "migrations" not in await tables_of(connection, schema):
            raise BackupError(
                f"this database has no schema {schema} that is set up: "
                "name the one that all three services use"
            )
