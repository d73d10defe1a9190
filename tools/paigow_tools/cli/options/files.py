"""Arguments that name a file, and the error for one that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from paigow_tools.audit.findings import Unreadable
from paigow_tools.errors import CannotRun

FILE = click.Path(path_type=Path)


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turns `Unreadable` into a `CannotRun` that names the file or option."""
    try:
        yield
    except Unreadable as problem:
        raise CannotRun(f"cannot read {name}: {problem}") from None
