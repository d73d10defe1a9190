"""`paigow demo`."""

import json
from pathlib import Path

import click

SEATS = 7
TOURNAMENT_ROUNDS = 200


@click.command("demo")
@click.option("--tournament", is_flag=True, help="Play a tournament, and kill each service.")
@click.option(
    "--players",
    type=click.IntRange(2, 1000),
    metavar="N",
    help="Up to 7, or 1,000 in a tournament.  [default: 6, or 12]",
)
@click.option(
    "--rounds",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Up to 200 in a tournament.  [default: 20, or 9]",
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
def command(
    tournament: bool,
    players: int | None,
    rounds: int | None,
    bus: str,
    export: Path | None,
    as_json: bool,
) -> None:
    """Watch bots play through a crash, on a throwaway stack.

    In the middle round the table service is killed and its snapshots are deleted. Exits with 1
    unless that round ends with the same cards, every round is settled and every wallet matches.

    In a tournament the lobby and settlement are killed too, and the standings and prizes must
    follow from the rounds.

    \b
    Examples:
      paigow demo
      paigow demo --players 3 --rounds 100 --json
      paigow demo --tournament --players 30
      paigow demo --export demo.jsonl && paigow audit verify demo.jsonl
    """
    import shlex

    if export and not export.parent.is_dir():
        raise click.BadParameter(f"there is no folder {export.parent}", param_hint="--export")
    if not tournament and players and players > SEATS:
        raise click.BadParameter(f"a table has at most {SEATS}", param_hint="--players")
    if tournament and rounds and rounds > TOURNAMENT_ROUNDS:
        problem = f"a tournament has at most {TOURNAMENT_ROUNDS}"
        raise click.BadParameter(problem, param_hint="--rounds")
    if tournament:
        is_sound = _tournament(players or 12, rounds or 9, bus, export, as_json)
    else:
        is_sound = _table(players or 6, rounds or 20, bus, export, as_json)
    if export and not as_json:
        click.echo(f"Check the log with: paigow audit verify {shlex.quote(str(export))}")
    if not is_sound:
        raise click.ClickException("the demo's checks failed")


def _table(players: int, rounds: int, bus: str, export: Path | None, as_json: bool) -> bool:
    import asyncio

    from paigow_tools.demo import display
    from paigow_tools.demo.run import run_demo

    show = (lambda *_: None) if as_json else display.Display().show
    report = asyncio.run(run_demo(players, rounds, bus, export, show))
    if as_json:
        click.echo(json.dumps(display.as_json(report)))
    else:
        display.Display().summary(report)
    return report.is_sound


def _tournament(players: int, rounds: int, bus: str, export: Path | None, as_json: bool) -> bool:
    import asyncio

    from paigow_tools.demo import tournament_display as display
    from paigow_tools.demo.run import run_tournament_demo

    show = (lambda _: None) if as_json else display.show_kill
    report = asyncio.run(run_tournament_demo(players, rounds, bus, export, show))
    if as_json:
        click.echo(json.dumps(display.as_json(report)))
    else:
        display.summary(report)
    return report.is_sound
