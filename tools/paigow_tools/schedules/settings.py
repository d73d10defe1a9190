"""Reads which chores `paigow up` is to run, and refuses a wrong setting before anything starts."""

import os
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field
from pydantic_settings import BaseSettings

from paigow_runtime.durations import Duration
from paigow_runtime.objects import store_url
from paigow_runtime.settings import PREFIX, Settings, SettingsError, load_settings
from paigow_table.ops import Chore
from paigow_tools.backup.age_keys import read_recipients
from paigow_tools.backup.rotation import DEFAULT_KEEP, parse_keep

# The first setting of each pair is of no use without the second, so one is likely misspelt.
_NEEDS = (
    ("backup_url", "backup_recipients"),
    ("backup_recipients", "backup_url"),
    ("backup_every", "backup_url"),
    ("backup_keep", "backup_url"),
    ("archive_older_than", "archive_url"),
    ("archive_every", "archive_older_than"),
)


def _recipients(text: str) -> str:
    read_recipients([text])
    return text


def _keep(text: str) -> str:
    parse_keep(text)
    return text


class ScheduleSettings(BaseSettings):
    model_config = Settings.model_config

    backup_url: Annotated[str, AfterValidator(store_url)] | None = Field(
        None, description="The folder or bucket for [backups](backup.md#to-a-store). Turns them on."
    )
    backup_recipients: Annotated[str, AfterValidator(_recipients)] | None = Field(
        None, description="The public keys that they are encrypted to, or files of them."
    )
    backup_every: Duration = Field("1d", description="The time between backups.")  # type: ignore[assignment]
    backup_keep: Annotated[str, AfterValidator(_keep)] = Field(
        DEFAULT_KEEP, description="Which backups [rotation](backup.md#rotation) keeps."
    )
    archive_url: Annotated[str, AfterValidator(store_url)] | None = Field(
        None, description="The folder or bucket that the archiver writes to."
    )
    archive_older_than: Duration | None = Field(
        None,
        description="The age at which rounds move there, such as `30d`. Turns the archiver on.",
    )
    archive_every: Duration = Field("1h", description="The time between its passes.")  # type: ignore[assignment]


class Schedule(NamedTuple):
    chore: Chore
    arguments: list[str]
    store: str
    period: int


def read_schedules() -> list[Schedule]:
    settings = load_settings(ScheduleSettings)
    for one, other in _NEEDS:
        if one in settings.model_fields_set and other not in settings.model_fields_set:
            raise SettingsError(f"{PREFIX}{one.upper()} needs {PREFIX}{other.upper()} too")
    for url in (settings.backup_url, settings.archive_url):
        if url and os.path.isfile(url):  # noqa: PTH113 - a closed folder must not raise
            raise SettingsError(f"{url} is a file, and a store must be a folder or a bucket")
    schedules = []
    if settings.backup_url:
        schedules.append(Schedule("backup", ["backup"], settings.backup_url, settings.backup_every))
    if settings.archive_url and settings.archive_older_than:
        arguments = ["admin", "archive", f"--older-than={settings.archive_older_than}s"]
        schedules.append(
            Schedule("archive", arguments, settings.archive_url, settings.archive_every)
        )
    return schedules


def periods_for_services(schedules: list[Schedule]) -> dict[str, str]:
    """Returns the variables by which the table service knows when a chore is late."""
    return {f"{PREFIX}{each.chore.upper()}_EVERY": f"{each.period}s" for each in schedules}
