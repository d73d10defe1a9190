"""The options that say, for the record of operators' acts, who acts and why."""

from collections.abc import Callable
from typing import Any

import click


class _Text(click.ParamType):
    name = "TEXT"

    def convert(self, value: Any, param: Any, ctx: Any) -> str:
        from paigow_runtime.admin.acts import MAX_TEXT_LENGTH
        from paigow_runtime.text import tidy

        try:
            return tidy(value, MAX_TEXT_LENGTH) if value else ""
        except ValueError as problem:
            self.fail(f"it {problem}", param, ctx)


TEXT = _Text()

as_option = click.option(
    "--as",
    "operator",
    type=TEXT,
    metavar="NAME",
    help="Your name in the record, where you hold the keys. A token has its own.",
)
reason_option = click.option(
    "--reason", type=TEXT, default="", help="Why, for the record, which is never erased."
)


def who_and_why(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --reason and --as. It goes above `with_access`, which takes the value of --as."""
    return reason_option(as_option(command))
