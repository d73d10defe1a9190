"""Names, lists and finds the backups in a store.

Each is `backups/GAME/TIME-EPOCH.zip.age`. It is good once a `.sha256` stands beside it, which is
written only after the backup has been read back.
"""

import contextlib
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from paigow_runtime.objects import ObjectStore, StoreError, store_url
from paigow_tools.backup.archive import BackupError

FOLDER = "backups"
CHECKED = ".sha256"

_TIME = "%Y-%m-%dT%H%M%S.%fZ"
_GAME = rf"{FOLDER}/([0-9a-f]{{12}})"
_PATH = re.compile(rf"{_GAME}/([0-9-]{{10}}T[0-9.]{{13}}Z)-([0-9a-f]+)\.zip\.age")


class Stored(NamedTuple):
    taken_at: datetime
    game: str
    epoch: str
    path: str
    size: int
    is_checked: bool


def path_for(game: str, epoch: str, taken_at: datetime) -> str:
    return f"{FOLDER}/{game}/{taken_at.astimezone(UTC):{_TIME}}-{epoch}.zip.age"


async def list_backups(store: ObjectStore, game: str = "") -> list[Stored]:
    """Lists backups, oldest first. A file of any other name is not ours, and is left out."""
    listed = {each.path: each.size for each in await store.listing(f"{FOLDER}/{game}".rstrip("/"))}
    found = []
    for path, size in listed.items():
        if parts := _PATH.fullmatch(path):
            with contextlib.suppress(ValueError):
                taken_at = datetime.strptime(parts[2], _TIME).replace(tzinfo=UTC)
                is_checked = path + CHECKED in listed
                found.append(Stored(taken_at, parts[1], parts[3], path, size, is_checked))
    return sorted(found)


def store_and_game(url: str) -> tuple[ObjectStore, str]:
    """Opens a store by its own URL, or by that of one game's folder in it."""
    try:
        url = store_url(url)
    except ValueError as problem:
        raise BackupError(f"a store's URL {problem}") from None
    if inside := re.fullmatch(rf"(.+)/{_GAME}", url):
        return ObjectStore(inside[1]), inside[2]
    return ObjectStore(url), ""


async def newest_backup(store: ObjectStore, game: str) -> Stored:
    if not (found := await list_backups(store, game)):
        raise BackupError(f"there is no backup in {store.url}/{FOLDER}/{game}")
    good = [each for each in found if each.is_checked]
    # After a disaster, the newest may well be that of an empty game that was started by mistake.
    if len(games := {each.game: each for each in found}) > 1:
        choices = "; ".join(
            f"{store.url}/{FOLDER}/{each.game}, whose newest has {each.size:,} bytes "
            f"and is of {each.taken_at:%Y-%m-%d %H:%M:%S %Z}"
            for each in games.values()
        )
        raise BackupError(f"this store has the backups of {len(games)} games. Name one: {choices}")
    return (good or found)[-1]


@contextlib.contextmanager
def using_a_store() -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        raise BackupError(str(error)) from None
