"""`paigow migrate`, and what waits for it. Roles are server-wide, so this has its own Postgres."""

import asyncio
import subprocess
import sys
from urllib.parse import quote

import asyncpg
import pytest

from paigow_runtime.settings import SettingsError
from paigow_tools.install.migration import PASSWORD_VARIABLES, migrate_all
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.ports import free_port
from paigow_tools.stack.postgres import Postgres
from tests.support.playing import query

AWKWARD = "it's p@ss/\\ %41 $(mật khẩu)"


@pytest.fixture(scope="module")
async def postgres():
    async with DataFolder() as folder:
        server = Postgres(folder)
        await server.start()
        await query(server.url(), "CREATE ROLE me LOGIN CREATEROLE PASSWORD 'mine'")
        yield server


@pytest.fixture
async def place(postgres, monkeypatch, request):
    """Gives the end of a new database's URL. As under CloudNativePG, its owner is no superuser."""
    name = request.node.name[:60]
    await query(postgres.url(), f"CREATE DATABASE {name} OWNER me")
    monkeypatch.setenv("PAIGOW_DATABASE_URL", f"postgresql://me:mine@{postgres.address}/{name}")
    for variable in PASSWORD_VARIABLES.values():
        monkeypatch.setenv(variable, AWKWARD)
    return f"{postgres.address}/{name}"


async def migrate(seconds=30):
    lines = []
    await migrate_all(seconds, lines.append)
    return lines


def as_role(service, place):
    return f"postgresql://paigow_{service}:{quote(AWKWARD, safe='')}@{place}"


async def test_each_role_reads_only_its_own_schema_and_a_second_run_changes_nothing(place):
    lines = await migrate()
    assert len(lines) == 3
    applied = await query(as_role("table", place), "TABLE paigow_table.migrations")
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        await query(as_role("lobby", place), "TABLE paigow_table.migrations")
    assert await migrate() == lines
    assert await query(as_role("table", place), "TABLE paigow_table.migrations") == applied


async def test_without_the_passwords_new_tables_still_belong_to_the_service(place, monkeypatch):
    await migrate()
    await query(f"postgresql://me:mine@{place}", "DROP SCHEMA paigow_lobby CASCADE")
    await query(f"postgresql://me:mine@{place}", "CREATE SCHEMA AUTHORIZATION paigow_lobby")
    for variable in PASSWORD_VARIABLES.values():
        monkeypatch.delenv(variable)
    await migrate()
    assert await query(as_role("lobby", place), "TABLE paigow_lobby.migrations")


async def test_each_mistake_is_named(place, monkeypatch):
    await migrate()
    for variable, value, complaint in (
        ("PAIGOW_TABLE_ROLE_PASSWORD", "another", "cannot sign in as paigow_table"),
        ("PAIGOW_TABLE_ROLE_PASSWORD", "", "go together"),
        ("PAIGOW_DATABASE_URL", "", "PAIGOW_DATABASE_URL is not set"),
        ("PAIGOW_DATABASE_URL", f"postgresql://me:wrong@{place}", "password authentication failed"),
        ("PAIGOW_DATABASE_URL", "postgresql://me:hunter2/x@host", "must look like"),
        ("PAIGOW_DATABASE_URL", f"postgresql://127.0.0.1:{free_port()}", "cannot reach Postgres"),
        ("PAIGOW_KAFKA_BOOTSTRAP", f"127.0.0.1:{free_port()}", "cannot reach Kafka"),
    ):
        with monkeypatch.context() as patch, pytest.raises(SettingsError, match=complaint):
            patch.setenv(variable, value)
            await migrate(seconds=0)


async def test_a_service_that_is_still_waiting_stops_when_asked(place):
    service = await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "paigow_tools",
        "serve",
        "table",
        "--after-migrate",
        stderr=subprocess.PIPE,
    )
    line = await service.stderr.readline()
    service.terminate()
    assert b"there is no schema paigow_table" in line
    assert await service.wait() == 0
