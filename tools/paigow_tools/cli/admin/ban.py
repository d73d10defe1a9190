"""`paigow admin ban`."""

from typing import TYPE_CHECKING

import click

from paigow_tools.cli.admin.acting import acting, called, new_request_id, the_player
from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.output.terminal import show_result

if TYPE_CHECKING:
    from paigow_api.v1.lobby_pb2 import Player
    from paigow_tools.staff.calls import Staff


@click.command("ban")
@click.argument("player")
@click.option("--lift", is_flag=True, help="Let the player back in.")
@acting
@json_option
@with_access
def command(player: str, lift: bool, reason: str, as_json: bool, access: Access) -> None:
    """Ban a player, by name or id, or lift the ban.

    Their calls and streams end within ten seconds. They keep their chips, and are stood up as any
    absent player is, or at once by `paigow admin remove`.
    """
    from paigow_api.v1.lobby_pb2 import SetBanRequest
    from paigow_api.v1.lobby_pb2_grpc import LobbyServiceStub

    async def ban(operator: "Staff") -> "Player":
        found = await the_player(operator, player)
        request = SetBanRequest(
            player_id=found.player_id, banned=not lift, reason=reason, request_id=new_request_id()
        )
        return (await operator.call(LobbyServiceStub(operator.channel).SetBan, request)).player

    found = access.run("operator", ban)
    described = {"player_id": found.player_id, "name": found.name, "banned": not lift}
    show_result(as_json, described, f"{called(found)} {'may play again' if lift else 'is banned'}.")
