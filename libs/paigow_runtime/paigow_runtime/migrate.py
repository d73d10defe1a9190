"""Applies numbered SQL migrations, safely when replicas start together.

A file `0007_name.sql` that older code can live with says so in a line `-- usable from 5`: code
that knows migration 5 or later may then run on it. Any other newer schema is refused.
"""

import logging
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import asyncpg

from paigow_runtime.outages import Outage
from paigow_runtime.settings import SettingsError

log = logging.getLogger(__name__)

# While a migration waits for a lock, as behind a backup, all play waits behind the migration.
LOCK_SECONDS = 0.25

_USABLE_FROM = re.compile(r"^-- usable from (\d+)$", re.MULTILINE)
_LEDGER = """
    CREATE TABLE IF NOT EXISTS migrations (
        part text,
        number integer,
        usable_from integer NOT NULL,
        applied_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (part, number)
    )
"""


async def migrate(
    connection: "asyncpg.Connection[asyncpg.Record]",
    schema: str,
    folders: dict[str, Path],
    *,
    only: Mapping[str, Collection[int]] | None = None,
) -> None:
    """Applies all the migrations that a schema lacks, or none. `folders` has each part's files.

    `only` names those to apply, for a schema as an earlier release had it.
    """
    async with connection.transaction():
        await connection.execute("SELECT pg_advisory_xact_lock(hashtext($1))", schema)
        # IF NOT EXISTS would ask for a right on the database that a service's role lacks.
        if not await connection.fetchval("SELECT 1 FROM pg_namespace WHERE nspname = $1", schema):
            await connection.execute(f'CREATE SCHEMA "{schema}"')
        await connection.execute(f'SET LOCAL search_path = "{schema}"; {_LEDGER}')
        await connection.execute(f"SET LOCAL lock_timeout = '{LOCK_SECONDS:g}s'")
        for part, folder in folders.items():
            files = migration_files(folder)
            if only is not None:
                files = {number: files[number] for number in only.get(part, ())}
            await _migrate_part(connection, schema, part, files)
        await connection.execute("SET LOCAL lock_timeout = DEFAULT")


def migration_files(folder: Path) -> dict[int, Path]:
    return {int(path.name.partition("_")[0]): path for path in folder.glob("[0-9]*.sql")}


def missing_migration(applied: Iterable[asyncpg.Record], known: Iterable[int]) -> int | None:
    """Returns the migration that a release must know to use this part, if this one does not."""
    needed: int = max((row["usable_from"] for row in applied), default=0)
    return needed if needed > max(known, default=0) else None


async def _migrate_part(
    connection: "asyncpg.Connection[asyncpg.Record]", schema: str, part: str, files: dict[int, Path]
) -> None:
    rows = await connection.fetch("SELECT * FROM migrations WHERE part = $1", part)
    if needed := missing_migration(rows, files):
        raise SettingsError(
            f"the schema {schema} needs a release with {part} migration {needed}, "
            f"and this one stops at {max(files)}: upgrade paigow"
        )
    for number in sorted(files.keys() - {row["number"] for row in rows}):
        sql = files[number].read_text("utf-8")
        try:
            await connection.execute(sql)
        except asyncpg.LockNotAvailableError:
            raise Outage(f"{files[number].name} waits for a table that is in long use") from None
        declared = _USABLE_FROM.search(sql)
        await connection.execute(
            "INSERT INTO migrations (part, number, usable_from) VALUES ($1, $2, $3)",
            part,
            number,
            int(declared[1]) if declared else number,
        )
        log.info("migrated", extra={"part": part, "file": files[number].name})
