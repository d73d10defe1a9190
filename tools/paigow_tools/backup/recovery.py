"""The three ways back into play. Each is one transaction, so a failure changes no data."""

import contextlib
from collections.abc import AsyncIterator, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from paigow_runtime.database import Database
from paigow_runtime.keys import Keyring, ensure_keys, load_keyring
from paigow_runtime.migrate import migrate
from paigow_runtime.outages import Outage
from paigow_table.domain.evolve import UnknownEvent
from paigow_table.engine.dealer_resets import Resets
from paigow_table.engine.snapshots import BrokenLog
from paigow_table.store.dealer_keys import give_up_lost_keys, require_dealer_keys
from paigow_table.store.epochs import begin_epoch
from paigow_tools.backup import catalog
from paigow_tools.backup.archive import Backup, BackupError
from paigow_tools.backup.catalog import LOBBY, SCHEMAS, TABLE
from paigow_tools.backup.key_files import plan_keys
from paigow_tools.backup.load import (
    act_as_owner,
    holds_a_game,
    load,
    migrations_of,
    require_loadable,
)
from paigow_tools.backup.site import Connection, Site

_SERVICES_CONNECTED = """
    SELECT DISTINCT application_name FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = ANY($1) ORDER BY 1
"""
# A sign-out or a new password may be among what was lost. A guest has no other way back in.
_SIGN_OUT_ACCOUNTS = """
    UPDATE sessions SET ended = true
    WHERE NOT ended AND player_id IN (SELECT player_id FROM players WHERE password_hash IS NOT NULL)
"""


class Recovery(NamedTuple):
    resets: Resets
    sessions_ended: int = 0
    keys_set_aside: Path | None = None
    lost_keys: tuple[str, ...] = ()


async def restore(site: Site, backup: Backup, *, replace: bool) -> Recovery:
    require_loadable(backup)
    keys = plan_keys(backup, site.keys)
    async with site.changing(may_be_new=True) as connection, _alone(connection):
        if not replace and await holds_a_game(connection):
            raise BackupError("the database already holds a game: --replace discards it for good")
        if not replace and keys.foreign:
            raise BackupError(
                f"{site.keys / keys.foreign[0]}.json is another game's, or cannot be read: "
                "--replace sets it aside"
            )
        await load(connection, backup)
        recovery = await _begin_anew(connection, keys.rings["dealer"], backup.manifest.taken_at)
        # Before the commit: keys without their data are harmless, and data without its keys is not.
        with _writing_keys(site.keys):
            return recovery._replace(keys_set_aside=keys.carry_out())


async def draw_new_epoch(site: Site) -> Recovery:
    async with site.changing() as connection, _alone(connection):
        await catalog.require_a_game(connection)
        return await _begin_anew(connection, load_keyring(site.keys, "dealer"), None)


async def give_up_dealer_key(site: Site) -> Recovery:
    async with site.changing() as connection, _alone(connection, [TABLE]):
        await catalog.require_a_game(connection)
        if not (site.keys / "dealer.json").exists():
            with _writing_keys(site.keys):
                ensure_keys(site.keys)
        ring = load_keyring(site.keys, "dealer")
        database = await _up_to_date(connection, TABLE)
        lost, resets = await give_up_lost_keys(database, ring)
        if not lost:
            raise BackupError("dealer.json has every key that the database needs: none is lost")
        await require_dealer_keys(database, ring)
        return Recovery(resets, lost_keys=tuple(lost))


async def _begin_anew(connection: Connection, ring: Keyring, kept: datetime | None) -> Recovery:
    database = await _up_to_date(connection, TABLE)
    await require_dealer_keys(database, ring)
    resets = await begin_epoch(database, ring, kept)
    await act_as_owner(connection, LOBBY)
    status = await connection.execute(_SIGN_OUT_ACCOUNTS)
    return Recovery(resets, sessions_ended=int(status.split()[-1]))


@contextlib.asynccontextmanager
async def _alone(connection: Connection, schemas: Sequence[str] = SCHEMAS) -> AsyncIterator[None]:
    await _require_stopped(connection, schemas)
    try:
        async with connection.transaction():
            yield
            await connection.execute("SELECT pg_stat_clear_snapshot()")
            await _require_stopped(connection, schemas)
    except (BrokenLog, UnknownEvent, Outage) as error:
        raise BackupError(f"cannot go on, and no data was changed: {error}") from None


async def _require_stopped(connection: Connection, schemas: Sequence[str]) -> None:
    if rows := await connection.fetch(_SERVICES_CONNECTED, schemas):
        names = ", ".join(row[0].removeprefix("paigow_") for row in rows)
        raise BackupError(f"services are using this database ({names}): stop all their replicas")


async def _up_to_date(connection: Connection, schema: str) -> Database:
    await act_as_owner(connection, schema)
    await migrate(connection, schema, migrations_of(schema))
    return Database(connection)


@contextlib.contextmanager
def _writing_keys(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BackupError(f"cannot write keys in {folder}: {error.strerror}") from None
