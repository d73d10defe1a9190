"""What the commands that change something share: who acts, why, and on whom."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from paigow_tools.cli.options.access import CannotRun
from paigow_tools.cli.options.values import players_called
from paigow_tools.output.text import printable

if TYPE_CHECKING:
    from google.protobuf.message import Message

    from paigow_api.v1.lobby_pb2 import Player
    from paigow_tools.staff.calls import Staff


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


def acting(command: Callable[..., None]) -> Callable[..., None]:
    """Goes above `with_access`, which takes `--as`."""
    return reason_option(as_option(command))


def new_request_id() -> str:
    from paigow_api import retries  # It loads gRPC, which `--help` must not.

    return retries.new_request_id()


async def the_player(
    operator: "Staff", name_or_id: str, *, accounts_first: bool = False
) -> "Player":
    found, *namesakes = await players_called(operator, name_or_id)
    if namesakes and not (accounts_first and not found.guest):
        listed = ", ".join(
            f"{each.player_id} ({'guest' if each.guest else 'account'})"
            for each in (found, *namesakes)
        )
        raise CannotRun(f"several players have that name; give one of {printable(listed, 3000)}")
    return found


def called(player: "Player") -> str:
    return f"{printable(player.name, 100)} ({printable(player.player_id)})"


def fields(message: "Message", *names: str) -> dict[str, Any]:
    """For JSON in which numbers stay numbers, as they do not in protobuf's own."""
    return {name: getattr(message, name) for name in names}
