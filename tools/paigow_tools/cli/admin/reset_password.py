"""`paigow admin reset-password`."""

from typing import TYPE_CHECKING

import click

from paigow_tools.cli.admin.acting import acting, called, new_request_id, the_player
from paigow_tools.cli.options.access import Access, CannotRun, json_option, with_access
from paigow_tools.output.terminal import show_result

if TYPE_CHECKING:
    from paigow_api.v1.lobby_pb2 import Player
    from paigow_tools.staff.calls import Staff


@click.command("reset-password")
@click.argument("player")
@acting
@json_option
@with_access
def command(player: str, reason: str, as_json: bool, access: Access) -> None:
    """Give an account a random password, and print it.

    The account is signed out everywhere. Its owner should choose a new password on signing in.
    """
    from paigow_api.v1.admin_pb2 import ResetPasswordRequest
    from paigow_api.v1.admin_pb2_grpc import LobbyAdminServiceStub
    from paigow_runtime.ids import new_id

    password = "-".join(new_id(5) for _ in range(4)).lower()

    async def reset(operator: "Staff") -> "Player":
        found = await the_player(operator, player, accounts_first=True)
        if found.guest:
            raise CannotRun(f"{called(found)} has no account, and so no password")
        request = ResetPasswordRequest(
            player_id=found.player_id, password=password, reason=reason, request_id=new_request_id()
        )
        await operator.call(LobbyAdminServiceStub(operator.channel).ResetPassword, request)
        return found

    found = access.run("operator", reset)
    described = {"player_id": found.player_id, "name": found.name, "password": password}
    show_result(as_json, described, f"The password of {called(found)} is now {password}")
