"""`paigow admin status`."""

import json
from typing import TYPE_CHECKING, Any

import click

from paigow_tools.cli.admin.acting import fields
from paigow_tools.cli.admin.maintenance import maintenance_line
from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import counted, local_time, printable

if TYPE_CHECKING:
    from paigow_api.v1.admin_pb2 import Replica
    from paigow_tools.admin.survey import Survey

_WORK = ("shards", "tables", "rounds_running")


@click.command("status")
@json_option
@with_access
def command(as_json: bool, access: Access) -> None:
    """Show the replicas, their shards, and the lag.

    Exits with 1 if a service is down, a shard has no replica or a table is held.
    """
    from paigow_tools.admin.survey import survey

    found = access.run("operator", survey)
    described = _described(found)
    if as_json:
        click.echo(json.dumps(described))
    else:
        _show(found, described)
    click.get_current_context().exit(0 if described["healthy"] else 1)


def _described(found: "Survey") -> dict[str, Any]:
    table, problems = found.table, [f"{name} does not answer" for name in found.silent]
    lag: dict[str, int | None] = {"relay": table.events_to_relay if table and table.kafka else None}
    for name, consumer in (("lobby", found.lobby), ("settlement", found.settlement)):
        # They are not read at one instant, so a consumer can look a little ahead.
        lag[name] = max(0, table.events - consumer.progress.events) if table and consumer else None
        if consumer and (held := consumer.progress.tables_held):
            where = "`paigow admin quarantine`" if name == "settlement" else "its log"
            problems.append(f"{name} holds {counted(held, 'table')}: see {where}")
    if table and (free := table.shards - table.shards_leased):
        problems.append(f"no replica has {free} of the {table.shards} shards")
    log = ("shards", "shards_leased", "open_tables", "events", "epoch", "maintenance", "drained")
    return {
        "healthy": not problems,
        "problems": problems,
        "replicas": [
            fields(each, "service", "name", "version", "started_ms", *_WORK)
            for each in found.replicas
        ],
        **(fields(table, *log) if table else dict.fromkeys(log)),
        "feed": table and ("kafka" if table.kafka else "direct"),
        "events_behind": lag,
    }


def _show(found: "Survey", described: dict[str, Any]) -> None:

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
        click.echo(maintenance_line(table))
    for problem in described["problems"]:
        click.secho(f"Problem: {problem}.", fg="red")


def _cells(replica: "Replica") -> list[str]:
    work = [f"{getattr(replica, name):,}" if replica.service == "table" else "" for name in _WORK]
    words = (printable(text) for text in (replica.service, replica.name, replica.version))
    return [*words, local_time(replica.started_ms), *work]
