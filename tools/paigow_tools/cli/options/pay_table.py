"""The `--pay-table` option of the offline commands: a name, or amounts typed in place."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from paigow_rules import PayTable

_Command = TypeVar("_Command", bound=Callable[..., Any])


def pay_table_options(command: _Command) -> _Command:
    """Adds the parameters `pay_table_text` and `game_file`, for `choose_pay_table`."""
    command = click.option(
        "--game-file",
        type=click.Path(dir_okay=False, path_type=Path),
        envvar="PAIGOW_GAME_FILE",
        show_envvar=True,
        help="The operator's TOML file, whose pay tables can then be named.",
    )(command)
    return click.option(
        "--pay-table",
        "pay_table_text",
        metavar="NAME|AMOUNTS",
        default="special",
        show_default=True,
        help="special, standard, a name from the game file, or the bets that a special hand wins "
        'when its two cards win, tie and lose: "3,2,1" or "2,1,0; flush=4,3,1.5".',
    )(command)


def choose_pay_table(text: str, game_file: Path | None) -> "PayTable":
    from paigow_tools.notation.pay_tables import read_pay_table

    try:
        return read_pay_table(text, game_file)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--pay-table") from None
