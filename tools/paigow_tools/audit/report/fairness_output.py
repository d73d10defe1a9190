"""Prints the outcome of the fairness tests for a person at a terminal."""

import click

from paigow_tools.audit.checks.fairness import (
    BEST_FIVE,
    FAMILIES,
    LUCK,
    MIN_HANDS_FOR_LUCK,
    MIN_ROUNDS,
    Fairness,
    Trial,
)
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import counted

TRIALS_SHOWN = 10


def show_fairness(fairness: Fairness) -> None:
    rounds, players = fairness.frequencies.rounds, len(fairness.frequencies.players)
    colour = {"biased": "red", "no bias found": "green"}.get(fairness.verdict, "yellow")
    headline = f"{fairness.verdict.capitalize()}: {counted(rounds, 'round')}"
    click.secho(f"{headline}, {counted(len(fairness.trials), 'test')}.", fg=colour, bold=True)
    if rounds < MIN_ROUNDS:
        click.echo(f"Cards and hands can be tested from {MIN_ROUNDS} rounds on.")
    click.echo()
    rows = []
    for family in FAMILIES:
        trials = [trial for trial in fairness.trials if trial.family == family]
        ps = (
            [_chance(trials[0].p), _chance(trials[0].corrected_p)]
            if trials
            else ["too few", "too few"]
        )
        rows.append([family, f"{len(trials):,}", *ps])
    show_table(("", "tests", "least p", "corrected"), rows, numbers_from=1)
    _show_trials("Beyond chance", fairness.alarms)
    click.echo()
    counts = [[name, f"{seen:,}", f"{due:,.1f}"] for name, seen, due in fairness.categories()]
    show_table((BEST_FIVE, "seen", "expected"), counts, numbers_from=1)
    lucky = [trial for trial in fairness.trials if trial.family == LUCK]
    _show_trials("The most unusual luck", lucky)
    if untested := players - len(lucky):
        too_few = f"fewer than {MIN_HANDS_FOR_LUCK} hands"
        click.echo(f"\nNot tested: the luck of {counted(untested, 'player')} with {too_few}.")


def _show_trials(title: str, trials: list[Trial]) -> None:
    if trials:
        click.secho(f"\n{title}", bold=True)
    for trial in trials[:TRIALS_SHOWN]:
        chance = f"corrected p {_chance(trial.corrected_p)}"
        click.echo(f"  {trial.subject}, of {trial.sample:,}: {trial.detail} ({chance})")
    if len(trials) > TRIALS_SHOWN:
        click.echo(f"  … and {len(trials) - TRIALS_SHOWN:,} more, in --json")


def _chance(chance: float) -> str:
    return f"{chance:.2g}" if chance >= 1e-9 else "< 1e-9"
