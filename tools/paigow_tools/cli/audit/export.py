"""`paigow audit export`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.ids import TABLE_ID
from paigow_tools.cli.options.time_window import since_option, until_option, window
from paigow_tools.errors import writing
from paigow_tools.output.progress import progress_bar
from paigow_tools.output.text import counted

if TYPE_CHECKING:
    from paigow_tools.cli.options.dates import Span


@click.command("export")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, dir_okay=False),
    required=True,
    metavar="FILE",
    help="JSON Lines, gzipped if the name ends in .gz.",
)
@click.option("--table", type=TABLE_ID, help="Only this table.")
@since_option
@until_option
@json_option
@with_access
def command(
    output: Path,
    table: str | None,
    since: "Span | None",
    until: "Span | None",
    as_json: bool,
    access: Access,
) -> None:
    """Save the log and its ledger entries, under a signed manifest.

    Play goes on meanwhile, and the file holds no hidden card.

    \b
    Examples:
      paigow audit export -o all.jsonl.gz
      paigow audit export --table 7K3QF9XM -o table.jsonl
      paigow audit export --since "last friday" --until yesterday -o week.jsonl
    """
    import shlex

    from paigow_api.v1.audit_pb2 import Selection
    from paigow_tools.audit.format.records import readable
    from paigow_tools.audit.live.download import download
    from paigow_tools.audit.report.terminal import describe_scope

    since_ms, until_ms = window(since, until)
    selection = Selection(table_id=table or "", since_ms=since_ms, until_ms=until_ms)
    with writing(output), progress_bar("Exporting") as progress:
        manifest = access.run("auditor", lambda staff: download(staff, selection, output, progress))
    if as_json:
        counts = {name: getattr(manifest, name) for name in ("tables", "events", "entries")}
        click.echo(json.dumps({"file": str(output), **counts, "manifest": readable(manifest)}))
        return
    entries = counted(manifest.entries, "ledger entry", "ledger entries")
    click.echo(
        f"Wrote {counted(manifest.events, 'event')} of {counted(manifest.tables, 'table')} and "
        f"{entries}: {describe_scope(manifest)}.\n"
        f"Check it with: paigow audit verify {shlex.quote(str(output))}",
        err=not output.is_file(),
    )
