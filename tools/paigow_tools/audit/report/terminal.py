"""Prints verdicts and reconciliations for a person at a terminal."""

import shutil
import textwrap
from typing import TYPE_CHECKING

import click

from paigow_api.v1.audit_pb2 import Manifest
from paigow_tools.audit.checks.verdict import REMARKS, Verdict
from paigow_tools.audit.findings import Tally
from paigow_tools.audit.report.proofs import comparison_lines, minted_rows, what_was_proved
from paigow_tools.output.text import counted, local_time, printable

if TYPE_CHECKING:
    from paigow_tools.audit.live.reconcile import Reconciliation

FINDINGS_SHOWN = 20
RESTORES_SHOWN = 5
MAX_WIDTH = 100


def describe_scope(manifest: Manifest) -> str:
    selection = manifest.selection
    tables = f"table {printable(selection.table_id)}" if selection.table_id else "all tables"
    since = local_time(selection.since_ms) if selection.since_ms else "the start"
    until_ms = min(selection.until_ms or manifest.began_ms, manifest.began_ms)
    return f"{tables}, from {since} to {local_time(until_ms)}"


def what_was_checked(verdict: Verdict) -> list[str]:
    counts, manifest = verdict.tally.counts, verdict.manifest
    lines = [f"Redid {counted(counts['rounds'], 'round')} at {counted(counts['tables'], 'table')}"]
    if verdict.is_export:
        entries = counted(counts["entries"], "ledger entry", "ledger entries")
        lines[0] += f", from {counted(counts['events'], 'event')} and {entries}"
    if finished := counts["tournaments"]:
        lines.append(f"Redid the draw, standings and prizes of {counted(finished, 'tournament')}")
    if cancelled := counts["tournaments_cancelled"]:
        by_staff = f"{counts['tournaments_cancelled_in_play']:,} of them by staff during play"
        lines.append(
            f"Checked the refunds of {counted(cancelled, 'cancelled tournament')}, {by_staff}"
        )
    if removed := counts["entrants_removed"]:
        lines.append(
            f"It says that {counted(removed, 'entrant')} lost their place by a ban or erasure"
        )
    if manifest is not None:
        lines.append(f"It claims to hold {describe_scope(manifest)}")
        for restore in manifest.lineage.restores[-RESTORES_SHOWN:]:
            lost = f"{local_time(restore.kept_until_ms)} to {local_time(restore.at_ms)}"
            lines.append(f"It says that a restore took back all from {lost}")
    lines += what_was_proved(verdict)
    kept = [
        counted(counts[name], *nouns)
        for name, nouns in {
            "receipts": ("receipt",),
            "witnessed_seeds": ("seed hash", "seed hashes"),
            "witnessed_entropy": ("entropy value",),
            "kept_proofs": (
                "proof that a round is in the tree",
                "proofs that rounds are in the tree",
            ),
        }.items()
        if counts[name]
    ]
    if kept:
        lines.append(f"Of what the player kept, checked {', '.join(kept)}")
    if verdict.key_is_trusted and verdict.is_sound:
        lines.append("The signatures are by a key that you trust")
    return [f"{line}." for line in lines]


def show_verdict(verdict: Verdict) -> None:
    tally = verdict.tally
    if verdict.is_sound and verdict.caveat:
        click.secho(f"{verdict.caveat}.", fg="yellow", bold=True)
    else:
        _headline(tally, "Sound.", "NOT SOUND")
    for line in what_was_checked(verdict):
        _wrapped(line, "")
    show_findings(tally)
    if verdict.comparison and (lines := comparison_lines(verdict.comparison)):
        click.secho(f"\nAgainst the earlier {verdict.comparison.against}", bold=True)
        for line in lines:
            _wrapped(line, "  - ")
    if verdict.wallets:
        click.secho(f"\n{'Minted':<18}{'entries':>9}{'chips':>16}", bold=True)
        for title, minted, largest in minted_rows(verdict.wallets):
            _wrapped(largest, f"  {title:<16}{minted.count:>9,}{minted.chips:>16,}  ")
    remarks = [remark for remark in REMARKS if verdict.is_export or tally.counts[remark]]
    if remarks:
        click.secho("\nWithin the rules, and worth a look", bold=True)
    for remark in remarks:
        _wrapped(verdict.examples(remark), f"  {REMARKS[remark]:<30}{tally.counts[remark]:>7,}  ")
    click.secho("\nNot checked", bold=True)
    for gap in verdict.unchecked.values():
        _wrapped(gap, "  - ")


def show_reconciliation(result: "Reconciliation") -> None:
    tally, counts = result.tally, result.tally.counts
    if result.is_sound and result.lagging:
        click.secho("Behind, with nothing lost so far.", fg="yellow", bold=True)
    else:
        _headline(tally, "The ledger matches the log.", "THE LEDGER DOES NOT MATCH THE LOG")
    rows = [
        ("Tables", f"{counts['tables']:,}"),
        ("Rounds posted once", f"{counts['rounds_posted']:,} of {counts['rounds']:,}"),
        ("Buy-ins matched", f"{counts['buy_ins_matched']:,}"),
        ("Stacks equal", f"{counts['stacks_equal']:,}"),
        ("Accounts summed", f"{counts['accounts']:,}"),
        ("Total of all accounts", f"{result.ledger_total:,}"),
    ]
    if paid := counts["tournaments_paid"]:
        rows.insert(3, ("Tournaments paid once", f"{paid:,}"))
    for title, figure in rows:
        click.echo(f"  {title:<23}{figure}")
    show_findings(tally)
    if result.lagging:
        events, tables = counts["events_behind"], counts["tables_behind"]
        click.echo(f"\nStill to post: {counted(events, 'event')} at {counted(tables, 'table')}.")
        for table, posted, logged in result.lagging[:FINDINGS_SHOWN]:
            click.echo(f"  table {printable(table)} is at event {posted:,} of {logged:,}")


def _headline(tally: Tally, good: str, bad: str) -> None:
    if tally.findings:
        click.secho(f"{bad}: {counted(tally.counts['findings'], 'finding')}.", fg="red", bold=True)
    else:
        click.secho(good, fg="green", bold=True)


def show_findings(tally: Tally) -> None:
    for finding in tally.findings[:FINDINGS_SHOWN]:
        place = finding.place and f"{finding.place}, "
        click.secho(f"\n  {place}rule '{finding.rule}'", fg="red")
        _wrapped(finding.detail, "    ")
    if (more := tally.counts["findings"] - FINDINGS_SHOWN) > 0:
        click.echo(f"\n  … and {more:,} more; --json lists the first {len(tally.findings)}.")


def _wrapped(text: str, lead: str) -> None:
    width = max(min(shutil.get_terminal_size((MAX_WIDTH, 24)).columns, MAX_WIDTH), len(lead) + 30)
    lines = textwrap.wrap(text, width - len(lead), break_on_hyphens=False)
    click.echo((lead + f"\n{' ' * len(lead)}".join(lines)).rstrip())
