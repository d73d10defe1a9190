"""Prints a report for a person at a terminal."""

import shutil
import textwrap

import click

from paigow_tools.audit.integrity.evening import Evening
from paigow_tools.audit.integrity.examination import Report
from paigow_tools.audit.integrity.output import sentences
from paigow_tools.audit.report.terminal import MAX_WIDTH
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import printable

SUSPECTS_SHOWN = 20
OPPONENTS_SHOWN = 30


def show_report(report: Report) -> None:
    if report.evening:
        _show_evening(report.evening)
    click.secho(
        f"{sentences.headline(report)}.", fg="red" if report.suspects else "green", bold=True
    )
    _say(sentences.scope(report))
    for suspect in report.suspects[:SUSPECTS_SHOWN]:
        click.secho(f"\n{printable(suspect.player_id)} {suspect.title}", bold=True)
        _say(suspect.evidence, "  ")
        _show_facts(sentences.facts(suspect))
    if (more := len(report.suspects) - SUSPECTS_SHOWN) > 0:
        click.echo(f"\n… and {more:,} more, in --json.")
    for remark in filter(None, (sentences.spoilers(report), sentences.UNSEEN)):
        click.echo()
        _say(remark)


def _show_evening(evening: Evening) -> None:
    click.secho(f"{sentences.evening_headline(evening)}.", bold=True)
    _show_facts(sentences.evening_facts(evening))
    click.echo()
    rows = sentences.opponent_rows(evening)
    show_table(sentences.OPPONENT_HEADINGS, rows[:OPPONENTS_SHOWN], numbers_from=1)
    if len(rows) > OPPONENTS_SHOWN:
        click.echo(f"… and {len(rows) - OPPONENTS_SHOWN:,} more, in --json.")
    click.echo()


def _show_facts(facts: dict[str, str]) -> None:
    for title, text in facts.items():
        _say(text, f"  {title:<21}")


def _say(text: str, lead: str = "") -> None:
    width = max(min(shutil.get_terminal_size((MAX_WIDTH, 24)).columns, MAX_WIDTH), len(lead) + 30)
    lines = textwrap.wrap(text, width - len(lead), break_on_hyphens=False)
    click.echo(lead + f"\n{' ' * len(lead)}".join(lines))
