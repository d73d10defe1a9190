"""`paigow audit rounds`."""

import json
from typing import TYPE_CHECKING, Any

import click

from paigow_tools.cli.options import values as options
from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.dates import Span
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import counted, local_time, printable

if TYPE_CHECKING:
    from paigow_tools.staff.calls import Staff


@click.command("rounds")
@options.player_option
@click.option("--round", "round_", type=options.ROUND, help="Only rounds of this number.")
@click.option("--table", type=options.TABLE_ID, help="Only at this table.")
@click.option("--on", type=options.WHEN, help="Only on this day, such as 'last friday'.")
@options.since_option
@options.until_option
@click.option(
    "--limit", type=click.IntRange(1), default=50, show_default=True, help="The newest so many."
)
@json_option
@with_access
def command(
    player: str,
    round_: options.NamedRound | None,
    table: str | None,
    on: Span | None,
    since: Span | None,
    until: Span | None,
    limit: int,
    as_json: bool,
    access: Access,
) -> None:
    """Find a player's rounds, at open and closed tables.

    Guests may share a name, so the rounds of all of that name are listed.

    \b
    Example:
      paigow audit rounds --player Lotus --round 41 --on "last friday"
    """
    from paigow_tools.audit.live.statements import newest_first

    if on and (since or until or on.start_ms == on.end_ms):
        raise click.UsageError("--on takes a day, with no time, and no --since or --until")
    since_ms, until_ms = options.window(on or since, on or until)
    table, number = options.table_and_round(table, round_)

    async def search(auditor: "Staff") -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        for namesake in await options.players_called(auditor, player):
            async for line in newest_first(auditor, namesake.player_id):
                table_id, _, played = line.round_reference.partition("-")
                in_time = since_ms <= line.at_ms and not 0 < until_ms <= line.at_ms
                if played and in_time and table in (None, table_id) and number in (0, int(played)):
                    where = {"reference": line.round_reference, "at_ms": line.at_ms}
                    who = {"name": namesake.name, "player_id": namesake.player_id}
                    found.append({**where, **who, "chips": line.stack_change})
        return sorted(found, key=lambda each: each["at_ms"])

    found = access.run("auditor", search)
    shown = found[-limit:]
    if as_json:
        click.echo(json.dumps({"found": len(found), "rounds": shown}))
        return
    if not found:
        bounds = [
            f"{word} {local_time(ms)}" for word, ms in (("from", since_ms), ("to", until_ms)) if ms
        ]
        click.echo(
            " ".join([f"The ledger has no such round of {printable(player)}", *bounds]) + "."
        )
        return
    rows = [
        [
            printable(each["reference"]),
            local_time(each["at_ms"]),
            printable(each["player_id"]),
            printable(each["name"]),
            f"{each['chips']:+,}",
        ]
        for each in shown
    ]
    show_table(("round", "ended", "player", "name", "chips"), rows, numbers_from=4)
    reference = rows[-1][0]
    cut = f", of which these are the newest {limit:,}" if len(found) > limit else ""
    click.echo(
        f"\n{counted(len(found), 'round')}{cut}. To see one:\n"
        f"  paigow audit export --table {reference.partition('-')[0]} -o table.jsonl\n"
        f"  paigow audit replay table.jsonl --round {reference}"
    )
