"""`paigow admin close`."""

import click

from paigow_tools.cli.admin.acting import acting, new_request_id
from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.values import TABLE_ID
from paigow_tools.output.terminal import show_result


@click.command("close")
@click.argument("table", type=TABLE_ID)
@acting
@json_option
@with_access
def command(table: str, reason: str, as_json: bool, access: Access) -> None:
    """Close a table, once its round has been played out.

    Every stack goes back to its wallet.
    """
    from paigow_api.v1.admin_pb2 import CloseTableRequest
    from paigow_api.v1.admin_pb2_grpc import TableAdminServiceStub

    request = CloseTableRequest(table_id=table, reason=reason, request_id=new_request_id())
    closed = access.run(
        "operator",
        lambda staff: staff.call(TableAdminServiceStub(staff.channel).CloseTable, request),
    ).closed
    outcome = "is closed" if closed else "closes when its round or buy-in ends"
    show_result(as_json, {"table_id": table, "closed": closed}, f"Table {table} {outcome}.")
