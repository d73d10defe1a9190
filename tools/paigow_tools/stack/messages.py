"""Writes the stack's messages to its user, one line at a time, on stderr."""

import sys
from contextlib import suppress


class StackError(Exception):
    """The stack cannot do what was asked. The message is one line that names the cause."""


def say(line: str) -> None:
    # A closed terminal must not interrupt the shutdown that it caused.
    with suppress(OSError):
        print(line, file=sys.stderr, flush=True)


def one_line(cause: object) -> str:
    return " ".join(str(cause).split()) or type(cause).__name__
