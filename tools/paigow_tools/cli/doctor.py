"""`paigow doctor`."""

import json
import os
from pathlib import Path

import click

from paigow_tools.cli.options.access import data_option, json_option

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@click.command("doctor")
@click.argument(
    "service", type=click.Choice(["lobby", "table", "settlement", "gateway"]), required=False
)
@data_option
@json_option
def command(service: str | None, data: Path | None, as_json: bool) -> None:
    """Check settings, keys and connections, and name the fixes.

    With a service's name, it checks what `paigow serve` would use here. Without, it checks the
    stack on this machine, or else whatever variables are set. It changes nothing, and exits with 1
    if a check fails.

    \b
    Examples:
      paigow doctor
      kubectl exec deploy/paigow-table -- paigow doctor table
    """
    import asyncio

    from paigow_tools.doctor.examine import examine
    from paigow_tools.output.text import counted, printable

    if service and data:
        raise click.UsageError("give a service or --data, not both")
    if not (service or data) and os.environ.get("PAIGOW_LISTEN"):
        raise click.UsageError("PAIGOW_LISTEN is set: say for which service, as in `doctor table`")
    findings = asyncio.run(examine(service, data))
    failures = sum(finding.result == "failed" for finding in findings)
    if as_json:
        click.echo(json.dumps({"ok": not failures, "checks": [f._asdict() for f in findings]}))
    else:
        for check, result, detail, fix in findings:
            verdict = click.style(f"{result:<8}", fg=_COLOURS[result])
            click.echo(f"{verdict}{check:<12}{printable(detail, 600)}")
            if fix:
                click.echo(f"{'':<20}Fix: {printable(fix, 600)}")
        click.echo(f"\n{counted(failures, 'check')} failed." if failures else "\nNo check failed.")
    click.get_current_context().exit(1 if failures else 0)
