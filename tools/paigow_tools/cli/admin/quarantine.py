"""`paigow admin quarantine`."""

import json

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.act_record import as_option
from paigow_tools.output.text import printable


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
    from paigow_tools.admin.quarantine import release_and_list

    holds = access.run("operator", lambda staff: release_and_list(staff, release)).holds
    if as_json:
        rows = [{"table_id": h.table_id, "seq": h.seq, "cause": h.cause} for h in holds]
        click.echo(json.dumps({"holds": rows}))
    else:
        lines = [printable(f"{h.table_id} {h.seq}: {h.cause}", 500) for h in holds]
        click.echo("\n".join(lines) or "No table is quarantined.")
    click.get_current_context().exit(1 if holds else 0)
