"""Writes a report as one HTML file, which runs no script and loads nothing."""

from collections.abc import Mapping
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from paigow_tools.audit.format.output_file import output_file
from paigow_tools.audit.integrity.evening import Evening
from paigow_tools.audit.integrity.examination import Report
from paigow_tools.audit.integrity.output import sentences
from paigow_tools.audit.integrity.output.charts import feeding_charts, odds_chart
from paigow_tools.audit.integrity.suspects import Suspect
from paigow_tools.audit.integrity.timelines import Basis, Timeline
from paigow_tools.output.text import printable

SUSPECTS_DRAWN = 200

_FLOWS = (
    '<section><h2>Who fed whom</h2><div class="flows">{}</div>'
    '<p class="quiet">A player in a dashed box is not named: the evidence is weak.</p></section>'
)
_HERE = files(__package__)
_STYLES = (files("paigow_tools.audit.report") / "page" / "report.css", _HERE / "page.css")


def write_page(path: Path, report: Report, timelines: Mapping[Basis, Timeline]) -> None:
    drawn = report.suspects[:SUSPECTS_DRAWN]
    remarks = [sentences.spoilers(report), sentences.UNSEEN]
    if more := len(report.suspects) - len(drawn):
        remarks.insert(0, f"{more:,} more are named, in --json.")
    flows = "".join(feeding_charts(drawn))
    page = Template((_HERE / "page.html").read_text("utf-8")).substitute(
        style="".join(style.read_text("utf-8") for style in _STYLES),
        verdict="broken" if report.suspects else "sound",
        headline=escape(sentences.headline(report)),
        scope=escape(sentences.scope(report)),
        evening=_evening(report.evening) if report.evening else "",
        flows=flows and _FLOWS.format(flows),
        suspects="".join(_suspect(each, timelines[each.basis], report) for each in drawn),
        remarks="".join(f'<p class="quiet">{escape(text)}</p>' for text in remarks if text),
    )
    with output_file(path) as file:
        file.write(page.encode())


def _suspect(suspect: Suspect, timeline: Timeline, report: Report) -> str:
    whose, test = suspect.basis
    return (
        f'<section class="columns suspect"><div><h2>{_id(suspect.player_id)} {suspect.title}</h2>'
        f"<p>{escape(suspect.evidence)}</p>{_facts(sentences.facts(suspect))}</div>"
        f"<figure>{odds_chart(timeline, report.log_odds_needed)}"
        f'<figcaption class="quiet">The odds for {_id(whose)}: {escape(test)}.</figcaption>'
        "</figure></section>"
    )


def _evening(evening: Evening) -> str:
    headings = "".join(f"<th>{heading}</th>" for heading in sentences.OPPONENT_HEADINGS)
    rows = "".join(
        f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>"
        for row in sentences.opponent_rows(evening)
    )
    return (
        f"<section><h2>{escape(sentences.evening_headline(evening))}</h2>"
        f'{_facts(sentences.evening_facts(evening))}<div class="scrolls" tabindex="0">'
        f'<table id="opponents"><tr>{headings}</tr>{rows}</table></div></section>'
    )


def _facts(facts: dict[str, str]) -> str:
    items = (f"<dt>{escape(title)}</dt><dd>{escape(text)}</dd>" for title, text in facts.items())
    return f"<dl>{''.join(items)}</dl>"


def _id(player_id: str) -> str:
    return f"<code>{escape(printable(player_id))}</code>"
