"""`paigow audit verify`."""

import json
from pathlib import Path

import click

from paigow_tools.cli.options.access import json_option
from paigow_tools.cli.options.files import FILE, reading
from paigow_tools.cli.options.keys_and_receipts import (
    kept_receipts,
    key_option,
    receipts_option,
    trusted_keys,
)
from paigow_tools.errors import CannotRun
from paigow_tools.output.progress import progress_bar


@click.command("verify")
@click.argument("file", type=FILE)
@key_option
@receipts_option
@click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Processes.  [default: one a core, up to 8]",
)
@json_option
def command(
    file: Path,
    given_keys: tuple[str, ...],
    receipts_files: tuple[Path, ...],
    jobs: int | None,
    as_json: bool,
) -> None:
    """Check every deal and every chip in a file, offline.

    FILE is an export, or the receipts that a player downloaded. Exits with 0 if it is sound, 1 if
    a rule is broken, and 2 if it cannot be read.

    \b
    Examples:
      paigow audit verify all.jsonl.gz --key operator.keys
      paigow audit verify table.jsonl --receipts round-41.json
    """
    from paigow_tools.audit.checks.verify import verify
    from paigow_tools.audit.report.terminal import show_verdict

    try:
        keys, receipts = trusted_keys(given_keys), kept_receipts(receipts_files)
        with reading(file), progress_bar("Verifying", file) as progress:
            verdict = verify(file, keys=keys, receipts=receipts, jobs=jobs, progress=progress)
    except CannotRun as problem:
        if as_json:
            click.echo(json.dumps({"sound": False, "unreadable": str(problem)}))
        raise
    if as_json:
        click.echo(json.dumps(verdict.as_json()))
    else:
        show_verdict(verdict)
    click.get_current_context().exit(0 if verdict.is_sound else 1)
