"""Opens a backup wherever it is: in a file, encrypted or not, or in a store."""

import asyncio
import contextlib
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO

from paigow_tools.backup import encryption, stored
from paigow_tools.backup.age_keys import Identity
from paigow_tools.backup.archive import Backup, BackupError, read_backup


def is_url(source: str) -> bool:
    return re.match(r"[A-Za-z][A-Za-z0-9+]*://", source) is not None


@contextlib.contextmanager
def open_backup(source: str, identities: Callable[[], Sequence[Identity]]) -> Iterator[Backup]:
    """Opens the backup that `source` names, or the newest if it names a store.

    It asks for the identities only if the backup is encrypted.
    """
    with contextlib.ExitStack() as files:
        if is_url(source) or _is_folder(source):
            with _temporary_file(files) as file, stored.using_a_store():
                source = asyncio.run(_download(source, file))
        else:
            file = files.enter_context(_open(source))
        start = file.read(max(map(len, encryption.STARTS)))
        file.seek(0)
        if start.startswith(encryption.STARTS):
            with file as encrypted, _temporary_file(files) as file:
                encryption.decrypt(source, encrypted, file, identities())
        yield read_backup(source, file)


def _is_folder(name: str) -> bool:
    with contextlib.suppress(OSError):
        return Path(name).is_dir()
    return False  # Opening it says why.


def _open(name: str) -> IO[bytes]:
    try:
        file = Path(name).open("rb")  # noqa: SIM115 - the caller closes it
    except OSError as error:
        raise BackupError(f"cannot read {name}: {error.strerror}") from None
    if not file.seekable():
        file.close()
        raise BackupError(f"{name} is a pipe: save the backup to a file first")
    return file


@contextlib.contextmanager
def _temporary_file(files: contextlib.ExitStack) -> Iterator[IO[bytes]]:
    """Gives a file to fill, since a zip cannot be read as a stream.

    It has no name, so nothing of it is left however this process ends.
    """
    try:
        file = tempfile.TemporaryFile()  # noqa: SIM115 - closing a full one fails again
        files.callback(_discard, file)
        yield file
        file.seek(0)
    except OSError as error:
        raise BackupError(
            f"cannot hold the backup in {tempfile.gettempdir()}: {error.strerror}; "
            "TMPDIR names another folder"
        ) from None


def _discard(file: IO[bytes]) -> None:
    with contextlib.suppress(OSError):
        file.close()


async def _download(url: str, file: IO[bytes]) -> str:
    """Fills `file`, and returns the backup's own URL."""
    if url.endswith((".age", ".zip")) and is_url(url):
        folder, _, path = url.rpartition("/")
        store, game = stored.store_and_game(folder)
        path = f"{stored.FOLDER}/{game}/{path}" if game else path
    else:
        store, game = stored.store_and_game(url)
        path = (await stored.newest_backup(store, game)).path
    async for chunk in store.chunks(path):
        file.write(chunk)
    return f"{store.url}/{path}"
