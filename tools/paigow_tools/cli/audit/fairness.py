"""`paigow audit fairness`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options import values as options
from paigow_tools.cli.options.access import json_option
from paigow_tools.output.progress import progress_bar
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import counted

if TYPE_CHECKING:
    from paigow_tools.audit.checks.fairness import Fairness, Trial

TRIALS_SHOWN = 10


@click.command("fairness")
@click.argument("file", type=options.FILE)
@json_option
def command(file: Path, as_json: bool) -> None:
    """Test whether the cards in an export fell as a fair shuffle's would.

    It takes the cards as shown, so run `verify` too. Exits with 1 if it finds a bias, which a
    fair shuffle makes it do at most once in 100 times, and 2 if the file cannot be read.
    """
    from paigow_tools.audit.checks.fairness import count_export, judge

    with options.reading(file), progress_bar("Counting", file) as progress:
        fairness = judge(count_export(file, progress))
    if as_json:
        click.echo(json.dumps(fairness.as_json()))
    else:
        _show(fairness)
    click.get_current_context().exit(1 if fairness.alarms else 0)


def _show(fairness: "Fairness") -> None:
    from paigow_tools.audit.checks import fairness as tests

    rounds, players = fairness.frequencies.rounds, len(fairness.frequencies.players)
    colour = {"biased": "red", "no bias found": "green"}.get(fairness.verdict, "yellow")
    headline = f"{fairness.verdict.capitalize()}: {counted(rounds, 'round')}"
    click.secho(f"{headline}, {counted(len(fairness.trials), 'test')}.", fg=colour, bold=True)
    if rounds < tests.MIN_ROUNDS:
        click.echo(f"Cards and hands can be tested from {tests.MIN_ROUNDS} rounds on.")
    click.echo()
    rows = []
    for family in tests.FAMILIES:
        trials = [trial for trial in fairness.trials if trial.family == family]
        ps = [_p(trials[0].p), _p(trials[0].corrected_p)] if trials else ["too few", "too few"]
        rows.append([family, f"{len(trials):,}", *ps])
    show_table(("", "tests", "least p", "corrected"), rows, numbers_from=1)
    _list("Beyond chance", fairness.alarms)
    click.echo()
    counts = [[name, f"{seen:,}", f"{due:,.1f}"] for name, seen, due in fairness.categories()]
    show_table((tests.BEST_FIVE, "seen", "expected"), counts, numbers_from=1)
    lucky = [trial for trial in fairness.trials if trial.family == tests.LUCK]
    _list("The most unusual luck", lucky)
    if untested := players - len(lucky):
        too_few = f"fewer than {tests.MIN_HANDS_FOR_LUCK} hands"
        click.echo(f"\nNot tested: the luck of {counted(untested, 'player')} with {too_few}.")


def _list(title: str, trials: "list[Trial]") -> None:
    if trials:
        click.secho(f"\n{title}", bold=True)
    for trial in trials[:TRIALS_SHOWN]:
        chance = f"corrected p {_p(trial.corrected_p)}"
        click.echo(f"  {trial.subject}, of {trial.sample:,}: {trial.detail} ({chance})")
    if len(trials) > TRIALS_SHOWN:
        click.echo(f"  … and {len(trials) - TRIALS_SHOWN:,} more, in --json")


def _p(chance: float) -> str:
    return f"{chance:.2g}" if chance >= 1e-9 else "< 1e-9"
