"""`paigow audit fairness`."""

import json
from pathlib import Path

import click

from paigow_tools.cli.options.access import json_option
from paigow_tools.cli.options.files import FILE, reading
from paigow_tools.output.progress import progress_bar


@click.command("fairness")
@click.argument("file", type=FILE)
@json_option
def command(file: Path, as_json: bool) -> None:
    """Test whether the cards in an export fell as a fair shuffle's would.

    It takes the cards as shown, so run `verify` too. Exits with 1 if it finds a bias, which a
    fair shuffle makes it do at most once in 100 times, and 2 if the file cannot be read.
    """
    from paigow_tools.audit.checks.fairness import count_export, judge
    from paigow_tools.audit.report.fairness_output import show_fairness

    with reading(file), progress_bar("Counting", file) as progress:
        fairness = judge(count_export(file, progress))
    if as_json:
        click.echo(json.dumps(fairness.as_json()))
    else:
        show_fairness(fairness)
    click.get_current_context().exit(1 if fairness.alarms else 0)
