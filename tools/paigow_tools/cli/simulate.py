"""`paigow simulate`: what a pay table and a strategy do over many rounds."""

import json
import os
import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.pay_table import choose_pay_table, pay_table_json, pay_table_options

if TYPE_CHECKING:
    from paigow_rules import PayTable
    from paigow_tools.strategy.simulation import Simulation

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
    result = _run(pay_table, strategy, against, players, rounds, sitting, seed)

    title = (
        f"{strategy.capitalize()} against {players - 1} × {against}, {pay_table.name} pay table, "
        f"{rounds:,} rounds, seed {seed}"
    )
    if as_json:
        asked = {"strategy": strategy, "against": against, "rounds": rounds, "seed": seed}
        click.echo(json.dumps(asked | _report(result, pay_table, players)))
    else:
        click.echo(f"{title}\n\n{_summary(result, pay_table, players)}")
    if plot_path is not None:
        _write_plot(result, title, plot_path)


def _run(
    pay_table: "PayTable",
    strategy: str,
    against: str,
    players: int,
    rounds: int,
    sitting: int,
    seed: int,
) -> "Simulation":
    # The matrices are small: more threads would only spin, and slow a busy machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from rich.console import Console
    from rich.progress import Progress

    from paigow_rules import Strength
    from paigow_tools.strategy.players import player_of
    from paigow_tools.strategy.simulation import simulate

    by_name = {name: player_of(Strength(name), pay_table) for name in (strategy, against)}
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Playing", total=rounds)
        return simulate(
            by_name[strategy],
            by_name[against],
            pay_table,
            players=players,
            rounds=rounds,
            sitting_rounds=sitting,
            seed=seed,
            on_progress=lambda played: progress.advance(task, played),
        )


def _report(result: "Simulation", pay_table: "PayTable", players: int) -> dict[str, object]:
    return {
        "players": players,
        "pay_table": pay_table_json(pay_table),
        "expected_per_round": result.expected,
        "expected_per_opponent": result.expected / (players - 1),
        "confidence_95": [result.expected - result.margin, result.expected + result.margin],
        "round_rates": asdict(result.round_rates),
        "duel_rates": asdict(result.duel_rates),
        "standard_deviation": result.deviation,
        "worst_round": min(result.results),
        "best_round": max(result.results),
        "worst_possible_round": -pay_table.worst_loss(100, players - 1) / 100,
        "sitting": {
            "rounds": result.sitting_rounds,
            "result_percentiles": result.sitting_results,
            "stack_needed": result.stacks,
        },
        "five_card_hands": {category.name: share for category, share in result.played.items()},
    }


def _summary(result: "Simulation", pay_table: "PayTable", players: int) -> str:
    from paigow_rules import SPECIAL_CATEGORIES

    opponents = players - 1
    rates = "{0.win:.2%} won, {0.draw:.2%} drawn, {0.loss:.2%} lost".format
    ending, stacks = result.sitting_results, result.stacks
    rows = {
        "Expected": f"{result.expected:+.4f} ± {result.margin:.4f} bets a round (95% confidence)",
        "Each opponent": f"{result.expected / opponents:+.4f} ± {result.margin / opponents:.4f}",
        "Rounds": rates(result.round_rates),
        "Duels": rates(result.duel_rates),
        "Special hands": f"{sum(result.played[c] for c in SPECIAL_CATEGORIES):.2%} of those played",
        "Swing": f"standard deviation {result.deviation:.2f} bets a round, "
        f"from {min(result.results):+g} to {max(result.results):+g}",
        "Sitting": f"{result.sitting_rounds:,} rounds end between {ending[5]:+g} and "
        f"{ending[95]:+g} bets nine times in ten",
        "Stack needed": f"{pay_table.worst_loss(100, opponents) / 100:g} bets to be dealt in; "
        f"{stacks[95]:g} to last 95% of sittings, {stacks[99]:g} to last 99%",
    }
    return "\n".join(f"{label:<15}{text}" for label, text in rows.items())


def _check_plot_path(path: Path) -> None:
    if path.suffix.lower() != ".svg":
        raise click.BadParameter("the plot is SVG: end its name in .svg", param_hint="--plot")
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}", param_hint="--plot")


def _write_plot(result: "Simulation", title: str, path: Path) -> None:
    from paigow_tools.strategy.plot import plot

    try:
        path.write_text(plot(result, title), encoding="utf-8")
    except OSError as error:
        raise click.ClickException(f"cannot write {path}: {error.strerror}") from None
    click.echo(f"Wrote {path}", err=True)
