"""Checks the settings of the schedules, and that the backup and the archiver keep to them."""

import asyncpg

from paigow_runtime.database import connected_to_schema
from paigow_runtime.outages import OUTAGES
from paigow_runtime.settings import SettingsError
from paigow_table import ops as table_service
from paigow_table.settings import TableSettings
from paigow_tools.doctor.findings import TIMEOUT_SECONDS, Finding, failed, ok, warning
from paigow_tools.output.chore_status import chore_sentence, is_late
from paigow_tools.schedules.settings import read_schedules


def check_schedules() -> list[Finding]:
    try:
        read_schedules()
    except SettingsError as error:
        return [failed("schedules", str(error), "See Schedules in docs/running.md.")]
    return []


async def check_chores(settings: TableSettings) -> list[Finding]:
    if not settings.chore_periods:
        return []
    url = settings.database_url.get_secret_value()
    limits = {"timeout": TIMEOUT_SECONDS, "command_timeout": TIMEOUT_SECONDS}
    try:
        async with connected_to_schema(url, table_service.SCHEMA, **limits) as database:
            chores = await table_service.describe_chores(database, settings.chore_periods)
    except (asyncpg.PostgresError, *OUTAGES):
        return []  # The checks of Postgres and of the schema say why.
    return [
        warning(each.name, chore_sentence(each), f"Read why in the log of the {each.name} job.")
        if is_late(each)
        else ok(each.name, chore_sentence(each))
        for each in chores
    ]
