"""Says for whom a tournament command acts: the staff, or the player whom --account names."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

import click

from paigow_tools.cli.options.access import Access
from paigow_tools.cli.options.act_record import TEXT
from paigow_tools.cli.options.password import read_password

if TYPE_CHECKING:
    from paigow_tools.staff.calls import Staff

Result = TypeVar("Result")

account_option = click.option(
    "--account",
    type=TEXT,
    metavar="NAME",
    help="Act as this player, whose password is asked for or piped in.",
)
tournament_argument = click.argument("tournament", type=TEXT)


def run_as(
    access: Access, account: str | None, role: str, work: Callable[["Staff"], Awaitable[Result]]
) -> Result:
    if not account:
        return access.run(role, work)
    from paigow_tools.staff.account import as_account

    password, login = read_password(), access.login(None)
    return login.run(None, lambda anyone: as_account(anyone, login, account, password, work))
