"""`paigow admin inspect`."""

import json
from typing import TYPE_CHECKING, Any

import click

from paigow_tools.cli.admin.acting import fields
from paigow_tools.cli.admin.tables import search
from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.values import TABLE_ID
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import local_time, printable

if TYPE_CHECKING:
    from paigow_tools.staff.calls import Staff

_FLAGS = ("bot", "arriving", "in_round", "submitted", "sitting_out", "leaving")


@click.command("inspect")
@click.argument("table", type=TABLE_ID)
@json_option
@with_access
def command(table: str, as_json: bool, access: Access) -> None:
    """Show a table's rules, round and seats. No cards are shown."""
    described = access.run("operator", lambda operator: _read(operator, table))
    if as_json:
        click.echo(json.dumps(described))
    else:
        _show(described)


async def _read(operator: "Staff", table_id: str) -> dict[str, Any]:
    from paigow_api.v1.admin_pb2 import InspectTableRequest
    from paigow_api.v1.admin_pb2_grpc import TableAdminServiceStub
    from paigow_api.v1.lobby_pb2 import GetPlayersRequest
    from paigow_api.v1.lobby_pb2_grpc import LobbyServiceStub
    from paigow_api.v1.table_pb2 import Phase

    inspect = TableAdminServiceStub(operator.channel).InspectTable
    found = await operator.call(inspect, InspectTableRequest(table_id=table_id))
    view, seats = found.view, [seat for seat in found.view.seats if seat.player_id]
    waiting = [waiter.player_id for waiter in view.waiting]
    asked = GetPlayersRequest(player_ids=[*(seat.player_id for seat in seats), *waiting])
    players = (await operator.call(LobbyServiceStub(operator.channel).GetPlayers, asked)).players
    names = {player.player_id: player.name for player in players}
    listings, _ = await search(operator, 1, table_id=table_id, closed_too=True)
    return {
        **fields(view, "table_id", "seq", "private", "bet", "round", "deadline_ms"),
        "title": listings[0].title if listings else "",
        "phase": Phase.Name(view.phase).removeprefix("PHASE_").lower(),
        **fields(found, "closing", "shard", "replica"),
        "rules": fields(view.rules, "stake", "min_bet", "max_bet", "seats", "time_limit_ms")
        | {"pay_table": view.rules.pay_table.name},
        "seats": [
            fields(seat, "number", "player_id", "stack", *_FLAGS)
            | {"name": names.get(seat.player_id, "")}
            for seat in seats
        ],
        "waiting": [{"player_id": each, "name": names.get(each, "")} for each in waiting],
    }


def _show(table: dict[str, Any]) -> None:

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
    rows = [
        [
            *(str(seat["number"]), printable(seat["name"]), printable(seat["player_id"])),
            ", ".join(flag.replace("_", " ") for flag in _FLAGS if seat[flag]),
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
