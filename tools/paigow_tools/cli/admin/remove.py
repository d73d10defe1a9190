"""`paigow admin remove`."""

from typing import TYPE_CHECKING

import click

from paigow_tools.cli.admin.acting import acting, called, new_request_id, the_player
from paigow_tools.cli.admin.tables import search
from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.values import TABLE_ID
from paigow_tools.output.terminal import show_result

if TYPE_CHECKING:
    from paigow_api.v1.lobby_pb2 import Player
    from paigow_tools.staff.calls import Staff

MAX_TABLES = 10_000


@click.command("remove")
@click.argument("player")
@click.option("--table", type=TABLE_ID, help="From this table alone.  [default: from all]")
@acting
@json_option
@with_access
def command(player: str, table: str | None, reason: str, as_json: bool, access: Access) -> None:
    """Take a player off their seats and waiting lists.

    It is as if they had stood: a hand in play is set by the house way and paid, and their stack
    goes back to their wallet. They may sit again unless they are banned.
    """

    async def remove(operator: "Staff") -> "tuple[Player, dict[str, bool]]":
        found = await the_player(operator, player)
        if table:
            return found, {table: await _remove(operator, found.player_id, table, reason)}
        return found, await remove_everywhere(operator, found.player_id, reason)

    found, gone = access.run("operator", remove)
    lines = [
        f"{called(found)} has left table {table_id}."
        if is_gone
        else f"{called(found)} leaves table {table_id} when their round or buy-in ends."
        for table_id, is_gone in gone.items()
    ]
    tables = [{"table_id": table_id, "gone": is_gone} for table_id, is_gone in gone.items()]
    described = {"player_id": found.player_id, "name": found.name, "tables": tables}
    show_result(as_json, described, "\n".join(lines) or f"{called(found)} is at no table.")


async def remove_everywhere(operator: "Staff", player_id: str, reason: str) -> dict[str, bool]:
    """Whether the player has gone yet, by table."""
    from paigow_api import Reason, Refusal

    gone = {}
    listings, _ = await search(operator, MAX_TABLES, player_id=player_id)
    for listing in listings:
        try:
            gone[listing.table_id] = await _remove(operator, player_id, listing.table_id, reason)
        except Refusal as refusal:
            # The directory trails the tables by a moment.
            if refusal.reason not in (Reason.NOT_SEATED, Reason.TABLE_CLOSED):
                raise
    return gone


async def _remove(operator: "Staff", player_id: str, table_id: str, reason: str) -> bool:
    from paigow_api.v1.admin_pb2 import RemovePlayerRequest
    from paigow_api.v1.admin_pb2_grpc import TableAdminServiceStub

    request = RemovePlayerRequest(
        table_id=table_id, player_id=player_id, reason=reason, request_id=new_request_id()
    )
    return (await operator.call(TableAdminServiceStub(operator.channel).RemovePlayer, request)).gone
