"""`paigow audit replay`."""

import json
from pathlib import Path

import click

from paigow_tools.cli.options.access import json_option
from paigow_tools.cli.options.files import FILE, reading
from paigow_tools.cli.options.ids import ROUND, TABLE_ID, NamedRound, table_and_round
from paigow_tools.cli.options.keys_and_receipts import (
    kept_receipts,
    key_option,
    receipts_option,
    trusted_keys,
)
from paigow_tools.errors import writing
from paigow_tools.output.progress import progress_bar
from paigow_tools.output.text import counted, printable

ROUNDS_IN_A_REPORT = 1000


@click.command("replay")
@click.argument("file", type=FILE)
@click.option("--table", type=TABLE_ID, help="Needed if the file holds several.")
@click.option("--round", "round_", type=ROUND, help="Tell this round: 41, or 7K3QF9XM-41 at once.")
@click.option(
    "--at", type=click.IntRange(1), metavar="SEQ", help="Show the table after this event."
)
@click.option(
    "--html",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="OUT",
    help="Verify the whole file, and write a report with charts and rounds to step through.",
)
@key_option
@receipts_option
@json_option
def command(
    file: Path,
    table: str | None,
    round_: NamedRound | None,
    at: int | None,
    html: Path | None,
    given_keys: tuple[str, ...],
    receipts_files: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Show a round as a story, or a table as it stood, from an export.

    Without --round or --at, it shows the table after its last event. Exits with 1 if the table's
    log breaks a rule.

    \b
    Examples:
      paigow audit replay all.jsonl.gz --round 7K3QF9XM-41
      paigow audit replay all.jsonl.gz --table 7K3QF9XM --at 300
      paigow audit replay table.jsonl --html report.html --key operator.keys
    """
    from paigow_tools.audit.report.replay import Replay, replay
    from paigow_tools.audit.report.replay_output import replay_as_json, show_state, show_story
    from paigow_tools.audit.report.terminal import show_findings

    if at and (round_ or html):
        raise click.UsageError("--at goes with neither --round nor --html")
    if (given_keys or receipts_files) and not html:
        raise click.UsageError("--key and --receipts are for --html; or use `paigow audit verify`")
    if html and (as_json or html.resolve() == file.resolve()):
        raise click.UsageError("--html needs a file of its own, and no --json")
    table, number = table_and_round(table, round_)
    with reading(file):
        seen = replay(file, table, Replay(number, at or 0, ROUNDS_IN_A_REPORT if html else 1))
    story, tally = seen.named_story(), seen.tally
    if html:
        from paigow_tools.audit.checks.verify import verify
        from paigow_tools.audit.report.html_report import write_report

        keys, receipts = trusted_keys(given_keys), kept_receipts(receipts_files)
        with reading(file), progress_bar("Verifying", file) as progress:
            verdict = verify(file, keys=keys, receipts=receipts, progress=progress)
        with writing(html):
            rounds = write_report(html, verdict, seen)
        tally = verdict.tally
        click.echo(f"Wrote {html}, with {counted(rounds, 'round')} to step through.")
    elif as_json:
        click.echo(json.dumps(replay_as_json(seen, story)))
    elif story:
        show_story(printable(seen.table_range.table_id), story)
    else:
        show_state(seen)
    if not as_json:
        show_findings(tally)
    click.get_current_context().exit(1 if tally.findings else 0)
