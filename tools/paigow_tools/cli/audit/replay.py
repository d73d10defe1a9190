"""`paigow audit replay`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options import values as options
from paigow_tools.cli.options.access import CannotRun, json_option
from paigow_tools.output.progress import progress_bar
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import counted, local_time, printable

if TYPE_CHECKING:
    from paigow_table.domain.state import Table
    from paigow_tools.audit.report.replay import Replay
    from paigow_tools.audit.report.story import Story

ROUNDS_IN_A_REPORT = 1000


@click.command("replay")
@click.argument("file", type=options.FILE)
@click.option("--table", type=options.TABLE_ID, help="Needed if the file holds several.")
@click.option(
    "--round", "round_", type=options.ROUND, help="Tell this round: 41, or 7K3QF9XM-41 at once."
)
@click.option(
    "--at", type=click.IntRange(1), metavar="SEQ", help="Show the table after this event."
)
@click.option(
    "--html",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="OUT",
    help="Verify the whole file, and write a report with charts and rounds to step through.",
)
@options.key_option
@options.receipts_option
@json_option
def command(
    file: Path,
    table: str | None,
    round_: options.NamedRound | None,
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
    from paigow_tools.audit.report.terminal import show_findings

    if at and (round_ or html):
        raise click.UsageError("--at goes with neither --round nor --html")
    if (given_keys or receipts_files) and not html:
        raise click.UsageError("--key and --receipts are for --html; or use `paigow audit verify`")
    if html and (as_json or html.resolve() == file.resolve()):
        raise click.UsageError("--html needs a file of its own, and no --json")
    table, number = options.table_and_round(table, round_)
    with options.reading(file):
        seen = replay(file, table, Replay(number, at or 0, ROUNDS_IN_A_REPORT if html else 1))
    stories = seen.stories()
    story = next((each for each in stories if each.number == number), None)
    if number and story is None:
        held = f"rounds {seen.first_round} to {seen.last_round}" if seen.last_round else "no round"
        raise CannotRun(f"the file has {held} of this table, and not round {number}")
    tally = seen.tally
    if html:
        from paigow_tools.audit.checks.verify import verify
        from paigow_tools.audit.live.download import replacing
        from paigow_tools.audit.report.html_report import report

        keys, receipts = options.trusted_keys(given_keys), options.kept_receipts(receipts_files)
        with options.reading(file), progress_bar("Verifying", file) as progress:
            verdict = verify(file, keys=keys, receipts=receipts, progress=progress)
        with options.writing(html), replacing(html) as output:
            output.write(report(verdict, seen, stories).encode())
        tally = verdict.tally
        click.echo(f"Wrote {html}, with {counted(len(stories), 'round')} to step through.")
    elif as_json:
        click.echo(json.dumps(_as_json(seen, story)))
    elif story:
        _show_story(printable(seen.stretch.table_id), story)
    else:
        _show_state(seen, _state(seen))
    if not as_json:
        show_findings(tally)
    click.get_current_context().exit(1 if tally.findings else 0)


def _state(seen: "Replay") -> "Table":
    first, last = seen.stretch.first_seq, seen.stretch.last_seq
    if seen.event is None:
        raise CannotRun(f"the file has events {first} to {last} of this table, and not that one")
    if seen.state is not None:
        return seen.state
    if first > 1:
        raise CannotRun(
            f"the state follows from event 1, and the file starts at event {first}: "
            "export without --since, or ask for a --round"
        )
    broken = seen.tally.findings[0]
    raise CannotRun(f"the state is unknown from event {broken.seq} on: {broken.detail}")


def _as_json(seen: "Replay", story: "Story | None") -> dict[str, object]:
    from paigow_tools.audit.report.story import describe_table

    findings = [finding._asdict() for finding in seen.tally.findings]
    if story is None:
        return {**describe_table(_state(seen)), "findings": findings}
    return {"table": seen.stretch.table_id, **story.as_json(), "findings": findings}


def _show_story(table_id: str, story: "Story") -> None:

    began_ms = story.steps[0].at_ms
    click.secho(f"Round {table_id}-{story.number}, {local_time(began_ms)}\n", bold=True)
    for seq, at_ms, text in story.steps:
        click.echo(f"{seq:>7}  {(at_ms - began_ms) / 1000:>+7.1f} s  {text}")
    if not story.hands:
        click.echo("\nThe file has no showdown of this round.")
        return
    values = counted(story.entropy_values, "player's value", "players' values")
    click.echo(f"\nShuffled from {values} and the seed {printable(story.seed)}\n")
    rows = [
        [
            str(h.seat),
            h.player,
            f"{' '.join(h.high)} | {' '.join(h.low)}",
            h.value,
            f"{h.chips:+,}",
            f"{h.stack:,}",
        ]
        for h in story.hands
    ]
    show_table(("seat", "player", "hand", "", "chips", "stack"), rows, numbers_from=4)
    click.echo("\n" + "\n".join(story.duels))


def _show_state(seen: "Replay", table: "Table") -> None:
    from paigow_tools.audit.report.story import standing, tell_event

    assert seen.event is not None
    place = f"Table {printable(table.id)} after event {table.seq} of {seen.stretch.last_seq}"
    click.secho(f"{place}, {local_time(table.at_ms)}", bold=True)
    click.echo(f"{tell_event(seen.event, {})}.\n")
    if table.round is not None:
        phase = f"Round {table.round.number} is open until {local_time(table.round.deadline_ms)}"
    else:
        phase = f"{'Closed' if table.closed else 'Between rounds'}, after {table.rounds_dealt:,}"
    click.echo(f"{phase}. The bet is {table.bet:,}.")
    click.echo(f"The next seed's hash is {printable(table.next_seed.hash.hex())}.\n")
    rows = [
        [str(s.number), printable(s.player), ", ".join(standing(table, s)), f"{s.stack:,}"]
        for s in sorted(table.seats.values(), key=lambda seat: seat.number)
    ]
    if rows:
        show_table(("seat", "player", "is", "stack"), rows, numbers_from=3)
    else:
        click.echo("Nobody is seated.")
    if table.waiting:
        click.echo(f"\nWaiting: {', '.join(map(printable, table.waiting))}")
