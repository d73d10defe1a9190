"""Failures that the command line reports in one line, with no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class ToolError(Exception):
    """A tool refused or failed to do what it was asked. The message names the cause."""

    exit_code = 1


class CannotRun(ToolError):
    """No answer could be had. Exit code 1 is kept for an answer that is bad news."""

    exit_code = 2


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns an `OSError` into a `CannotRun` that names the file."""
    try:
        yield
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None
