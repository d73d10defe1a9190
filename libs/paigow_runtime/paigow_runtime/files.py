"""Writes a file so that a crash leaves all of it or none."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO


@contextlib.contextmanager
def atomic_file(
    path: Path, put_in_place: Callable[[Path, Path], object] = os.replace
) -> Iterator[IO[bytes]]:
    """Opens a file that only its owner can read. It gets its name once it is whole and on disk.

    `put_in_place` is given the draft and `path`. `os.link` refuses to replace a file that exists.
    """
    descriptor, name = tempfile.mkstemp(".part", f".{path.name[:50]}.", path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    # A folder may let us write and not read, as a drop box does.
    with contextlib.suppress(PermissionError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
