"""`paigow admin tables`."""

import json
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.limit import limit_option
from paigow_tools.output.message_fields import fields
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import printable

if TYPE_CHECKING:
    from paigow_api.v1.lobby_pb2 import Listing


@click.command("tables")
@click.option("--player", metavar="NAME", help="Only where this player sits or waits.")
@click.option("--closed", "closed_too", is_flag=True, help="Closed tables too.")
@limit_option
@json_option
@with_access
def command(
    player: str | None, closed_too: bool, limit: int, as_json: bool, access: Access
) -> None:
    """List the open tables, private ones too, newest first."""
    from paigow_tools.admin.tables import list_tables

    listings, more = access.run(
        "operator", lambda staff: list_tables(staff, limit, player, closed_too=closed_too)
    )
    if as_json:
        click.echo(json.dumps({"tables": [_described(each) for each in listings], "more": more}))
    elif not listings:
        click.echo("There is no such table." if player or closed_too else "No table is open.")
    else:
        headings = ("table", "title", "stake", "is", "bet", "seated", "waiting")
        show_table(headings, [_cells(each) for each in listings], 4)
        if more:
            click.echo("There are more: raise --limit.")


def _described(table: "Listing") -> dict[str, object]:
    own = fields(table, "table_id", "title", "private", "closed", "bet", "seated", "waiting")
    return own | fields(table.rules, "stake", "seats") | {"pay_table": table.rules.pay_table.name}


def _cells(table: "Listing") -> list[str]:
    kind = "closed" if table.closed else "private" if table.private else "public"
    words = [printable(text, 40) for text in (table.table_id, table.title, table.rules.stake, kind)]
    return [*words, f"{table.bet:,}", f"{table.seated}/{table.rules.seats}", str(table.waiting)]
