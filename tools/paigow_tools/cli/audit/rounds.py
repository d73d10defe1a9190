"""`paigow audit rounds`."""

import json
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.ids import ROUND, TABLE_ID, NamedRound, player_option, table_and_round
from paigow_tools.cli.options.time_window import WHEN, since_option, until_option, window
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import counted, local_time, printable

if TYPE_CHECKING:
    from paigow_tools.cli.options.dates import Span


@click.command("rounds")
@player_option
@click.option("--round", "round_", type=ROUND, help="Only rounds of this number.")
@click.option("--table", type=TABLE_ID, help="Only at this table.")
@click.option("--on", type=WHEN, help="Only on this day, such as 'last friday'.")
@since_option
@until_option
@click.option(
    "--limit", type=click.IntRange(1), default=50, show_default=True, help="The newest so many."
)
@json_option
@with_access
def command(
    player: str,
    round_: NamedRound | None,
    table: str | None,
    on: "Span | None",
    since: "Span | None",
    until: "Span | None",
    limit: int,
    as_json: bool,
    access: Access,
) -> None:
    """Find a player's rounds, at open and closed tables.

    Guests may share a name, so the rounds of all of that name are listed. A tournament's rounds
    are not, since they are not in the ledger: `audit tables` has them.

    \b
    Example:
      paigow audit rounds --player Lotus --round 41 --on "last friday"
    """
    from paigow_tools.audit.live.statements import find_rounds

    if on and (since or until or on.start_ms == on.end_ms):
        raise click.UsageError("--on takes a day, with no time, and no --since or --until")
    since_ms, until_ms = window(on or since, on or until)
    table, number = table_and_round(table, round_)
    found = access.run(
        "auditor", lambda auditor: find_rounds(auditor, player, table, number, since_ms, until_ms)
    )
    shown = found[-limit:]
    if as_json:
        click.echo(json.dumps({"found": len(found), "rounds": [each._asdict() for each in shown]}))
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
            printable(each.reference),
            local_time(each.at_ms),
            printable(each.player_id),
            printable(each.name),
            f"{each.chips:+,}",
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
