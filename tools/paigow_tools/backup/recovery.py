"""Brings a game back into play, in three ways. Each is one transaction: all of it, or nothing."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import asyncpg

from paigow_api import Refusal
from paigow_lobby import ops as lobby
from paigow_runtime.database import Connection, Database
from paigow_runtime.keys import Keyring, ensure_keys, load_keyring
from paigow_runtime.migrate import migrate
from paigow_runtime.outages import Outage
from paigow_table import ops as table_service
from paigow_tools.backup import catalog
from paigow_tools.backup.archive import Backup, BackupError, BadBackup
from paigow_tools.backup.key_files import plan_keys, saved_rings
from paigow_tools.backup.load import act_as_owner, holds_a_game, load, require_loadable
from paigow_tools.backup.segments import Segments, look_for_segments
from paigow_tools.backup.site import (
    DatabaseFailed,
    Site,
    new_database,
    prepare_transaction,
    writing_keys,
)
from paigow_tools.schemas import MIGRATIONS, SCHEMAS
from paigow_tools.stack import replacement, staged_keys
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.disk import require_room
from paigow_tools.stack.messages import one_line, say
from paigow_tools.stack.postgres import has_cluster

_SERVICES_CONNECTED = """
    SELECT DISTINCT application_name FROM pg_stat_activity
    WHERE datname = current_database() AND split_part(application_name, ' ', 1) = ANY($1)
        -- A pooler's sessions outlast the services, which would have used one just now.
        AND (application_name = ANY($1) OR state IS DISTINCT FROM 'idle'
            OR state_change > clock_timestamp() - interval '5 s')
    ORDER BY 1
"""


class Recovery(NamedTuple):
    resets: table_service.Resets
    sessions_ended: int = 0
    keys_set_aside: Path | None = None
    lost_keys: tuple[str, ...] = ()
    database_set_aside: Path | None = None
    repeated: Mapping[str, int] | None = None
    """The acts that were carried over from the replaced game, by kind, if it was read."""
    segments: Segments = Segments()


LookForSegments = Callable[[Database], Awaitable[Segments]]


class _Choices(NamedTuple):
    replace: bool
    repeat: bool
    look: LookForSegments


def check(backup: Backup) -> None:
    """Raises `BackupError` unless this release could restore the backup. It changes nothing."""
    require_loadable(backup)
    saved_rings(backup)


async def restore(
    site: Site,
    backup: Backup,
    *,
    replace: bool,
    repeat: bool = True,
    look: LookForSegments = look_for_segments,
) -> Recovery:
    """`look` is given the loaded catalogue before any table is read, and may stop the restore."""
    check(backup)
    choices = _Choices(replace, repeat, look)
    if site.data and not site.url:
        require_room(site.data)
    async with site.held() as folder:
        has_its_own = folder and site.url is None and has_cluster(folder.path)
        try:
            return await _restore_in_place(site, folder, backup, choices)
        except DatabaseFailed as failure:
            if not (folder and has_its_own):
                raise
            require_room(folder.path)
            if not replace:
                raise BackupError(f"{failure}; --replace builds a new database") from None
            say(f"Building a new database, since the old one cannot be used: {failure}")
        return await _restore_beside(site, folder, backup, choices._replace(repeat=False))


async def _restore_in_place(
    site: Site, folder: DataFolder | None, backup: Backup, choices: _Choices
) -> Recovery:
    async with site.opened(folder, may_be_new=True) as connection:
        try:
            recovery = await _fill(connection, site.keys, backup, choices)
        except BackupError:
            staged_keys.drop(site.keys)
            raise
        with writing_keys(site.keys):
            await staged_keys.settle(site.keys, connection)
    return recovery


async def _restore_beside(
    site: Site, folder: DataFolder, backup: Backup, choices: _Choices
) -> Recovery:
    """Restores into a new Postgres. The damaged one is moved only once that is whole, and kept."""
    staged_keys.drop(site.keys)
    try:
        async with new_database(folder) as connection:
            recovery = await _fill(connection, site.keys, backup, choices)
        aside = replacement.decide(folder.path)
    finally:
        replacement.settle(folder.path)
    with writing_keys(site.keys):
        staged_keys.settle_for(site.keys, recovery.resets.epoch)
    return recovery._replace(database_set_aside=aside)


async def _fill(
    connection: Connection, folder: Path, backup: Backup, choices: _Choices
) -> Recovery:
    """Commits the backup's data, with its keys staged in `folder`."""
    keys, (replace, repeat, look) = plan_keys(backup, folder), choices
    async with _with_services_stopped(connection):
        if not replace and await holds_a_game(connection):
            raise BackupError("the database already holds a game: --replace discards it for good")
        if not replace and keys.foreign:
            raise BackupError(
                f"{folder / keys.foreign[0]}.json is another game's, or cannot be read: "
                "--replace sets it aside"
            )
        sanctions = await _read_sanctions(connection) if replace and repeat else None
        await load(connection, backup)
        recovery = await _begin_epoch(
            connection, keys.rings["dealer"], backup.manifest.taken_at, look
        )
        if sanctions is not None:
            await _migrated(connection, lobby.SCHEMA)
            recovery = recovery._replace(
                repeated=await lobby.repeat_sanctions(connection, sanctions)
            )
        with writing_keys(folder):
            return recovery._replace(keys_set_aside=keys.stage(recovery.resets.epoch))


async def _read_sanctions(connection: Connection) -> lobby.Sanctions | None:
    if "acts" not in await catalog.tables_of(connection, lobby.SCHEMA):
        return None
    try:
        # Damage may be the very reason for the restore, and must not stop it.
        async with connection.transaction():
            await act_as_owner(connection, lobby.SCHEMA)
            sanctions = await lobby.read_sanctions(connection)
            await connection.execute("SET LOCAL ROLE NONE")
    except asyncpg.PostgresError as error:
        say(f"The bans and erasures of the replaced game cannot be read: {one_line(error)}")
        return None
    return sanctions


async def draw_new_epoch(site: Site) -> Recovery:
    async with site.changing() as connection, _with_services_stopped(connection):
        await catalog.require_a_game(connection)
        return await _begin_epoch(
            connection, load_keyring(site.keys, "dealer"), None, look_for_segments
        )


async def give_up_dealer_key(site: Site) -> Recovery:
    async with (
        site.changing() as connection,
        _with_services_stopped(connection, [table_service.SCHEMA]),
    ):
        await catalog.require_a_game(connection)
        if not (site.keys / "dealer.json").exists():
            with writing_keys(site.keys):
                ensure_keys(site.keys)
        ring = load_keyring(site.keys, "dealer")
        database = await _migrated(connection, table_service.SCHEMA)
        lost, resets = await table_service.give_up_lost_keys(database, ring)
        if not lost:
            raise BackupError("dealer.json has every key that the database needs: none is lost")
        await table_service.require_dealer_keys(database, ring)
        return Recovery(resets, lost_keys=tuple(lost))


async def _begin_epoch(
    connection: Connection, ring: Keyring, kept_until: datetime | None, look: LookForSegments
) -> Recovery:
    database = await _migrated(connection, table_service.SCHEMA)
    await table_service.require_dealer_keys(database, ring)
    segments = await look(database)
    resets = await table_service.begin_epoch(database, ring, kept_until)
    # A sign-out or a new password may be among what was lost.
    ended = await lobby.sign_out_accounts(await act_as_owner(connection, lobby.SCHEMA))
    return Recovery(resets, sessions_ended=ended, segments=segments)


@contextlib.asynccontextmanager
async def _with_services_stopped(
    connection: Connection, schemas: Sequence[str] = SCHEMAS
) -> AsyncIterator[None]:
    """Runs a transaction that commits only if no service of these schemas is connected."""
    await _require_stopped(connection, schemas)
    try:
        async with connection.transaction():
            await prepare_transaction(connection)
            yield
            await connection.execute("SELECT pg_stat_clear_snapshot()")
            await _require_stopped(connection, schemas)
    except (table_service.BrokenLog, table_service.UnknownEvent, Outage, Refusal) as error:
        kind = BadBackup if isinstance(error, table_service.BrokenLog) else BackupError
        raise kind(f"cannot go on, and no data was changed: {error}") from None


async def _require_stopped(connection: Connection, schemas: Sequence[str]) -> None:
    if rows := await connection.fetch(_SERVICES_CONNECTED, schemas):
        names = ", ".join(row[0].removeprefix("paigow_") for row in rows)
        raise BackupError(f"services are using this database ({names}): stop all their replicas")


async def _migrated(connection: Connection, schema: str) -> Database:
    database = await act_as_owner(connection, schema)
    await migrate(connection, schema, MIGRATIONS[schema])
    return database
