"""Writes a backup: all three schemas as they were at one moment, and the keys."""

import contextlib
import os
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from paigow_runtime.database import Connection, enter_schema
from paigow_runtime.files import atomic_file
from paigow_runtime.keys import SECRET_RINGS, load_keyring
from paigow_table import ops as table_service
from paigow_tools.backup import archive, catalog
from paigow_tools.backup.age_keys import Recipient
from paigow_tools.backup.archive import BackupError, Manifest, Rows, Schema
from paigow_tools.backup.catalog import quoted
from paigow_tools.backup.encryption import encrypting
from paigow_tools.backup.site import Site, prepare_transaction
from paigow_tools.schemas import SCHEMAS

_SEQUENCES = """
    SELECT sequencename::text, pg_sequence_last_value(format('%I.%I', schemaname, sequencename))
    FROM pg_sequences WHERE schemaname = $1
"""


async def save_as(site: Site, path: Path, recipients: Sequence[Recipient] = ()) -> Manifest:
    """Saves a new file that only its owner can read. It has its name only once it is whole."""
    _require_new(path)
    with atomic_file(path, _rename_as_new) as file:
        return await save(site, file, recipients)


async def save(site: Site, file: IO[bytes], recipients: Sequence[Recipient] = ()) -> Manifest:
    async with site.reading() as connection:
        return await dump(connection, site.keys, file, recipients)


async def dump(
    connection: Connection, keys: Path, file: IO[bytes], recipients: Sequence[Recipient]
) -> Manifest:
    """Writes a backup, which is encrypted if there are recipients."""
    with encrypting(file, recipients) if recipients else contextlib.nullcontext(file) as output:
        return await _dump(connection, keys, output)


def _rename_as_new(draft: Path, path: Path) -> None:
    # A hard link would need no check, but many a backup's disk has none.
    _require_new(path)
    draft.rename(path)


def _require_new(path: Path) -> None:
    if os.path.lexists(path):
        raise BackupError(f"{path} exists, and a backup replaces nothing: choose a name")


async def _dump(connection: Connection, keys: Path, file: IO[bytes]) -> Manifest:
    await catalog.require_a_game(connection)
    tables = [quoted(s, table) for s in SCHEMAS for table in await catalog.tables_of(connection, s)]
    async with connection.transaction(isolation="repeatable_read", readonly=True):
        await prepare_transaction(connection)
        # This precedes the snapshot, in which a table that a migration rewrote would look empty.
        await connection.execute(f"LOCK {', '.join(tables)} IN ACCESS SHARE MODE")
        taken_at = await connection.fetchval("SELECT statement_timestamp()")
        # The keys are read after the snapshot, so that they include all that it needs.
        rings = {name: load_keyring(keys, name) for name in SECRET_RINGS}
        log = await enter_schema(connection, table_service.SCHEMA)
        await table_service.check_dealer_keys(log, rings["dealer"])
        with archive.create(file) as zipped:
            for name in rings:
                zipped.writestr(archive.key_member(name), (keys / f"{name}.json").read_bytes())
            manifest = Manifest(
                format="paigow-backup",
                version=archive.VERSION,
                taken_at=taken_at,
                schemas={name: await _dump_schema(connection, name, zipped) for name in SCHEMAS},
                keys=list(rings),
            )
            # It comes last, so that a backup that failed halfway has none.
            zipped.writestr(archive.MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


async def _dump_schema(connection: Connection, schema: str, zipped: zipfile.ZipFile) -> Schema:
    tables = await catalog.tables_of(connection, schema)
    del tables["migrations"]
    migrations = await connection.fetch(
        f"SELECT part, array_agg(number ORDER BY number) FROM {schema}.migrations GROUP BY part"
    )
    sequences = await connection.fetch(_SEQUENCES, schema)
    return Schema(
        migrations={row[0]: row[1] for row in migrations},
        sequences={name: value for name, value in sequences if value is not None},
        tables={
            table: await _dump_table(connection, schema, table, columns, zipped)
            for table, columns in tables.items()
        },
    )


async def _dump_table(
    connection: Connection, schema: str, table: str, columns: list[str], zipped: zipfile.ZipFile
) -> Rows:
    with zipped.open(archive.rows_member(schema, table), "w", force_zip64=True) as member:

        async def write(chunk: bytes) -> None:
            member.write(chunk)

        status = await connection.copy_from_table(
            table, schema_name=schema, columns=columns, output=write
        )
    return Rows(columns=columns, count=int(status.split()[-1]))
