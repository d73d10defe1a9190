"""`paigow simulate`: what a pay table and a strategy do over many rounds."""

import json
import os
import re
from pathlib import Path

import click

from paigow_tools.cli.options.pay_table import choose_pay_table, pay_table_options

MIN_ROUNDS = 100
MAX_ROUNDS = 100_000_000
MAX_SITTING_ROUNDS = 10_000


class StrategyName(click.Choice[str]):
    """A bot strength, or another name that the docs use for it."""

    def __init__(self) -> None:
        super().__init__(["beginner", "house", "expert"], case_sensitive=False)

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        name = re.sub(r"[\W_]", "", value.lower())
        name = {"houseway": "house", "best": "expert", "solver": "expert"}.get(name, name)
        return super().convert(name if name in self.choices else value, param, ctx)


class RoundCount(click.IntRange):
    """A whole number that may have its thousands set apart, as in 1,000,000."""

    def convert(
        self, value: str | int, param: click.Parameter | None, ctx: click.Context | None
    ) -> int:
        digits = re.sub(r"(?<=\d)[,.'\s](?=\d{3}(?!\d))", "", str(value))
        return int(super().convert(digits, param, ctx))


@click.command("simulate", short_help="See what a pay table or a strategy does over many rounds.")
@pay_table_options
@click.option(
    "--players",
    type=click.IntRange(2, 7),
    metavar="N",
    default=6,
    show_default=True,
    help="Players at the table.",
)
@click.option(
    "--strategy",
    type=StrategyName(),
    default="expert",
    show_default=True,
    help="How one player sets: the best five cards, the house way, or by the solver.",
)
@click.option(
    "--against", type=StrategyName(), default="house", show_default=True, help="How the rest set."
)
@click.option(
    "--rounds",
    type=RoundCount(MIN_ROUNDS, MAX_ROUNDS),
    metavar="N",
    default=100_000,
    show_default=True,
    help="Rounds to deal.",
)
@click.option(
    "--sitting",
    type=RoundCount(1, MAX_SITTING_ROUNDS),
    metavar="N",
    default=100,
    show_default=True,
    help="Rounds in one sitting, for the swings and the stack needed.",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    metavar="N",
    default=1,
    show_default=True,
    help="The same seed deals the same cards.",
)
@click.option(
    "--plot",
    "plot_path",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="FILE.svg",
    help="Also draw the results.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    pay_table_text: str,
    game_file: Path | None,
    players: int,
    strategy: str,
    against: str,
    rounds: int,
    sitting: int,
    seed: int,
    plot_path: Path | None,
    as_json: bool,
) -> None:
    """Play one strategy at a table of another, and report what it wins and risks, in bets.

    Each deal is played once from each seat, so both strategies hold the same cards.

    \b
    Examples:
      paigow simulate --rounds 1000000
      paigow simulate --pay-table standard --players 2 --strategy house --against beginner
      paigow simulate --pay-table "2,1,0; five aces=100,100,100" --plot swings.svg
    """
    pay_table = choose_pay_table(pay_table_text, game_file)
    if plot_path is not None:
        _check_plot_path(plot_path)
    # The matrices are small: more threads would only spin, and slow a busy machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from rich.console import Console
    from rich.progress import Progress

    from paigow_rules import Strength
    from paigow_tools.strategy.matchup import Matchup, result_json, result_text
    from paigow_tools.strategy.plot import plot

    matchup = Matchup(
        Strength(strategy), Strength(against), pay_table, players, rounds, sitting, seed
    )
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Playing", total=rounds)
        result = matchup.play(lambda played: progress.advance(task, played))
    click.echo(
        json.dumps(result_json(matchup, result)) if as_json else result_text(matchup, result)
    )
    if plot_path is not None:
        _write_plot(plot(result, matchup.title), plot_path)


def _check_plot_path(path: Path) -> None:
    if path.suffix.lower() != ".svg":
        raise click.BadParameter("the plot is SVG: end its name in .svg", param_hint="--plot")
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}", param_hint="--plot")


def _write_plot(svg: str, path: Path) -> None:
    try:
        path.write_text(svg, encoding="utf-8")
    except OSError as error:
        raise click.ClickException(f"cannot write {path}: {error.strerror}") from None
    click.echo(f"Wrote {path}", err=True)
