"""Everything that uses Postgres, through PgBouncer."""

import asyncio
import secrets

import asyncpg
import pytest

from paigow_api import Client
from paigow_runtime.database import BadParameter, connected, open_database
from paigow_runtime.settings import SettingsError
from paigow_table.ops import MIGRATIONS, SCHEMA
from paigow_tools.archive.archiver import archive_older
from paigow_tools.doctor.postgres import check_postgres
from paigow_tools.install.migration import migrate_all
from paigow_tools.stack import Stack, roles
from tests.support.archiving import every_reader_has_passed
from tests.support.playing import play_round, query, seated
from tests.support.waiting import eventually
from tests.system.pooler.pgbouncer import pooled
from tests.tools.backup.operating import WITH_DATA, at, done, reconciled, refusal, run, start

# When asyncpg looks a type up, it turns `jit` off for the session, which harms nobody.
SESSION_STATE = """
    SELECT name FROM pg_settings
    WHERE source = 'session' AND setting <> reset_val AND name NOT IN ('application_name', 'jit')
    UNION ALL SELECT name FROM pg_prepared_statements
    UNION ALL SELECT 'role' WHERE current_user <> session_user
"""


async def left_in_sessions(url):
    """What the pooler's next clients would inherit."""
    connection = await asyncpg.connect(url, statement_cache_size=0)
    left = {row[0] for _ in range(20) for row in await connection.fetch(SESSION_STATE)}
    await connection.close()
    return left


@pytest.mark.parametrize("mode", ["session", "transaction"])
async def test_a_service_keeps_its_schema_and_its_time_limit(database_url, mode):
    async with pooled(database_url, mode) as url:
        database = await open_database(url, SCHEMA, MIGRATIONS)
        question = "SELECT current_setting('statement_timeout') FROM shards WHERE shard = $1"
        assert (
            await asyncio.gather(*(database.fetchval(question, n) for n in range(20)))
            == ["5s"] * 20
        )
        await database.close()


async def test_a_pooler_that_looks_roles_up_lets_each_service_have_its_own(database_url):
    async with pooled(database_url, "transaction", looks_up_roles=True) as url:
        urls = await roles.provision(url, roles.first_secret(url))
        database = await open_database(urls["table"], SCHEMA, MIGRATIONS)
        assert await database.fetchval("SELECT current_user FROM epoch") == "paigow_table"
        await database.close()


async def test_what_the_pooler_refuses_is_named_at_once(database_url, tmp_path):
    async with pooled(database_url, "transaction") as url:
        with pytest.raises(BadParameter, match="work_mem"):
            await open_database(f"{url}&work_mem=7MB", SCHEMA, MIGRATIONS)
        (finding,) = await check_postgres(f"{url}&work_mem=7MB", "table", tmp_path)
        assert (finding.result, "work_mem" in finding.detail) == ("failed", True)
        for wrong in (url.replace("@", "x@"), url.replace("/test_", "/other_")):
            with pytest.raises(SettingsError, match="PAIGOW_DATABASE_URL is wrong"):
                await open_database(wrong, SCHEMA, MIGRATIONS)


async def test_migrate_leaves_nothing_in_the_poolers_sessions(database_url, monkeypatch):
    owner = f"owner_{secrets.token_hex(4)}"
    await query(database_url, f"CREATE ROLE {owner}")
    await query(database_url, f"CREATE SCHEMA {SCHEMA} AUTHORIZATION {owner}")
    async with pooled(database_url, "transaction") as url:
        monkeypatch.setenv("PAIGOW_DATABASE_URL", url)
        said = []
        await migrate_all(30, said.append)
        assert (len(said), await left_in_sessions(url)) == (3, set())
    owners = "SELECT DISTINCT tableowner FROM pg_tables WHERE schemaname = $1"
    assert [row[0] for row in await query(database_url, owners, SCHEMA)] == [owner]


@pytest.mark.usefixtures("no_shortcuts")
async def test_a_game_is_played_restored_and_archived_in_transaction_mode(database_url, tmp_path):
    archive = str(tmp_path / "archive")
    async with (
        pooled(database_url, "transaction") as url,
        Stack(bus="direct", database_url=url, env={"PAIGOW_ARCHIVE_URL": archive}) as stack,
        Client(stack.address, deadline=90) as client,
        seated(client) as (_, tables),
    ):
        await play_round(tables)
        findings = await check_postgres(stack.database_url("table"), "table", stack.keys_dir)
        assert {each.result for each in findings} == {"ok"}
        assert "through a pooler" in findings[0].detail
        await done("backup", tmp_path / "backup.zip", *at(stack))
        restore = "restore", tmp_path / "backup.zip", "--replace", *at(stack)
        assert "services are using this database" in await refusal(*restore)

        await asyncio.gather(*map(stack.stop, WITH_DATA))

        async def restored():
            return (await run(*restore)).exit_code == 0

        await eventually(restored, poll_seconds=0.5)
        await start(stack)
        await play_round(tables)
        stack.admin_database_url = database_url
        await every_reader_has_passed(stack)
        async with connected(url) as connection:
            assert (await archive_older(connection, None, 0)).rounds == 1
        assert (await reconciled(stack))["rounds_posted"] == 2
        assert (await done("admin", "rebuild", "seasons", "--data", stack.data))["equal"]
        leaders = (await done("leaders", "all", "--data", stack.data))["leaders"]
        assert [each["hands"] for each in leaders] == [2, 2]
        await done("audit", "export", "-o", tmp_path / "all.jsonl", "--data", stack.data)
        assert (await done("audit", "verify", tmp_path / "all.jsonl"))["wallets"]["players"] == 2
        assert await left_in_sessions(url) == set()
