"""`paigow admin remove`."""

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.act_record import who_and_why
from paigow_tools.cli.options.ids import TABLE_ID
from paigow_tools.output.terminal import show_result


@click.command("remove")
@click.argument("player")
@click.option("--table", type=TABLE_ID, help="From this table alone.  [default: from all]")
@who_and_why
@json_option
@with_access
def command(player: str, table: str | None, reason: str, as_json: bool, access: Access) -> None:
    """Take a player off their seats and waiting lists.

    It is as if they had stood: a hand in play is set by the house way and paid, and their stack
    goes back to their wallet. They may sit again unless they are banned.

    At a tournament's table they are only marked away. It takes a ban to put them out of it.
    """
    from paigow_tools.admin.players import remove_player
    from paigow_tools.staff.players import name_and_id

    found, gone = access.run("operator", lambda staff: remove_player(staff, player, table, reason))
    lines = [
        f"{name_and_id(found)} has left table {table_id}."
        if is_gone
        else f"{name_and_id(found)} leaves table {table_id} when their round or buy-in ends."
        for table_id, is_gone in gone.items()
    ]
    tables = [{"table_id": table_id, "gone": is_gone} for table_id, is_gone in gone.items()]
    described = {"player_id": found.player_id, "name": found.name, "tables": tables}
    show_result(as_json, described, "\n".join(lines) or f"{name_and_id(found)} is at no table.")
