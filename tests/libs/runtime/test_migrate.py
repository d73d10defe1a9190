import asyncio

import asyncpg
import pytest

from paigow_runtime.database import open_database
from paigow_runtime.settings import SettingsError
from tests.support.playing import query
from tests.support.waiting import eventually


async def start(url, folder):
    await (await open_database(url, "demo", {"demo": folder})).close()


async def test_replicas_that_start_together_apply_each_migration_once(database_url, tmp_path):
    (tmp_path / "0001_table.sql").write_text("CREATE TABLE t (n int); SELECT pg_sleep(0.2)")
    (tmp_path / "0002_row.sql").write_text("INSERT INTO t VALUES (1)")
    await asyncio.gather(*(start(database_url, tmp_path) for _ in range(5)))
    assert len(await query(database_url, "SELECT * FROM demo.t")) == 1


async def test_a_failed_migration_leaves_nothing_behind(database_url, tmp_path):
    (tmp_path / "0001_table.sql").write_text("CREATE TABLE t (n int)")
    (tmp_path / "0002_fault.sql").write_text("SELECT 1 / 0")
    with pytest.raises(asyncpg.DivisionByZeroError):
        await start(database_url, tmp_path)
    assert not await query(database_url, "SELECT FROM pg_tables WHERE schemaname = 'demo'")


async def test_older_code_runs_on_a_newer_schema_only_if_that_says_so(database_url, tmp_path):
    async def upgrade_and_roll_back(name, sql):
        (tmp_path / name).write_text(sql)
        await start(database_url, tmp_path)
        (tmp_path / name).unlink()
        await start(database_url, tmp_path)

    (tmp_path / "0001_table.sql").write_text("CREATE TABLE t (n int)")
    await upgrade_and_roll_back("0002_add.sql", "-- usable from 1\nALTER TABLE t ADD m int")
    with pytest.raises(SettingsError, match="migration 3, and this one stops at 1"):
        await upgrade_and_roll_back("0003_drop.sql", "ALTER TABLE t DROP n")


async def test_a_migration_behind_a_backup_gives_way_to_play(database_url, tmp_path, caplog):
    (tmp_path / "0001_table.sql").write_text("CREATE TABLE t (n int)")
    await start(database_url, tmp_path)
    (tmp_path / "0002_add.sql").write_text("ALTER TABLE t ADD m int")
    backup = await asyncpg.connect(database_url)
    await backup.execute("BEGIN; LOCK demo.t IN ACCESS SHARE MODE")
    migration = asyncio.create_task(start(database_url, tmp_path))
    await eventually(lambda: caplog.records)
    assert "0002_add.sql waits" in caplog.records[0].cause
    await query(database_url, "INSERT INTO demo.t VALUES (1)")
    await backup.close()
    await migration
    assert await query(database_url, "SELECT m FROM demo.t")
