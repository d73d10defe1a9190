"""`paigow admin close`."""

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.act_record import who_and_why
from paigow_tools.cli.options.ids import TABLE_ID
from paigow_tools.output.terminal import show_result


@click.command("close")
@click.argument("table", type=TABLE_ID)
@who_and_why
@json_option
@with_access
def command(table: str, reason: str, as_json: bool, access: Access) -> None:
    """Close a table, once its round has been played out.

    Every stack goes back to its wallet.
    """
    from paigow_tools.admin.tables import close_table

    closed = access.run("operator", lambda staff: close_table(staff, table, reason))
    outcome = "is closed" if closed else "closes when its round or buy-in ends"
    show_result(as_json, {"table_id": table, "closed": closed}, f"Table {table} {outcome}.")
