"""Acts as `paigow_archiver`, the one role that Postgres lets delete from the log and the ledger."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import asyncpg

from paigow_lobby import ops as lobby
from paigow_runtime.database import Connection, Database, set_for_transaction
from paigow_runtime.feed import cursors
from paigow_runtime.migrate import migration_files
from paigow_settlement import ops as settlement
from paigow_table import ops as table_service
from paigow_tools.errors import CannotRun
from paigow_tools.schemas import MIGRATIONS
from paigow_tools.stack.messages import one_line

ROLE = "paigow_archiver"
QUERY_SECONDS = 300
RIGHTS = {
    table_service.SCHEMA: table_service.ARCHIVER_RIGHTS,
    settlement.SCHEMA: settlement.ARCHIVER_RIGHTS,
    lobby.SCHEMA: cursors.ARCHIVER_RIGHTS,
}

_SETTINGS = {
    "role": ROLE,
    "jit": "off",
    # Every query has an index, and a plan that scans the log for a stale count would be ruinous.
    "enable_seqscan": "off",
    "work_mem": "64MB",
    # This keeps a frozen archiver from holding a lock for long.
    "idle_in_transaction_session_timeout": "30s",
}
_IS_MEMBER = "SELECT pg_has_role(oid, $2) FROM pg_roles WHERE rolname = $1"
_LACKS_A_RIGHT = """
    SELECT NOT has_schema_privilege($1::text, $2, 'USAGE') OR EXISTS (
        SELECT FROM unnest($3::text[], $4::text[]) r (name, rights),
            unnest(string_to_array(rights, ', ')) one
        WHERE NOT has_table_privilege($1, $2 || '.' || name, one)
    )
"""


class _AsArchiver:
    def __init__(self, connection: Connection, schema: str) -> None:
        self._connection = connection
        self._settings = {**_SETTINGS, "search_path": schema}

    @contextlib.asynccontextmanager
    async def lend(self, *, in_transaction: bool) -> AsyncIterator[Connection]:
        is_open = self._connection.is_in_transaction()
        # A server that vanishes sends nothing, and a schedule waits for the last pass to end.
        giving_up = asyncio.get_running_loop().call_later(QUERY_SECONDS, self._connection.terminate)
        try:
            async with contextlib.nullcontext() if is_open else self._connection.transaction():
                await set_for_transaction(self._connection, self._settings)
                yield self._connection
        finally:
            giving_up.cancel()

    async def close(self) -> None:
        """Leaves the connection to its owner."""


def as_archiver(connection: Connection, schema: str) -> Database:
    return Database(_AsArchiver(connection, schema))


async def prepare_role(connection: Connection) -> None:
    """Makes the role and its rights where they are missing, as they are after a restore."""
    try:
        async with connection.transaction():
            await connection.execute("SELECT pg_advisory_xact_lock(hashtext($1))", ROLE)
            await _join_role(connection)
            for schema, rights in RIGHTS.items():
                await _require_this_release(connection, schema)
                tables = list(rights), list(rights.values())
                if await connection.fetchval(_LACKS_A_RIGHT, ROLE, schema, *tables):
                    await connection.execute(f"GRANT USAGE ON SCHEMA {schema} TO {ROLE}")
                    for table, allowed in rights.items():
                        await connection.execute(f"GRANT {allowed} ON {schema}.{table} TO {ROLE}")
    except asyncpg.InsufficientPrivilegeError as error:
        raise CannotRun(
            f"cannot act as the role {ROLE} ({one_line(error)}): connect as the database's owner, "
            f"or have an administrator run CREATE ROLE {ROLE}; GRANT {ROLE} TO that user"
        ) from None


async def _join_role(connection: Connection) -> None:
    # From Postgres 16, a role's maker is its member without the right to act as it.
    right = "SET" if connection.get_server_version().major >= 16 else "MEMBER"
    if (is_member := await connection.fetchval(_IS_MEMBER, ROLE, right)) is None:
        # Roles belong to the whole server, so another database's archiver may be making it too.
        with contextlib.suppress(asyncpg.DuplicateObjectError, asyncpg.UniqueViolationError):
            async with connection.transaction():
                await connection.execute(f"CREATE ROLE {ROLE}")
        is_member = await connection.fetchval(_IS_MEMBER, ROLE, right)
    if not is_member:
        await connection.execute(f"GRANT {ROLE} TO CURRENT_USER")


async def _require_this_release(connection: Connection, schema: str) -> None:
    """An older archiver could not know what a newer schema needs of the rows that it removes."""
    if not await connection.fetchval("SELECT to_regclass($1)", f"{schema}.migrations"):
        raise CannotRun(f"this database has no schema {schema}: name the one that the services use")
    rows = await connection.fetch(f"SELECT part, number FROM {schema}.migrations")
    applied = {(part, number) for part, number in rows}
    known = {(part, n) for part, path in MIGRATIONS[schema].items() for n in migration_files(path)}
    if known - applied:
        raise CannotRun(f"the schema {schema} is an earlier release's: upgrade the services first")
    if applied - known:
        raise CannotRun(f"the schema {schema} is a later release's: archive with that one")
