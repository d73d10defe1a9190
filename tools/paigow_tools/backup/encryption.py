"""Encrypts and decrypts with age, as streams, so that memory does not grow with the backup."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO

import pyrage

from paigow_tools.backup.age_keys import Identity, Recipient
from paigow_tools.backup.archive import BackupError, BadBackup

# The second is age's text form, which `age --armor` writes.
STARTS = (b"age-encryption.org/", b"-----BEGIN AGE ENCRYPTED FILE-----")


@contextlib.contextmanager
def encrypting(file: IO[bytes], recipients: Sequence[Recipient]) -> Iterator[IO[bytes]]:
    """Gives a stream whose bytes reach `file` encrypted, and no disk in the clear."""
    reading, writing = os.pipe()

    def encrypt() -> None:
        with os.fdopen(reading, "rb") as clear, _watched(file) as output:
            pyrage.encrypt_io(clear, output, list(recipients))

    with ThreadPoolExecutor(1) as thread:
        encrypted = thread.submit(encrypt)
        try:
            with os.fdopen(writing, "wb") as clear:
                yield clear
        except BrokenPipeError:
            encrypted.result()  # It has the cause.
            raise
        encrypted.result()


def decrypt(name: str, file: IO[bytes], clear: IO[bytes], identities: Sequence[Identity]) -> None:
    if not identities:
        raise BackupError(f"{name} is encrypted: give the file of its secret key with --identity")
    with _watched(clear) as output:
        try:
            pyrage.decrypt_io(file, output, list(identities))
        except (pyrage.DecryptError, OSError) as error:
            if "No matching keys" in str(error):
                raise BackupError(f"{name} was not encrypted to this identity") from None
            raise BadBackup(f"{name} is damaged or cut short: it does not decrypt") from None


class _Output:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.failure: BaseException | None = None

    def write(self, chunk: bytes) -> int:
        try:
            return self._file.write(chunk)
        except BaseException as error:
            self.failure = error
            raise

    def flush(self) -> None:
        pass


@contextlib.contextmanager
def _watched(file: IO[bytes]) -> Iterator[_Output]:
    """Raises a write's own error. pyrage rewords it, and drops that of its last write."""
    output = _Output(file)
    try:
        yield output
    finally:
        if output.failure:
            raise output.failure from None
    file.flush()
