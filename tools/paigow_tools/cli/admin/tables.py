"""`paigow admin tables`."""

import json
from typing import TYPE_CHECKING, Any

import click

from paigow_tools.cli.admin.acting import fields, the_player
from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import printable

if TYPE_CHECKING:
    from paigow_api.v1.lobby_pb2 import Listing
    from paigow_tools.staff.calls import Staff

PAGE_SIZE = 100

limit_option = click.option(
    "--limit",
    type=click.IntRange(1, 100_000),
    default=50,
    show_default=True,
    help="The most shown.",
)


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

    async def read(operator: "Staff") -> "tuple[list[Listing], bool]":
        player_id = (await the_player(operator, player)).player_id if player else ""
        return await search(operator, limit, player_id=player_id, closed_too=closed_too)

    listings, more = access.run("operator", read)
    if as_json:
        click.echo(json.dumps({"tables": [_described(each) for each in listings], "more": more}))
    elif not listings:
        click.echo("There is no such table." if player or closed_too else "No table is open.")
    else:
        headings = ("table", "title", "stake", "is", "bet", "seated", "waiting")
        show_table(headings, [_cells(each) for each in listings], 4)
        if more:
            click.echo("There are more: raise --limit.")


async def search(operator: "Staff", limit: int, **wanted: Any) -> "tuple[list[Listing], bool]":
    """The tables, and whether there are more."""
    from paigow_api.v1.admin_pb2 import SearchTablesRequest
    from paigow_api.v1.admin_pb2_grpc import LobbyAdminServiceStub

    rpc = LobbyAdminServiceStub(operator.channel).SearchTables
    request = SearchTablesRequest(**wanted)
    found: list[Listing] = []
    while True:
        request.page_size = min(PAGE_SIZE, limit - len(found))
        page = await operator.call(rpc, request)
        found += page.tables
        request.page_token = page.next_page_token
        if not page.next_page_token or len(found) >= limit:
            return found, bool(page.next_page_token)


def _described(table: "Listing") -> dict[str, object]:
    own = fields(table, "table_id", "title", "private", "closed", "bet", "seated", "waiting")
    return own | fields(table.rules, "stake", "seats") | {"pay_table": table.rules.pay_table.name}


def _cells(table: "Listing") -> list[str]:
    kind = "closed" if table.closed else "private" if table.private else "public"
    words = [printable(text, 40) for text in (table.table_id, table.title, table.rules.stake, kind)]
    return [*words, f"{table.bet:,}", f"{table.seated}/{table.rules.seats}", str(table.waiting)]
