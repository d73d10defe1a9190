"""`paigow admin erase`."""

import sys
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.admin.acting import acting, called, new_request_id, the_player
from paigow_tools.cli.admin.remove import remove_everywhere
from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.output.terminal import show_result

if TYPE_CHECKING:
    from paigow_tools.staff.calls import Staff


@click.command("erase")
@click.argument("player")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@acting
@json_option
@with_access
def command(player: str, yes: bool, reason: str, as_json: bool, access: Access) -> None:
    """Erase a player's personal data. It cannot be undone.

    Their name, password, sessions and table titles go, and they leave their tables. Their rounds
    and chips stay in the log and the ledger, under an id that no longer leads to anyone.
    """
    from paigow_api.v1.admin_pb2 import ErasePlayerRequest
    from paigow_api.v1.admin_pb2_grpc import LobbyAdminServiceStub

    if not yes and not sys.stdin.isatty():
        raise click.UsageError("erasing cannot be undone: give --yes to go ahead")
    found = access.run("operator", lambda operator: the_player(operator, player))
    if not yes:
        click.confirm(f"Erase {called(found)} for good?", abort=True, err=True)
    request = ErasePlayerRequest(
        player_id=found.player_id, reason=reason, request_id=new_request_id()
    )

    async def erase(operator: "Staff") -> None:
        # Removal first: if it fails, the name still finds the player for another try.
        await remove_everywhere(operator, found.player_id, reason)
        await operator.call(LobbyAdminServiceStub(operator.channel).ErasePlayer, request)

    access.run("operator", erase)
    described = {"player_id": found.player_id, "erased": True}
    show_result(as_json, described, f"Player {found.player_id} is erased.")
