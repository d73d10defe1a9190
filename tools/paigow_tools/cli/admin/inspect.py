"""`paigow admin inspect`."""

import json
from typing import Any

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.ids import TABLE_ID
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import local_time, printable


@click.command("inspect")
@click.argument("table", type=TABLE_ID)
@json_option
@with_access
def command(table: str, as_json: bool, access: Access) -> None:
    """Show a table's rules, round and seats. No cards are shown."""
    from paigow_tools.admin.tables import inspect_table

    described = access.run("operator", lambda staff: inspect_table(staff, table))
    if as_json:
        click.echo(json.dumps(described))
    else:
        _show(described)


def _show(table: dict[str, Any]) -> None:
    from paigow_tools.admin.tables import SEAT_FLAGS

    rules, number = table["rules"], table["round"]
    doing = {
        "setting": f"Round {number} is being played, until {local_time(table['deadline_ms'])}",
        "closed": "It has closed",
    }.get(table["phase"], f"Between rounds, after {number:,}")
    for line in (
        f"{table['table_id']} {table['title']}".strip() + " (private)" * table["private"],
        f"{doing}{'; it closes next' * table['closing']}.",
        f"Bet {table['bet']:,} of {rules['min_bet']:,} to {rules['max_bet']:,} ({rules['stake']}), "
        f"pay table {rules['pay_table']}, {rules['seats']} seats, "
        f"{rules['time_limit_ms'] / 1000:g} s to submit.",
        f"Event {table['seq']:,}, in shard {table['shard']} on {table['replica']}.",
    ):
        click.echo(printable(line, 300))
    if its_id := table["tournament_id"]:
        click.echo(f"It plays for points, in tournament {printable(its_id)}.")
    rows = [
        [
            str(seat["number"]),
            printable(seat["name"]),
            printable(seat["player_id"]),
            ", ".join(flag.replace("_", " ") for flag in SEAT_FLAGS if seat[flag]),
            f"{seat['stack']:,}",
        ]
        for seat in table["seats"]
    ] + [
        ["", printable(each["name"]), printable(each["player_id"]), "waiting", ""]
        for each in table["waiting"]
    ]
    if rows:
        click.echo()
        show_table(("seat", "name", "id", "is", "stack"), rows, 4)
