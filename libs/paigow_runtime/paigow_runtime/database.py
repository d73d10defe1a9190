"""Connects to Postgres: a service by a pool with time limits, and a tool by one connection."""

import contextlib
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import asyncpg

from paigow_runtime.migrate import migrate
from paigow_runtime.outages import retry_while_unavailable
from paigow_runtime.settings import SettingsError, StatefulSettings

MAX_CONNECTIONS = 8
CONNECT_SECONDS = 3.0
QUERY_SECONDS = 5.0

URL_FORM = "postgresql://user:password@host:port/database"
# The URL's parser raises these. Its own message can quote the password.
UNREADABLE_URL = (ValueError, IndexError, OverflowError)
# These come of a wrong URL, or of a role or database that has not been made yet.
SIGN_IN_REFUSED = (asyncpg.InvalidAuthorizationSpecificationError, asyncpg.InvalidCatalogNameError)

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection


class Database:
    """Runs queries on the connections of a pool, or on a single connection.

    On a single connection it runs one query at a time, within any transaction that is open there.
    """

    def __init__(self, source: "asyncpg.Pool[asyncpg.Record] | Connection") -> None:
        self.connections_opened = 0
        self._source = source

    def connection(self) -> contextlib.AbstractAsyncContextManager[Connection]:
        if not isinstance(self._source, asyncpg.Pool):
            return contextlib.nullcontext(self._source)
        # This timeout also bounds the release, which would wait for a frozen server for ever.
        lent = self._source.acquire(timeout=CONNECT_SECONDS)
        # A pool lends a proxy, which has every method of its connection.
        return cast("contextlib.AbstractAsyncContextManager[Connection]", lent)

    @contextlib.asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        async with self.connection() as connection, connection.transaction():
            yield connection

    async def execute(self, query: str, *arguments: object) -> None:
        async with self.connection() as connection:
            await connection.execute(query, *arguments)

    async def fetch(self, query: str, *arguments: object) -> list[asyncpg.Record]:
        async with self.connection() as connection:
            return await connection.fetch(query, *arguments)

    async def fetchrow(self, query: str, *arguments: object) -> asyncpg.Record | None:
        async with self.connection() as connection:
            return await connection.fetchrow(query, *arguments)

    async def fetchval(self, query: str, *arguments: object) -> Any:
        async with self.connection() as connection:
            return await connection.fetchval(query, *arguments)

    async def close(self) -> None:
        await self._source.close()


@contextlib.asynccontextmanager
async def connected(
    url: str, explain: Callable[[Exception], None] | None = None, **options: Any
) -> AsyncIterator[Connection]:
    """Opens one connection, with the options of `asyncpg.connect`, and ends it without waiting.

    `explain` is given a failure to connect, and may raise an error in the caller's own words.
    """
    try:
        connection = await asyncpg.connect(url, **{"timeout": CONNECT_SECONDS, **options})
    except Exception as error:
        if explain:
            explain(error)
        raise
    try:
        yield connection
    finally:
        connection.terminate()


@contextlib.asynccontextmanager
async def connected_to_schema(url: str, schema: str, **options: Any) -> AsyncIterator[Database]:
    """Opens a schema as it is, on one connection. It neither migrates nor waits for Postgres."""
    async with connected(url, server_settings={"search_path": schema}, **options) as connection:
        yield Database(connection)


async def enter_schema(connection: Connection, schema: str) -> Database:
    """Puts a connection on a schema until its transaction ends, for a service's code to use."""
    await connection.execute(f'SET LOCAL search_path = "{schema}"')
    return Database(connection)


async def open_database(url: str, schema: str, migrations: dict[str, Path]) -> Database:
    """Waits for Postgres, brings the schema up to date, and opens a pool on it."""

    def explain(error: Exception) -> None:
        if isinstance(error, (*SIGN_IN_REFUSED, ValueError)):
            raise SettingsError(f"PAIGOW_DATABASE_URL is wrong: {error}") from None

    async def prepare() -> None:
        async with connected(url, explain) as connection:
            try:
                await migrate(connection, schema, migrations)
            except asyncpg.InsufficientPrivilegeError as error:
                problem = f"this role cannot set up the schema {schema}: {error}"
                raise SettingsError(problem) from None

    async def count(connection: object) -> None:
        database.connections_opened += 1

    await retry_while_unavailable("reach Postgres", prepare)
    pool = await asyncpg.create_pool(
        url,
        min_size=0,
        max_size=MAX_CONNECTIONS,
        timeout=CONNECT_SECONDS,
        command_timeout=QUERY_SECONDS + 1,
        init=count,
        reset=_keep_session,
        server_settings={
            "search_path": schema,
            "application_name": schema,
            "statement_timeout": f"{QUERY_SECONDS:g}s",
            # This keeps a frozen process from holding a lock for long.
            "idle_in_transaction_session_timeout": f"{QUERY_SECONDS:g}s",
            "jit": "off",
        },
    )
    database = Database(pool)
    return database


async def open_service_database(
    settings: StatefulSettings, service: str, migrations: dict[str, Path]
) -> Database:
    url = settings.database_url.get_secret_value()
    return await open_database(url, f"paigow_{service}", migrations)


async def _keep_session(connection: object) -> None:
    """Replaces asyncpg's reset, a round trip for nothing when no query leaves session state."""


def columns(rows: list[tuple[Any, ...]], width: int) -> list[list[Any]]:
    """Turns rows into one array for each column, as `unnest` takes them."""
    return [[row[index] for row in rows] for index in range(width)]
