"""Presents a replayed round or table, for a person or as JSON."""

import click

from paigow_tools.audit.report.replay import Replay
from paigow_tools.audit.report.story import Story, describe_table, seat_flags, tell_event
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import counted, local_time, printable


def replay_as_json(seen: Replay, story: Story | None) -> dict[str, object]:
    """Describes the round, or without one the table, together with the findings."""
    findings = [finding._asdict() for finding in seen.tally.findings]
    if story is None:
        return {**describe_table(seen.known_state()), "findings": findings}
    return {"table": seen.table_range.table_id, **story.as_json(), "findings": findings}


def show_story(table_id: str, story: Story) -> None:

    began_ms = story.steps[0].at_ms
    click.secho(f"Round {table_id}-{story.number}, {local_time(began_ms)}\n", bold=True)
    for seq, at_ms, text in story.steps:
        click.echo(f"{seq:>7}  {(at_ms - began_ms) / 1000:>+7.1f} s  {text}")
    if not story.hands:
        click.echo("\nThe file has no showdown of this round.")
        return
    values = counted(story.entropy_values, "player's value", "players' values")
    click.echo(f"\nShuffled from {values} and the seed {printable(story.seed)}")
    click.echo(f"{story.cut.told}.\n" if story.cut else "The deck was not cut.\n")
    rows = [
        [
            str(h.seat),
            h.player,
            f"{' '.join(h.high)} | {' '.join(h.low)}",
            h.value,
            f"{h.chips:+,}",
            f"{h.stack:,}",
        ]
        for h in story.hands
    ]
    show_table(("seat", "player", "hand", "", "chips", "stack"), rows, numbers_from=4)
    click.echo("\n" + "\n".join(story.duels))


def show_state(seen: Replay) -> None:
    table = seen.known_state()
    assert seen.event is not None
    kind = "Tournament" if table.is_tournament_log else "Table"
    place = f"{kind} {printable(table.id)} after event {table.seq} of {seen.table_range.last_seq}"
    click.secho(f"{place}, {local_time(table.at_ms)}", bold=True)
    click.echo(f"{tell_event(seen.event, {})}.\n")
    if table.is_tournament_log:
        click.echo("This log has no rounds or seats. Each stage's tables have logs of their own.")
        return
    if table.tournament_id:
        click.echo(f"It plays for points, in tournament {printable(table.tournament_id)}.")
    if table.round is not None:
        phase = f"Round {table.round.number} is open until {local_time(table.round.deadline_ms)}"
    elif table.lock is not None:
        until = local_time(table.lock.due_ms(answered=()))
        phase = f"Round {table.lock.number} is locked, and waits for its cut until {until}"
    else:
        phase = f"{'Closed' if table.closed else 'Between rounds'}, after {table.rounds_dealt:,}"
    click.echo(f"{phase}. The bet is {table.bet:,}.")
    click.echo(f"The next seed's hash is {printable(table.next_seed.hash.hex())}.\n")
    rows = [
        [str(s.number), printable(s.player), ", ".join(seat_flags(table, s)), f"{s.stack:,}"]
        for s in sorted(table.seats.values(), key=lambda seat: seat.number)
    ]
    if rows:
        show_table(("seat", "player", "is", "stack"), rows, numbers_from=3)
    else:
        click.echo("Nobody is seated.")
    if table.waiting:
        click.echo(f"\nWaiting: {', '.join(map(printable, table.waiting))}")
