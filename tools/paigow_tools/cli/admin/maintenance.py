"""`paigow admin maintenance`."""

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.act_record import who_and_why
from paigow_tools.output.terminal import show_result


@click.command("maintenance")
@click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False), required=False)
@click.option(
    "--wait",
    type=click.IntRange(0, 86_400),
    metavar="SECONDS",
    help="Wait for the last round to end, and exit with 1 if it has not.",
)
@who_and_why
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
    from paigow_tools.admin.maintenance import (
        maintenance_sentence,
        rounds_running,
        switch_maintenance,
    )

    if switch == "off" and wait is not None:
        raise click.UsageError("--wait goes with on")
    on = switch == "on" if switch else None
    tables = access.run("operator", lambda staff: switch_maintenance(staff, on, wait or 0, reason))
    rounds = rounds_running(tables)
    described = {"on": tables.maintenance, "rounds_running": rounds, "drained": tables.drained}
    show_result(as_json, described, maintenance_sentence(tables))
    click.get_current_context().exit(1 if wait is not None and not tables.drained else 0)
