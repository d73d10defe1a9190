"""Brings Postgres and Kafka to what this release needs."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import asyncpg

from paigow_runtime.database import CONNECT_SECONDS
from paigow_runtime.feed.broker import broker_of
from paigow_runtime.feed.topic import ensure_topic
from paigow_runtime.migrate import migrate
from paigow_runtime.outages import OUTAGES, Outage, describe
from paigow_runtime.settings import SettingsError, StatefulSettings, load_settings
from paigow_tools.stack.messages import one_line, say
from paigow_tools.stack.roles import SERVICES_WITH_DATA, NotAllowed, create_roles

RETRY_SECONDS = 0.5
KAFKA_ATTEMPT_SECONDS = 30.0
PASSWORD_VARIABLES = {name: f"PAIGOW_{name.upper()}_ROLE_PASSWORD" for name in SERVICES_WITH_DATA}
# These come of a wrong URL, or of a role or database that has not been made yet.
REFUSED = (asyncpg.InvalidAuthorizationSpecificationError, asyncpg.InvalidCatalogNameError)

T = TypeVar("T")


class ServerSettings(StatefulSettings):
    """A service's settings, of which only those for Postgres and Kafka are needed."""

    listen: str = "localhost:1"
    lobby_address: str = "localhost:1"
    table_address: str = "localhost:1"
    settlement_address: str = "localhost:1"
    keys_dir: Path = Path()


async def migrate_all(seconds: float, report: Callable[[str], None]) -> None:
    settings = load_settings(ServerSettings)
    url, broker = settings.database_url.get_secret_value(), broker_of(settings)
    passwords = _role_passwords()
    admin = await _within(seconds, "Postgres", lambda: _connect(url))
    try:
        urls = await create_roles(admin, url, passwords) if passwords else {}
        for service in SERVICES_WITH_DATA:
            # A migration gives way when a table is in long use, as by a backup.
            attempt = partial(_migrate_schema, urls.get(service, url), service)
            report(await _within(seconds, "Postgres", attempt))
    except NotAllowed as refusal:
        raise SettingsError(
            f"cannot give each service its role: {one_line(refusal)}. The user needs CREATEROLE "
            "and must own the database, and a role that exists keeps its password"
        ) from None
    except (asyncpg.PostgresError, *OUTAGES) as error:
        raise SettingsError(f"cannot prepare the database: {one_line(error)}") from None
    finally:
        admin.terminate()
    if broker:
        await _within(
            seconds, "Kafka", lambda: asyncio.wait_for(ensure_topic(broker), KAFKA_ATTEMPT_SECONDS)
        )
        report(f"topic {broker.topic}: ready")


async def wait_for_schema(service: str) -> None:
    """Returns once the service's role can sign in and has its schema."""
    url = load_settings(ServerSettings).database_url.get_secret_value()

    async def look() -> None:
        connection = await _connect(url, not_yet=Outage)
        try:
            if not await connection.fetchval("SELECT to_regnamespace($1)", f"paigow_{service}"):
                raise Outage(f"there is no schema paigow_{service}")
        finally:
            connection.terminate()

    await _within(float("inf"), "`paigow migrate`", look)


def _role_passwords() -> dict[str, str]:
    given = {s: os.environ[name] for s, name in PASSWORD_VARIABLES.items() if os.environ.get(name)}
    if given and len(given) < len(PASSWORD_VARIABLES):
        raise SettingsError(f"{', '.join(PASSWORD_VARIABLES.values())} go together")
    return given


async def _connect(
    url: str, not_yet: type[Exception] = SettingsError
) -> "asyncpg.Connection[asyncpg.Record]":
    try:
        return await asyncpg.connect(url, timeout=CONNECT_SECONDS)
    except REFUSED as error:
        raise not_yet(f"Postgres refuses PAIGOW_DATABASE_URL: {one_line(error)}") from None
    except OSError:
        raise  # A failed check of a certificate is a ValueError too.
    except (ValueError, IndexError, OverflowError):
        # The parser's own message can quote the password.
        raise SettingsError(
            "PAIGOW_DATABASE_URL must look like postgresql://user:password@host:port/database"
        ) from None


async def _migrate_schema(url: str, service: str) -> str:
    schema = f"paigow_{service}"
    connection = await _connect(url)
    try:
        # What an administrator made under its own name, the service could not read.
        await connection.execute(
            "SELECT set_config('role', pg_get_userbyid(nspowner), false) "
            "FROM pg_namespace WHERE nspname = $1",
            schema,
        )
        await migrate(connection, schema, import_module(f"{schema}.ops").MIGRATIONS)
        newest = await connection.fetchval(
            f"SELECT max(number) FROM {schema}.migrations WHERE part = $1", service
        )
    finally:
        connection.terminate()
    return f"schema {schema}: at migration {newest}"


async def _within(seconds: float, what: str, attempt: Callable[[], Awaitable[T]]) -> T:
    deadline, said = time.monotonic() + seconds, ""
    while True:
        try:
            return await attempt()
        except OUTAGES as error:
            cause = one_line(describe(error))
        if time.monotonic() >= deadline:
            raise SettingsError(f"cannot reach {what} after {seconds:g} s: {cause}")
        if cause != said:
            say(f"Waiting for {what}: {(said := cause)}")
        await asyncio.sleep(RETRY_SECONDS)
