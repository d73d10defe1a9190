"""The settings of `paigow up`'s schedules, and a schedule at work beside a stack."""

import asyncio
import contextlib

import psutil
import pytest
from pyrage import x25519

from paigow_runtime.settings import SettingsError
from paigow_tools.doctor.variables import check_spelling
from paigow_tools.schedules import keeping
from paigow_tools.schedules.keeping import keep_schedule
from paigow_tools.schedules.settings import periods_for_services, read_schedules
from paigow_tools.stack.job import NICENESS
from tests.support.playing import query
from tests.support.waiting import eventually
from tests.tools.backup.operating import refusal

SECRET = x25519.Identity.generate()
BACKUPS = {"BACKUP_URL": "/backups", "BACKUP_RECIPIENTS": str(SECRET.to_public())}


@pytest.fixture
def setting(monkeypatch):
    def set_all(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"PAIGOW_{name}", str(value))

    return set_all


def test_nothing_is_scheduled_until_it_is_asked_for(setting):
    setting(ARCHIVE_URL="/old", BACKUP_URL="")
    assert read_schedules() == []
    setting(**BACKUPS, ARCHIVE_OLDER_THAN="30 days")
    periods = {"PAIGOW_BACKUP_EVERY": "86400s", "PAIGOW_ARCHIVE_EVERY": "3600s"}
    assert periods_for_services(read_schedules()) == periods
    assert [each.result for each in check_spelling()] == ["ok"]


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"BACKUP_URL": "/backups"}, "BACKUP_URL needs PAIGOW_BACKUP_RECIPIENTS"),
        ({"BACKUP_EVERY": "1d"}, "BACKUP_EVERY needs PAIGOW_BACKUP_URL"),
        ({"ARCHIVE_OLDER_THAN": "30d"}, "needs PAIGOW_ARCHIVE_URL"),
        (BACKUPS | {"BACKUP_EVERY": "24"}, "BACKUP_EVERY is wrong: '24' is not a time"),
        (BACKUPS | {"BACKUP_KEEP": "0"}, "BACKUP_KEEP is wrong: it keeps no backup"),
        (BACKUPS | {"BACKUP_URL": "ftp://host/a"}, "BACKUP_URL is wrong: must be a folder"),
        (BACKUPS | {"BACKUP_URL": __file__}, "is a file"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_cause(variables, cause, setting):
    setting(**variables)
    with pytest.raises(SettingsError, match=cause):
        read_schedules()


async def test_up_starts_nothing_with_a_secret_key_for_a_recipient(setting, tmp_path):
    setting(BACKUP_URL=tmp_path, BACKUP_RECIPIENTS=SECRET)
    told = await refusal("up", "--data", tmp_path / "data")
    assert "is a secret key" in told and str(SECRET) not in told
    assert not list(tmp_path.iterdir())


async def test_a_schedule_rides_out_failures_and_a_restart_repeats_and_skips_nothing(
    start_stack, setting, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(keeping, "LOOK_SECONDS", 0.1)
    monkeypatch.setattr(keeping, "FIRST_RETRY_SECONDS", 0.1)
    setting(**BACKUPS | {"BACKUP_URL": tmp_path / "disk/store"})
    [schedule], said = read_schedules(), []

    def has_said(words):
        said.extend(capsys.readouterr().err.splitlines())
        return sum(words in line for line in said)

    @contextlib.asynccontextmanager
    async def scheduled():
        task = asyncio.create_task(keep_schedule(stack, schedule))
        try:
            yield
        finally:
            task.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await task

    async def age_by(column, time):
        statement = f"UPDATE paigow_table.chores SET {column} = {column} - interval '{time}'"
        await query(stack.admin_database_url, statement)

    def runs():
        return log.read_text().count("paigow backup\n")

    def low_priority_backups():
        with contextlib.suppress(psutil.Error):
            children = [each for each in psutil.Process().children() if each.nice() >= NICENESS]
            return [each for each in children if "backup" in each.cmdline()]

    (tmp_path / "disk").write_text("A file is in the way.")
    async with start_stack(env=periods_for_services([schedule])) as stack:
        log = stack.data / "logs/backup.log"
        await age_by("expected_since", "49h")
        async with scheduled():
            await eventually(lambda: log.exists() and log.read_text().count("Error") >= 2, 180)
            (tmp_path / "disk").unlink()
            await eventually(lambda: has_said("works again"), 180)
        assert has_said("backup failed (exit status 1): Error: cannot make") == 1
        assert has_said("no good backup in the 2 days") == 1
        assert len(list(tmp_path.rglob("*.age"))) == 1

        before, looks = runs(), []
        look = keeping.table_service.last_success
        monkeypatch.setattr(
            keeping.table_service, "last_success", lambda *a: looks.append(1) or look(*a)
        )
        await age_by("done_at", "12h")
        async with scheduled():
            await eventually(lambda: len(looks) >= 2)
        assert runs() == before

        await age_by("done_at", "12h")
        async with scheduled():
            [child] = await eventually(low_priority_backups, 180, poll_seconds=0.01)
        assert (runs(), child.is_running()) == (before + 1, False)
