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
@click.option(
    "--format",
    "version",
    type=click.IntRange(1, 2),
    metavar="1|2",
    help="1 is for older verifiers, and has no proofs.  [default: 2, if the service offers it]",
)
@json_option
@with_access
def command(
    output: Path,
    table: str | None,
    since: "Span | None",
    until: "Span | None",
    version: int | None,
    as_json: bool,
    access: Access,
) -> None:
    """Save the log and its ledger entries, under a signed manifest.

    Play goes on meanwhile, and the file holds no hidden card and no name. With no selection, it
    proves that it is complete, and has every wallet.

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
        manifest = access.run(
            "auditor", lambda staff: download(staff, selection, output, progress, version)
        )
    version = 2 if manifest.HasField("proofs") else 1
    if as_json:
        counts = {name: getattr(manifest, name) for name in ("tables", "events", "entries")}
        said = {"file": str(output), "format": version, **counts, "manifest": readable(manifest)}
        click.echo(json.dumps(said))
        return
    entries = counted(manifest.entries, "ledger entry", "ledger entries")
    caveat = "It is in format 1, which cannot prove that it is complete.\n" * (version == 1)
    click.echo(
        f"Wrote {counted(manifest.events, 'event')} of {counted(manifest.tables, 'table')} and "
        f"{entries}: {describe_scope(manifest)}.\n{caveat}"
        f"Check it with: paigow audit verify {shlex.quote(str(output))}",
        err=not output.is_file(),
    )
