"""`paigow admin status`."""

import json
from typing import TYPE_CHECKING, Any

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.errors import CannotRun
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import counted, local_time, printable

if TYPE_CHECKING:
    from paigow_api.v1.admin_pb2 import Replica
    from paigow_tools.admin.survey import Survey


@click.command("status")
@json_option
@with_access
def command(as_json: bool, access: Access) -> None:
    """Show the replicas, their shards, the lag, and the witnesses.

    Exits with 1 if a service is down, a shard has no replica, a table is held, checkpoints have
    stopped, or the disk of a stack on this machine is full.
    """
    from paigow_tools.admin.status import describe_status
    from paigow_tools.admin.survey import survey
    from paigow_tools.stack import running_stack
    from paigow_tools.stack.disk import room_for

    stack = None if access.remote_address() else running_stack(access.data)
    room = room_for(stack.keys_dir.parent) if stack else None
    try:
        found = access.run("operator", survey)
    except CannotRun as failure:
        if room and room.state == "full":
            raise CannotRun(f"{room}, and {failure}") from failure
        raise
    described = describe_status(found, room)
    if as_json:
        click.echo(json.dumps(described))
    else:
        _show(found, described)
    click.get_current_context().exit(0 if described["healthy"] else 1)


def _show(found: "Survey", described: dict[str, Any]) -> None:
    from paigow_tools.admin.maintenance import maintenance_sentence
    from paigow_tools.output.chore_status import chore_sentence, is_late
    from paigow_tools.output.tree_status import tree_sentence, witness_sentence

    headings = ("service", "replica", "version", "since", "shards", "tables", "rounds")
    show_table(headings, [_cells(replica) for replica in found.replicas], 4)
    click.echo()
    if table := found.table:
        behind = ", ".join(
            f"{name} {events:,}"
            for name, events in described["events_behind"].items()
            if events is not None
        )
        click.echo(
            f"{counted(table.open_tables, 'open table')}, {counted(table.events, 'event')}, "
            f"{table.shards_leased} of {table.shards} shards leased."
        )
        feed = "Kafka" if table.kafka else "the direct feed"
        click.echo(f"Events behind the log, by {feed}: {behind or 'not known'}.")
        if table.HasField("tree"):
            well = [witness_sentence(each) for each in table.tree.witnesses if not each.problem]
            for line in (tree_sentence(table.tree), *well):
                click.echo(f"{line[0].upper()}{printable(line[1:], 600)}.")
        for line in (chore_sentence(each) for each in table.chores if not is_late(each)):
            click.echo(f"{line[0].upper()}{printable(line[1:])}.")
        click.echo(maintenance_sentence(table))
    for cause in described["cut_held_off"]:
        click.echo(f"Players do not cut the deck: {printable(cause)}.")
    for warning in described["warnings"]:
        click.secho(f"Warning: {printable(warning, 600)}.", fg="yellow")
    for problem in described["problems"]:
        click.secho(f"Problem: {printable(problem, 600)}.", fg="red")


def _cells(replica: "Replica") -> list[str]:
    counts = replica.shards, replica.tables, replica.rounds_running
    work = [f"{count:,}" if replica.service == "table" else "" for count in counts]
    words = (printable(text) for text in (replica.service, replica.name, replica.version))
    return [*words, local_time(replica.started_ms), *work]
