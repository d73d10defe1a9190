"""Backs up to a store: encrypts, uploads, reads back, records that, and only then rotates."""

import contextlib
import hashlib
import tempfile
from collections.abc import Sequence
from typing import IO, NamedTuple

from paigow_runtime.database import Connection, Database, enter_schema
from paigow_runtime.objects import ObjectStore, StoreError
from paigow_table import ops as table_service
from paigow_tools.backup import catalog, stored
from paigow_tools.backup.age_keys import Recipient
from paigow_tools.backup.archive import BackupError, Manifest
from paigow_tools.backup.dump import dump
from paigow_tools.backup.rotation import Keep, kept
from paigow_tools.backup.site import Site


class Uploaded(NamedTuple):
    manifest: Manifest
    url: str
    size: int
    deleted: list[str]
    left_alone: int
    """These are the game's backups of other epochs, which are never rotated."""


async def back_up_to(
    store: ObjectStore, site: Site, recipients: Sequence[Recipient], keep: Keep
) -> Uploaded:
    with stored.using_a_store(), tempfile.TemporaryFile() as file:
        async with site.reading() as connection:
            async with connection.transaction():
                database = await _table_schema(connection)
                game, epoch = await table_service.game_and_epoch(database)
                last = await table_service.last_success(database, "backup")
            # A folder that was there last time, and is not now, may be a disk that is not mounted.
            if last.store != store.url:
                store.make_folder()
            # A store that is down should not cost Postgres a whole copy at each try.
            await stored.list_backups(store, game)
            manifest = await dump(connection, site.keys, file, recipients)
        path, size = stored.path_for(game, epoch, manifest.taken_at), file.tell()
        await _put_and_check(store, path, file)
    async with site.reading() as connection, connection.transaction():
        database = await _table_schema(connection)
        await table_service.record_chore(database, "backup", store.url, manifest.taken_at)
    try:
        deleted, left_alone = await _rotate(store, game, epoch, path, keep)
    except StoreError as error:
        raise BackupError(f"the backup is good, but old ones were not deleted: {error}") from None
    return Uploaded(manifest, f"{store.url}/{path}", size, deleted, left_alone)


async def _table_schema(connection: Connection) -> Database:
    await catalog.require_a_game(connection)
    if "chores" not in await catalog.tables_of(connection, table_service.SCHEMA):
        raise BackupError("the database is an older release's: upgrade it, or back up to a FILE")
    return await enter_schema(connection, table_service.SCHEMA)


async def _put_and_check(store: ObjectStore, path: str, file: IO[bytes]) -> None:
    sent, returned = hashlib.sha256(), hashlib.sha256()
    file.seek(0)
    while chunk := file.read(1 << 20):
        sent.update(chunk)
    file.seek(0)
    await store.put(path, file)
    try:
        async for chunk in store.chunks(path):
            returned.update(chunk)
        if returned.digest() != sent.digest():
            raise StoreError(f"{store.url}/{path} was read back, and is not what was written")
        line = f"{sent.hexdigest()}  {path.rpartition('/')[2]}\n"
        await store.put(path + stored.CHECKED, line.encode())
    except StoreError:
        with contextlib.suppress(StoreError):
            await store.delete(path)
        raise


async def _rotate(
    store: ObjectStore, game: str, epoch: str, new: str, keep: Keep
) -> tuple[list[str], int]:
    """Deletes only within this epoch.

    Another's backups hold what a restore took back, or belong to the game that this is a copy of.
    """
    found = await stored.list_backups(store, game)
    ours = [each for each in found if each.epoch == epoch]
    # One that was never read back takes no good one's place.
    wanted = kept([each.taken_at for each in ours if each.is_checked], keep)
    wanted |= kept([each.taken_at for each in ours], keep)
    doomed = [each.path for each in ours if each.taken_at not in wanted and each.path != new]
    for path in doomed:
        await store.delete(path + stored.CHECKED)
        await store.delete(path)
    return doomed, len(found) - len(ours)
