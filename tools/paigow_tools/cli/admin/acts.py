"""`paigow admin acts`."""

import json
from typing import TYPE_CHECKING, Any

import click

from paigow_tools.cli.admin.acting import TEXT, fields
from paigow_tools.cli.admin.tables import PAGE_SIZE, limit_option
from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import local_time, printable

if TYPE_CHECKING:
    from paigow_api.v1.admin_pb2 import Act
    from paigow_tools.staff.calls import Staff


@click.command("acts")
@click.option("--by", type=TEXT, metavar="NAME", default="", help="Only this operator's.")
@click.option(
    "--on", type=TEXT, metavar="ID", default="", help="Only on this player, table, token or ring."
)
@limit_option
@json_option
@with_access
def command(by: str, on: str, limit: int, as_json: bool, access: Access) -> None:
    """List what operators have done, newest first."""

    found = access.run("operator", lambda staff: _read(staff, by, on, limit + 1))
    acts, more = found[:limit], len(found) > limit
    if as_json:
        rows = [fields(act, *act.DESCRIPTOR.fields_by_name) for act in acts]
        click.echo(json.dumps({"acts": rows, "more": more}))
    elif not acts:
        click.echo("No such act is recorded." if by or on else "No act is recorded.")
    else:
        headings = ("time", "by", "act", "on", "detail", "reason")
        show_table(headings, [_cells(act) for act in acts], len(headings))
        if more:
            click.echo("There are more: raise --limit.")


async def _read(staff: "Staff", by: str, on: str, count: int) -> "list[Act]":
    """Each service keeps its own part of the record."""
    from paigow_api.v1 import admin_pb2 as pb
    from paigow_api.v1 import admin_pb2_grpc as stubs

    channel = staff.channel
    parts: list[tuple[Any, Any]] = [
        (stubs.LobbyAdminServiceStub(channel).ListLobbyActs, pb.ListLobbyActsRequest),
        (stubs.TableAdminServiceStub(channel).ListTableActs, pb.ListTableActsRequest),
        (
            stubs.SettlementAdminServiceStub(channel).ListSettlementActs,
            pb.ListSettlementActsRequest,
        ),
    ]
    acts: list[Act] = []
    for rpc, request in parts:
        query, enough = pb.ActQuery(operator=by, subject=on, page_size=PAGE_SIZE), len(acts) + count
        while len(acts) < enough:
            page = (await staff.call(rpc, request(query=query))).page
            acts += page.acts
            query.page_token = page.next_page_token
            if not page.next_page_token:
                break
    return sorted(acts, key=lambda act: -act.at_ms)[:count]


def _cells(act: "Act") -> list[str]:
    texts = act.operator, act.kind, act.subject, act.detail, act.reason
    return [local_time(act.at_ms), *(printable(text, 300) for text in texts)]
