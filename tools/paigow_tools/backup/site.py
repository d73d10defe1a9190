"""Connects to a game where it is kept: a data folder, or any Postgres and a folder of keys."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

import asyncpg

from paigow_runtime.database import UNREADABLE_URL, URL_FORM, Connection, connected
from paigow_tools.backup.archive import BackupError
from paigow_tools.stack import roles, running_stack
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.messages import one_line
from paigow_tools.stack.postgres import Postgres, has_cluster, url_of_running
from paigow_tools.stack.stack import role_secret

CONNECT_SECONDS = 15
# Rows then read the same on any server, and none of its time limits cuts a long copy short.
_SESSION = """
    SET DateStyle = ISO; SET IntervalStyle = postgres; SET extra_float_digits = 3;
    SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0
"""


@dataclass(frozen=True)
class Site:
    keys: Path
    data: Path | None
    """This is None unless `paigow up` runs this game."""
    url: str | None
    """This is None if the database is in the data folder."""

    @contextlib.asynccontextmanager
    async def reading(self) -> AsyncIterator[Connection]:
        """Connects to a game that may be running."""
        async with contextlib.AsyncExitStack() as cleanup:
            url = self.url
            if url is None:
                data = self._folder_with_a_game()
                if running_stack(data):
                    url = url_of_running(data)
                else:
                    folder = await cleanup.enter_async_context(DataFolder(data))
                    url = await _start_postgres(folder, cleanup)
            yield await cleanup.enter_async_context(_connected(url))

    @contextlib.asynccontextmanager
    async def changing(self, *, may_be_new: bool = False) -> AsyncIterator[Connection]:
        """Connects to a game and holds its data folder, so that no stack starts on it."""
        if self.url is None and not may_be_new:
            self._folder_with_a_game()
        async with contextlib.AsyncExitStack() as cleanup:
            url = self.url or ""
            if self.data is not None:
                folder = await cleanup.enter_async_context(DataFolder(self.data))
                url = url or await _start_postgres(folder, cleanup)
                if may_be_new:
                    await roles.provision(url, role_secret(folder, url))
            yield await cleanup.enter_async_context(_connected(url))

    def _folder_with_a_game(self) -> Path:
        if self.data is None or not has_cluster(self.data):
            raise BackupError(f"there is no database in {self.data}: give --data or --database-url")
        return self.data


async def _start_postgres(folder: DataFolder, cleanup: contextlib.AsyncExitStack) -> str:
    postgres = Postgres(folder)
    cleanup.push_async_callback(postgres.stop)
    await postgres.start()
    return postgres.url()


@contextlib.asynccontextmanager
async def _connected(url: str) -> AsyncIterator[Connection]:
    try:
        # Statements are not cached, since one text means another table under another search path.
        async with connected(
            url, _explain, timeout=CONNECT_SECONDS, statement_cache_size=0
        ) as connection:
            await connection.execute(_SESSION)
            yield connection
    except asyncpg.InsufficientPrivilegeError as error:
        raise BackupError(
            f"{one_line(error)}: connect as a user who has the rights of all three services' roles"
        ) from None
    except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise BackupError(f"the database failed: {one_line(error)}") from None


def _explain(error: Exception) -> None:
    if isinstance(error, UNREADABLE_URL):
        raise BackupError(f"the database's URL must look like {URL_FORM}") from None
    if isinstance(error, OSError | asyncpg.PostgresError | asyncpg.InterfaceError):
        raise BackupError(f"cannot connect to the database: {one_line(error)}") from None
