"""`paigow admin maintenance`."""

import time
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.admin.acting import acting, new_request_id
from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.output.terminal import show_result
from paigow_tools.output.text import counted

if TYPE_CHECKING:
    from paigow_api.v1.admin_pb2 import DescribeTablesResponse
    from paigow_tools.staff.calls import Staff

POLL_SECONDS = 0.5


@click.command("maintenance")
@click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False), required=False)
@click.option(
    "--wait",
    type=click.IntRange(0, 86_400),
    metavar="SECONDS",
    help="Wait for the last round to end, and exit with 1 if it has not.",
)
@acting
@json_option
@with_access
def command(
    switch: str | None, wait: int | None, reason: str, as_json: bool, access: Access
) -> None:
    """Pause dealing at every table, or resume it.

    Running rounds finish, and players keep their seats and are told. It stays on through restarts.

    \b
    Examples:
      paigow admin maintenance on --wait 600 --reason "Postgres upgrade"
      paigow admin maintenance off
    """
    if switch == "off" and wait is not None:
        raise click.UsageError("--wait goes with on")
    tables = access.run("operator", lambda operator: _switch(operator, switch, wait or 0, reason))
    rounds = sum(replica.rounds_running for replica in tables.replicas)
    described = {"on": tables.maintenance, "rounds_running": rounds, "drained": tables.drained}
    show_result(as_json, described, maintenance_line(tables))
    click.get_current_context().exit(1 if wait is not None and not tables.drained else 0)


def maintenance_line(tables: "DescribeTablesResponse") -> str:
    if not tables.maintenance:
        return "Maintenance is off."
    if tables.drained:
        return "Maintenance is on, and no round is running."
    if rounds := sum(replica.rounds_running for replica in tables.replicas):
        return f"Maintenance is on, with {counted(rounds, 'round')} still to finish."
    return "Maintenance is on, but not every shard has been heard from."


async def _switch(
    operator: "Staff", switch: str | None, wait: int, reason: str
) -> "DescribeTablesResponse":
    import asyncio

    from paigow_api.v1.admin_pb2 import DescribeTablesRequest, SetMaintenanceRequest
    from paigow_api.v1.admin_pb2_grpc import TableAdminServiceStub

    stub, deadline = TableAdminServiceStub(operator.channel), time.monotonic() + wait
    if switch:
        request = SetMaintenanceRequest(
            on=switch == "on", reason=reason, request_id=new_request_id()
        )
        await operator.call(stub.SetMaintenance, request)
    while True:
        tables = await operator.call(stub.DescribeTables, DescribeTablesRequest())
        if tables.drained or not tables.maintenance or time.monotonic() >= deadline:
            return tables
        await asyncio.sleep(POLL_SECONDS)
