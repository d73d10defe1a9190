"""`paigow demo`."""

import json
from pathlib import Path

import click


@click.command("demo")
@click.option("--players", type=click.IntRange(2, 7), default=6, show_default=True, metavar="N")
@click.option(
    "--rounds", type=click.IntRange(1, 100_000), default=20, show_default=True, metavar="N"
)
@click.option(
    "--bus",
    type=click.Choice(["auto", "kafka", "direct"]),
    default="auto",
    show_default=True,
    help="How events reach their consumers; auto is Kafka if it can be had.",
)
@click.option(
    "--export",
    type=click.Path(path_type=Path, dir_okay=False, writable=True),
    metavar="FILE",
    help="Leave the log in a file, for `paigow audit verify`.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
def command(players: int, rounds: int, bus: str, export: Path | None, as_json: bool) -> None:
    """Watch bots play through a crash, on a throwaway stack.

    In the middle round the table service is killed and its snapshots are deleted. Exits with 1
    unless that round ends with the same cards, every round is settled and every wallet matches.

    \b
    Examples:
      paigow demo
      paigow demo --players 3 --rounds 100 --json
      paigow demo --export demo.jsonl && paigow audit verify demo.jsonl
    """
    import asyncio
    import shlex

    from paigow_tools.demo import display
    from paigow_tools.demo.run import run_demo

    if export and not export.parent.is_dir():
        raise click.BadParameter(f"there is no folder {export.parent}", param_hint="--export")
    show = (lambda *_: None) if as_json else display.Display().show
    report = asyncio.run(run_demo(players, rounds, bus, export, show))
    if as_json:
        click.echo(json.dumps(display.as_json(report)))
    else:
        display.Display().summary(report)
        if export:
            click.echo(f"Check the log with: paigow audit verify {shlex.quote(str(export))}")
    if not report.is_sound:
        raise click.ClickException("the demo's checks failed")
