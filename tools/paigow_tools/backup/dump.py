"""Writes a backup: all three schemas as they were at one moment, and the keys."""

import zipfile
from pathlib import Path
from typing import IO

from paigow_runtime.keys import SECRET_RINGS, load_keyring
from paigow_table.store.dealer_keys import check_dealer_keys
from paigow_tools.backup import archive, catalog
from paigow_tools.backup.archive import Manifest, Rows, Schema
from paigow_tools.backup.catalog import SCHEMAS, TABLE, quoted
from paigow_tools.backup.site import Connection

_SEQUENCES = """
    SELECT sequencename::text, pg_sequence_last_value(format('%I.%I', schemaname, sequencename))
    FROM pg_sequences WHERE schemaname = $1
"""


async def dump(connection: Connection, keys: Path, file: IO[bytes]) -> Manifest:
    await catalog.require_a_game(connection)
    tables = [quoted(s, table) for s in SCHEMAS for table in await catalog.tables_of(connection, s)]
    async with connection.transaction(isolation="repeatable_read", readonly=True):
        # Before the snapshot, in which a table that a migration then rewrote would look empty.
        await connection.execute(f"LOCK {', '.join(tables)} IN ACCESS SHARE MODE")
        taken_at = await connection.fetchval("SELECT statement_timestamp()")
        # The keys after the snapshot, so that none that it needs is newer than they are.
        rings = {name: load_keyring(keys, name) for name in SECRET_RINGS}
        used = await connection.fetch(f"SELECT key_id FROM {TABLE}.dealer_keys")
        check_dealer_keys([row[0] for row in used], rings["dealer"])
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
            # Last, so that a backup that failed halfway has none.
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
