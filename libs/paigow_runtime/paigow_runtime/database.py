"""A service's own schema in Postgres, with a time limit on everything."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import asyncpg

from paigow_runtime.migrate import migrate
from paigow_runtime.outages import retry_while_unavailable
from paigow_runtime.settings import SettingsError, StatefulSettings

MAX_CONNECTIONS = 8
CONNECT_SECONDS = 3.0
QUERY_SECONDS = 5.0

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
else:
    Connection = asyncpg.Connection


class Database:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        self.connections_opened = 0
        self._pool = pool

    def connection(self) -> contextlib.AbstractAsyncContextManager[Connection]:
        # This timeout also bounds the release, which would wait for a frozen server for ever.
        return self._pool.acquire(timeout=CONNECT_SECONDS)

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
        await self._pool.close()


async def open_database(url: str, schema: str, migrations: dict[str, Path]) -> Database:
    """Waits for Postgres, and brings the schema up to date."""

    async def prepare() -> None:
        try:
            connection = await asyncpg.connect(url, timeout=CONNECT_SECONDS)
        except (
            asyncpg.InvalidAuthorizationSpecificationError,
            asyncpg.InvalidCatalogNameError,
            ValueError,
        ) as error:
            raise SettingsError(f"PAIGOW_DATABASE_URL is wrong: {error}") from None
        try:
            await migrate(connection, schema, migrations)
        except asyncpg.InsufficientPrivilegeError as error:
            raise SettingsError(f"this role cannot set up the schema {schema}: {error}") from None
        finally:
            connection.terminate()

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
            # So that a frozen process holds no lock for long.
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
    """We leave no session state, so asyncpg's reset would be a round trip for nothing."""


def columns(rows: list[tuple[Any, ...]], width: int) -> list[list[Any]]:
    """Rows as one array for each column, for `unnest`."""
    return [[row[index] for row in rows] for index in range(width)]
