"""`paigow admin quarantine`."""

import json
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.admin.acting import as_option
from paigow_tools.cli.options.access import Access, json_option, with_access

if TYPE_CHECKING:
    from paigow_api.v1.settlement_pb2 import GetSettlementStatusResponse
    from paigow_tools.staff.calls import Staff


@click.command("quarantine")
@click.option(
    "--release",
    type=(str, click.IntRange(1, 2**63 - 1)),
    metavar="TABLE EVENT",
    help="Post this held event as it was played, and let its table go on.",
)
@as_option
@json_option
@with_access
def command(release: tuple[str, int] | None, as_json: bool, access: Access) -> None:
    """List the tables that settlement holds, or release one.

    Exits with 1 if any table is still held.

    \b
    Examples:
      paigow admin quarantine
      paigow admin quarantine --release 7K3QF9XM 212
    """
    from paigow_tools.output.text import printable

    holds = access.run("operator", lambda operator: _holds_after(operator, release)).holds
    if as_json:
        rows = [{"table_id": h.table_id, "seq": h.seq, "cause": h.cause} for h in holds]
        click.echo(json.dumps({"holds": rows}))
    else:
        lines = [printable(f"{h.table_id} {h.seq}: {h.cause}", 500) for h in holds]
        click.echo("\n".join(lines) or "No table is quarantined.")
    click.get_current_context().exit(1 if holds else 0)


async def _holds_after(
    operator: "Staff", release: tuple[str, int] | None
) -> "GetSettlementStatusResponse":
    from paigow_api.v1 import settlement_pb2 as pb
    from paigow_api.v1.settlement_pb2_grpc import SettlementServiceStub

    settlement = SettlementServiceStub(operator.channel)
    if release is not None:
        request = pb.ReleaseTableRequest(table_id=release[0].upper(), seq=release[1])
        await operator.call(settlement.ReleaseTable, request)
    return await operator.call(settlement.GetSettlementStatus, pb.GetSettlementStatusRequest())
