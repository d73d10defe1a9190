"""Checks that the archive has the segments that the database relies on."""

import asyncpg

from paigow_runtime.admin import roll_call
from paigow_runtime.archive import files
from paigow_runtime.archive.shelves import any_shelved_segment
from paigow_runtime.database import Database, connected_to_schema
from paigow_runtime.objects import Missing, ObjectStore, StoreError
from paigow_runtime.outages import OUTAGES
from paigow_runtime.settings import StatefulSettings
from paigow_settlement import ops as settlement
from paigow_table import ops as table_service
from paigow_tools.archive.comparison import Comparison, compare
from paigow_tools.doctor.findings import TIMEOUT_SECONDS, Finding, failed, ok, warning
from paigow_tools.output.text import counted

SCHEMAS = {"table": table_service.SCHEMA, "settlement": settlement.SCHEMA}
SEGMENTS_NAMED = 10
SILENCE_SECONDS = TIMEOUT_SECONDS / 2

_PUT_BACK = "Put the files back from a copy of the store. Until then their rounds cannot be read."


async def check_archive(
    service: str, settings: StatefulSettings, *, asks_replicas: bool
) -> list[Finding]:
    """With `asks_replicas`, an unset URL is taken from the service's running replicas."""
    if service not in SCHEMAS:
        return []
    database_url = settings.database_url.get_secret_value()
    limits = {"timeout": TIMEOUT_SECONDS, "command_timeout": TIMEOUT_SECONDS}
    try:
        async with connected_to_schema(database_url, SCHEMAS[service], **limits) as database:
            return await _check(database, service, settings.archive_url, asks_replicas)
    except StoreError as error:
        fix = "Start the store, or correct PAIGOW_ARCHIVE_URL and the store's credentials."
        return [failed("archive", str(error), fix)]
    except (asyncpg.PostgresError, *OUTAGES):
        return []  # The checks of Postgres and of the schema say why.


async def _check(
    database: Database, service: str, url: str | None, asks_replicas: bool
) -> list[Finding]:
    segment = await any_shelved_segment(database)
    replicas = [each for each in await roll_call.present(database) if each.service == service]
    if asks_replicas and segment and not url:
        url = next((each.archive_url for each in replicas if each.archive_url), None)
    if not url:
        detail = "old rounds are in an archive, and PAIGOW_ARCHIVE_URL is not set"
        fix = "Set it to that folder or bucket, for the table service and settlement."
        return [failed("archive", detail, fix)] if segment else []
    found = [
        failed(
            "archive",
            f"the {service} replica {each.name} reads {each.archive_url or 'none'}, not {url}",
            "Start every replica of the table service and settlement with one PAIGOW_ARCHIVE_URL.",
        )
        for each in replicas
        if segment and each.archive_url != url
    ]
    store = ObjectStore(url, silence_seconds=SILENCE_SECONDS)
    if not segment and store.is_unmade_folder:
        return [ok("archive", f"nothing has moved to {url} yet")]
    if service == "table":
        return found + _described(await compare(database, store), url)
    # Only the table service has the catalogue, but settlement has credentials of its own.
    try:
        if segment:
            await store.get(files.segment_path(segment), 0, 1)
    except Missing:
        return [*found, failed("archive", _named([segment], f"missing from {url}"), _PUT_BACK)]
    return found


def _described(compared: Comparison, url: str) -> list[Finding]:
    found = []
    if compared.missing:
        is_all = len(compared.missing) == compared.segments
        fix = f"{'Check that PAIGOW_ARCHIVE_URL names the right store. ' * is_all}{_PUT_BACK}"
        found.append(failed("archive", _named(compared.missing, f"missing from {url}"), fix))
    if compared.changed:
        found.append(failed("archive", _named(compared.changed, f"changed in {url}"), _PUT_BACK))
    if not found:
        held = f"{counted(compared.rounds, 'round')} in {counted(compared.segments, 'segment')}"
        detail = f"{url} has {held}, of which {compared.read:,} were read and hashed"
        found.append(
            ok("archive", detail if compared.segments else f"nothing has moved to {url} yet")
        )
    if compared.unsealed:
        fix = "Put the files in seals/ back from a copy of the store. The audit reports their loss."
        found.append(warning("archive", _named(compared.unsealed, "without a seal"), fix))
    if newer := [seal.segment for seal in compared.newer]:
        fix = (
            "That is as it should be after a restore. If there was none, two games share the store."
        )
        found.append(warning("archive", _named(newer, "sealed, and not this database's"), fix))
    if compared.abandoned:
        how = "unused, as an archiver leaves them when it is stopped or still at work"
        found.append(ok("archive", _named(compared.abandoned, how)))
    return found


def _named(names: list[str], how: str) -> str:
    listed = ", ".join(names[:SEGMENTS_NAMED]) + ", …" * (len(names) > SEGMENTS_NAMED)
    return f"{counted(len(names), 'segment is', 'segments are')} {how}: {listed}"
