"""Roles on a server that the user already has. Roles are server-wide, so each test has its own."""

import asyncpg
import pytest

from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.postgres import Postgres
from paigow_tools.stack.roles import provision


@pytest.fixture
async def postgres():
    async with DataFolder() as folder:
        server = Postgres(folder)
        await server.start()
        yield server


async def execute(url, *statements):
    connection = await asyncpg.connect(url)
    try:
        return [await connection.fetchval(statement) for statement in statements]
    finally:
        await connection.close()


async def owner_url(postgres, rights):
    await execute(
        postgres.url(),
        f"CREATE ROLE me LOGIN {rights} PASSWORD 'p@ss'",
        "CREATE DATABASE me OWNER me",
    )
    return f"postgresql://me:p%40ss@{postgres.address}"


async def test_a_user_who_may_create_roles_need_not_be_a_superuser(postgres):
    url = await owner_url(postgres, "CREATEROLE")
    urls = await provision(url, "secret")
    who = await execute(urls["table"], "SELECT user", "SELECT current_schema || current_catalog")
    assert who == ["paigow_table", "paigow_tableme"]
    assert await provision(url, "secret") == urls


async def test_a_user_who_may_not_is_told_and_serves_for_all(postgres, capsys):
    url = await owner_url(postgres, "NOCREATEROLE")
    assert await provision(url, "secret") == {"lobby": url, "table": url, "settlement": url}
    [line] = capsys.readouterr().err.splitlines()
    assert "permission denied to create role" in line


async def test_the_password_of_another_deployments_role_is_left_alone(postgres, capsys):
    theirs = await provision(postgres.url(), "their secret")
    url = await owner_url(postgres, "SUPERUSER")
    assert set((await provision(url, "my secret")).values()) == {url}
    assert "cannot sign in as paigow_lobby" in capsys.readouterr().err
    assert await execute(theirs["lobby"], "SELECT user") == ["paigow_lobby"]
