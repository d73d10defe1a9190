"""`paigow audit verify`."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from paigow_tools.audit.checks.verdict import Verdict
    from paigow_tools.audit.format.receipts_file import Receipts


@click.command("verify")
@click.argument("source", metavar="FILE")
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
    source: str,
    given_keys: tuple[str, ...],
    receipts_files: tuple[Path, ...],
    given_witnesses: tuple[str, ...],
    extends: Path | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Check every deal and every chip in a file, offline.

    FILE is an export, the receipts that a player downloaded, or an archive's folder or bucket.
    Exits with 0 if it is sound, 1 if a rule is broken, and 2 if it cannot be read. With --extends,
    3 means that it is sound, but that a restore took something back, or that the two files cannot
    settle the question.

    \b
    Examples:
      paigow audit verify all.jsonl.gz --key operator.keys
      paigow audit verify table.jsonl --receipts round-41.json
      paigow audit verify all.jsonl.gz --witness witnesses.keys --extends march.jsonl.gz
      paigow audit verify s3://club-archive --key operator.keys
    """
    from paigow_tools.audit.checks.proofs.extends import Outcome
    from paigow_tools.audit.findings import UnreadableEarlier
    from paigow_tools.audit.report.terminal import show_verdict

    try:
        keys, receipts = trusted_keys(given_keys), kept_receipts(receipts_files)
        witnesses = witness_keys(given_witnesses)
        with reading(source), progress_bar("Verifying", Path(source)) as progress:
            try:
                verdict = _verifier(source, receipts)(
                    keys=keys, witnesses=witnesses, extends=extends, jobs=jobs, progress=progress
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


def _verifier(source: str, receipts: "Receipts | None") -> Callable[..., "Verdict"]:
    if not _is_archive(source):
        from paigow_tools.audit.checks.verify import verify

        return partial(verify, Path(source), receipts=receipts)
    if receipts is not None:
        raise CannotRun("--receipts takes an export, since an archive lacks the latest rounds")
    from paigow_tools.audit.archive.verify import verify_archive

    return partial(verify_archive, source)


def _is_archive(source: str) -> bool:
    # The reading of a file names whatever is wrong with its path.
    with suppress(OSError):
        return bool(re.match(r"[A-Za-z][A-Za-z0-9+]*://", source)) or Path(source).is_dir()
    return False
