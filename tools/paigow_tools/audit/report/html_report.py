"""Writes the verdict, charts and a table's rounds as one HTML file that needs nothing else."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path

from paigow_tools.audit.checks.verdict import REMARKS, Verdict
from paigow_tools.audit.findings import Finding
from paigow_tools.audit.format.output_file import output_file
from paigow_tools.audit.report.charts import categories_chart, winnings_chart
from paigow_tools.audit.report.proofs import minted_rows
from paigow_tools.audit.report.replay import Replay
from paigow_tools.audit.report.story import Story
from paigow_tools.audit.report.terminal import what_was_checked
from paigow_tools.output.text import counted, printable

_PAGE = files(__package__) / "page"


def write_report(path: Path, verdict: Verdict, seen: Replay) -> int:
    """Writes the report, and returns how many rounds it has to step through."""
    stories = seen.stories()
    with output_file(path) as file:
        file.write(_page(verdict, seen, stories).encode())
    return len(stories)


def _page(verdict: Verdict, seen: Replay, stories: Sequence[Story]) -> str:
    tally, table_id = verdict.tally, seen.table_range.table_id
    script = (_PAGE / "report.js").read_text("utf-8")
    rounds = {
        "table": printable(table_id),
        "start": seen.round,
        "rounds": [story.as_json() for story in stories],
        "findings": [each._asdict() for each in tally.findings if each.table == table_id],
    }
    headline = f"Not sound: {counted(tally.counts['findings'], 'finding')}"
    shown = f"Rounds {stories[0].number:,} to {stories[-1].number:,}" if stories else "No rounds"
    left_out = bool(stories) and len(stories) <= seen.last_round - seen.first_round
    parts = {
        "table": escape(printable(table_id)),
        "verdict": "sound" if verdict.is_sound else "broken",
        "headline": (verdict.caveat or "Sound") if verdict.is_sound else headline,
        "checked": escape(" ".join(what_was_checked(verdict) + _minted(verdict))),
        "findings": "".join(map(_finding, tally.findings)),
        "remarks": "".join(
            f"<tr><th>{title}</th><td>{tally.counts[remark]:,}</td>"
            f"<td>{escape(verdict.examples(remark))}</td></tr>"
            for remark, title in REMARKS.items()
        ),
        "unchecked": _items(verdict.unchecked.values()),
        "shown": shown + left_out * f", of {seen.last_round:,}; --round picks another stretch",
        "winnings": winnings_chart(stories),
        "categories": categories_chart(stories),
        "rounds": json.dumps(rounds, separators=(",", ":")).replace("<", "\\u003c"),
        "style": (_PAGE / "report.css").read_text("utf-8"),
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
    }
    # It is filled in one pass, so that no text from the log is taken for a placeholder.
    template = (_PAGE / "report.html").read_text("utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda placeholder: parts[placeholder[1]], template)


def _minted(verdict: Verdict) -> list[str]:
    rows = minted_rows(verdict.wallets) if verdict.wallets else []
    return [
        f"{title}: {each.chips:,} chips; {largest}." for title, each, largest in rows if largest
    ]


def _finding(finding: Finding) -> str:
    place = escape(finding.place or "the file")
    return f"<li><b>{place}, rule ‘{finding.rule}’:</b> {escape(finding.detail)}</li>"


def _items(texts: Iterable[str]) -> str:
    return "".join(f"<li>{escape(text)}</li>" for text in texts)
