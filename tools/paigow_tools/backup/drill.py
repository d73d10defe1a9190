"""Restores a backup into a scratch stack, and verifies and reconciles it there."""

import asyncio
import contextlib
import math
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from paigow_api import Refusal
from paigow_api.v1.audit_pb2 import Selection
from paigow_runtime.database import Database, connected_to_schema
from paigow_runtime.settings import PREFIX, SettingsError
from paigow_table import ops as table_service
from paigow_tools.audit.checks.verdict import Verdict
from paigow_tools.audit.checks.verify import verify
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.live.download import download
from paigow_tools.audit.live.reconcile import Reconciliation, reconcile
from paigow_tools.backup import recovery
from paigow_tools.backup.age_keys import read_identities
from paigow_tools.backup.archive import Backup, BackupError, BadBackup, Manifest
from paigow_tools.backup.segments import Segments, look_for_segments
from paigow_tools.backup.site import Site
from paigow_tools.backup.sources import open_backup
from paigow_tools.errors import CannotRun
from paigow_tools.stack import Stack, StackError
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.messages import one_line
from paigow_tools.stack.postgres import Postgres
from paigow_tools.stack.running import KEYS
from paigow_tools.staff.login import Login
from paigow_tools.staff.tokens import sign_token

# Settlement must first post what it was behind by when the backup was taken.
SETTLE_SECONDS = 300
TOKEN_SECONDS = 7 * 86_400
# The services only ever read the archive.
INHERITED = f"{PREFIX}ARCHIVE_URL"


@dataclass
class Drilled:
    """What a drill found. A step that was not reached leaves its part empty."""

    name: str = ""
    manifest: Manifest | None = None
    problem: str = ""
    """Why the backup could not be restored."""
    segments: Segments = field(default_factory=Segments)
    reconciliation: Reconciliation | None = None
    verdict: Verdict | None = None

    @property
    def is_sound(self) -> bool:
        return all(each and each.is_sound for each in (self.reconciliation, self.verdict))

    @property
    def is_behind(self) -> bool:
        return bool(self.reconciliation and self.reconciliation.lagging)


def drill(source: str, identity_files: Iterable[Path], keys: Collection[bytes]) -> Drilled:
    """Raises `CannotRun` unless it can tell. `keys` are public keys to hold the backup to."""
    drilled = Drilled()
    try:
        with open_backup(source, partial(read_identities, identity_files)) as backup:
            drilled.name, drilled.manifest = backup.path, backup.manifest
            _audit(backup, keys, drilled)
    except BadBackup as problem:
        drilled.problem = str(problem)
    except (StackError, SettingsError, Refusal, Unreadable, OSError) as error:
        raise CannotRun(one_line(error)) from error
    return drilled


def _audit(backup: Backup, keys: Collection[bytes], drilled: Drilled) -> None:
    with asyncio.Runner() as loop:
        cleanup = contextlib.AsyncExitStack()
        try:
            scratch = loop.run(cleanup.enter_async_context(DataFolder()))
            export = scratch.path / "export.jsonl.gz"
            loop.run(_restore_and_export(backup, scratch, export, drilled))
            # This is outside the loop, where Ctrl-C would have to wait for it.
            drilled.verdict = verify(export, keys=keys)
        finally:
            loop.run(cleanup.aclose())


def scratch_environment(ours: Mapping[str, str]) -> dict[str, str]:
    """Leaves out every setting that could lead a service to the real game or its surroundings."""
    theirs = {
        name: value
        for name, value in ours.items()
        if name.upper() == INHERITED or not name.upper().startswith((PREFIX, "PG", "OTEL_"))
    }
    return theirs | {f"{PREFIX}SIGN_CHECKPOINTS": "false"}


async def _restore_and_export(
    backup: Backup, scratch: DataFolder, export: Path, drilled: Drilled
) -> None:
    async def require_segments(database: Database) -> Segments:
        drilled.segments = segments = await look_for_segments(database, read_bytes=math.inf)
        if segments.are_damaged:
            raise BadBackup("it needs segments that the archive does not have")
        if segments.needed and segments.unchecked:
            raise BackupError(segments.why_unchecked)
        return segments

    postgres, data = Postgres(scratch), scratch.path / "game"
    try:
        await postgres.start()
        url = postgres.url()
        await recovery.restore(
            Site(data / KEYS, data, url), backup, replace=False, look=require_segments
        )
        async with connected_to_schema(url, table_service.SCHEMA) as database:
            await table_service.return_to_signed_epoch(database)
        inherited = scratch_environment(os.environ)
        async with Stack(data, bus="direct", database_url=url, inherited=inherited) as stack:
            token = sign_token(stack.keys_dir, "auditor", "drill", TOKEN_SECONDS).token
            async with Login(stack.address, token).connect() as auditor:
                drilled.reconciliation = await reconcile(auditor, SETTLE_SECONDS)
                await download(auditor, Selection(), export, format=2)
    finally:
        await postgres.kill()
