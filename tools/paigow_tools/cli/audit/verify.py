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
    witness_keys,
)
from paigow_tools.errors import CannotRun
from paigow_tools.output.progress import progress_bar


@click.command("verify")
@click.argument("file", type=FILE)
@key_option
@receipts_option
@click.option(
    "--witness",
    "given_witnesses",
    multiple=True,
    metavar="KEY",
    help="Demand this witness's cosignature: its verifier key, or a file of keys. Repeatable.",
)
@click.option(
    "--extends",
    type=FILE,
    metavar="OLD",
    help="An earlier export or checkpoint, all of which FILE must still hold.",
)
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
    given_witnesses: tuple[str, ...],
    extends: Path | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Check every deal and every chip in a file, offline.

    FILE is an export, or the receipts that a player downloaded. Exits with 0 if it is sound, 1 if
    a rule is broken, and 2 if it cannot be read. With --extends, 3 means that it is sound, but
    that a restore took something back, or that the two files cannot settle the question.

    \b
    Examples:
      paigow audit verify all.jsonl.gz --key operator.keys
      paigow audit verify table.jsonl --receipts round-41.json
      paigow audit verify all.jsonl.gz --witness witnesses.keys --extends march.jsonl.gz
    """
    from paigow_tools.audit.checks.proofs.extends import Outcome
    from paigow_tools.audit.checks.verify import verify
    from paigow_tools.audit.findings import UnreadableEarlier
    from paigow_tools.audit.report.terminal import show_verdict

    try:
        keys, receipts = trusted_keys(given_keys), kept_receipts(receipts_files)
        witnesses = witness_keys(given_witnesses)
        with reading(file), progress_bar("Verifying", file) as progress:
            try:
                verdict = verify(
                    file,
                    keys=keys,
                    receipts=receipts,
                    witnesses=witnesses,
                    extends=extends,
                    jobs=jobs,
                    progress=progress,
                )
            except UnreadableEarlier as problem:
                raise CannotRun(f"cannot use --extends {extends}: {problem}") from None
    except CannotRun as problem:
        if as_json:
            click.echo(json.dumps({"sound": False, "unreadable": str(problem)}))
        raise
    if as_json:
        click.echo(json.dumps(verdict.as_json()))
    else:
        show_verdict(verdict)
    is_open = verdict.comparison and verdict.comparison.outcome is not Outcome.EXTENDS
    click.get_current_context().exit(1 if not verdict.is_sound else 3 if is_open else 0)
