"""`paigow admin`. Each subcommand is a module here that defines `command`."""

from importlib import import_module

import click

SUBCOMMANDS = (
    "status",
    "acts",
    "maintenance",
    "club",
    "announce",
    "members",
    "admit",
    "invite",
    "link",
    "reports",
    "tables",
    "inspect",
    "close",
    "remove",
    "mute",
    "rename",
    "ban",
    "unrank",
    "erase",
    "reset_password",
    "grant",
    "take_back",
    "import_members",
    "staff",
    "sign_in",
    "token",
    "tokens",
    "revoke",
    "keys",
    "quarantine",
    "rebuild",
    "archive",
)


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "admin",
    cls=_InOrder,
    commands=[import_module(f"paigow_tools.cli.admin.{name}").command for name in SUBCOMMANDS],
)
def command() -> None:
    """Look after a running service.

    A stack on this machine is found by itself. For any other, give --address and a token.
    """
