"""Prints a follower's standing for a person."""

import click

from paigow_tools.audit.follow.notices import Notice
from paigow_tools.audit.follow.standing import Standing
from paigow_tools.output.text import counted, local_time, printable


def show_notice(notice: Notice) -> None:
    click.echo(f"#{notice.id} {local_time(notice.at_ms)} {notice}")


def verified_so_far(standing: Standing) -> str:
    if not standing.leaves:
        return "Nothing has been verified yet."
    counts = standing.counts
    return (
        f"Verified {counted(standing.leaves, 'leaf', 'leaves')} of {printable(standing.origin)}: "
        f"{counted(counts.get('rounds', 0), 'round')} and "
        f"{counted(counts.get('minted', 0), 'minted entry', 'minted entries')}."
    )


def troubles(standing: Standing) -> list[str]:
    """Returns what is wrong at present, and may pass."""
    return [
        *["What the service sends cannot be followed. A finding says why."] * standing.is_stuck,
        *(
            f"Event {seq} of table {table_id} is overdue: the log has it, and the tree does not."
            for table_id, seq in standing.overdue.items()
        ),
        *(
            f"{name} has not lately cosigned the latest checkpoint."
            for name, has_cosigned in standing.cosigned.items()
            if not has_cosigned
        ),
    ]


def show_standing(standing: Standing) -> None:
    headline, colour = {
        0: ("Sound.", "green"),
        1: ("Not sound.", "red"),
        3: ("Sound, but it needs a look.", "yellow"),
    }[standing.exit_code]
    click.secho(headline, fg=colour, bold=True)
    click.echo(verified_so_far(standing))
    counts, unposted = standing.counts, standing.events_not_yet_posted
    click.echo(
        f"The ledger agrees on {counted(counts.get('rounds_posted', 0), 'round')}, and "
        f"the integrity tests have had {counts.get('rounds_examined', 0):,}."
    )
    if standing.caught_up_ms:
        click.echo(f"It last had all that was signed at {local_time(standing.caught_up_ms)}.")
    if behind := standing.leaves_behind:
        click.echo(f"It has {counted(behind, 'leaf', 'leaves')} still to verify.")
    if unposted:
        click.echo(f"The ledger has yet to show {counted(unposted, 'event')}.")
    if standing.is_filling and standing.leaves and not behind:
        click.echo("The tree is still taking older rounds, so what it lacks is not known yet.")
    if not standing.keys_were_given:
        click.echo("The operator's keys are those first seen. Give --key to check whose they are.")
    for trouble in troubles(standing):
        click.echo(trouble)
    for notice in standing.notices:
        show_notice(notice)
    if (more := sum(standing.open.values()) - len(standing.notices)) > 0:
        click.echo(f"… and {more:,} more.")
