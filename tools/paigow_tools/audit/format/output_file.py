"""Opens the file that a command was asked to write."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from paigow_runtime.files import atomic_file

GZIP_LEVEL = 4


@contextmanager
def output_file(path: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """Opens a file that replaces `path` once it is whole. A name that ends in .gz is gzipped."""
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/stdout, must not be replaced.
        with path.open("wb") as device:
            yield device
    elif path.suffix.lower() == ".gz":
        with atomic_file(path) as file, gzip.GzipFile("", "wb", GZIP_LEVEL, file, 0) as packed:
            yield packed
    else:
        with atomic_file(path) as file:
            yield file
