"""Says what a drill found, to a person or as JSON."""

from datetime import UTC, datetime

import click

from paigow_tools.audit.checks.verdict import Verdict
from paigow_tools.audit.report.terminal import show_findings, show_reconciliation, what_was_checked
from paigow_tools.backup import summary
from paigow_tools.backup.drill import Drilled
from paigow_tools.output.chore_status import about
from paigow_tools.output.text import counted, printable


def as_json(drilled: Drilled) -> dict[str, object]:
    return {
        "sound": drilled.is_sound,
        "backup": drilled.name or None,
        "contents": drilled.manifest and summary.contents(drilled.manifest),
        "problem": drilled.problem or None,
        "archive": drilled.segments.as_json(),
        "reconcile": drilled.reconciliation and drilled.reconciliation.as_json(),
        "verify": drilled.verdict and drilled.verdict.as_json(),
    }


def show(drilled: Drilled) -> None:
    if not drilled.is_sound:
        click.secho("THE BACKUP IS NOT SOUND.", fg="red", bold=True)
    elif drilled.is_behind:
        click.secho("The backup restores, but settlement did not catch up.", fg="yellow", bold=True)
    else:
        click.secho("The backup restores, and is sound.", fg="green", bold=True)
    if manifest := drilled.manifest:
        age = about(max(0, (datetime.now(UTC) - manifest.taken_at).total_seconds()))
        click.echo(f"{printable(drilled.name, 1000)} is {age} old.")
        click.echo(f"It holds {summary.describe(manifest)}.")
    if drilled.problem:
        click.echo(f"Problem: {printable(drilled.problem, 1000)}.")
    for line in drilled.segments.lines():
        click.echo(line)
    if drilled.verdict:
        click.echo("\n" + "\n".join(_verified(drilled.verdict)))
        show_findings(drilled.verdict.tally)
    if drilled.reconciliation:
        click.echo()
        show_reconciliation(drilled.reconciliation)


def _verified(verdict: Verdict) -> list[str]:
    # The export's own claims are of the scratch stack's time, and not of the backup's.
    claims = ("It claims", "It says")
    lines = [line for line in what_was_checked(verdict) if not line.startswith(claims)]
    if verdict.tree and (late := verdict.tally.counts["rounds_not_covered"]):
        lines.append(f"That checkpoint is older than {counted(late, 'round')} of those redone.")
    if not verdict.key_is_trusted:
        lines.append("Without --key, the signatures were held only to the backup's own keys.")
    return lines
