"""`paigow admin rebuild`."""

import json

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.act_record import as_option
from paigow_tools.output.text import counted, printable

# Each part has the words for what is rebuilt, what it is counted in, and what it is made from.
PARTS = {
    "lobby": ("the directory", "table", "the log"),
    "settlement": ("the balances and winnings", "player", "the ledger"),
    "seasons": ("the boards and progress", "table", "the log"),
    "snapshots": ("the snapshots", "table", "the log"),
}


@click.command("rebuild")
@click.argument("part", type=click.Choice(list(PARTS)))
@as_option
@json_option
@with_access
def command(part: str, as_json: bool, access: Access) -> None:
    """Make derived data again, and compare it with the old.

    Play goes on meanwhile. Exits with 0 if the new equals the old, 1 if it differed (it is now
    right), and 2 if the rebuild did not finish, when it is safe to run it again.

    \b
      lobby       the directory of tables, from the log
      settlement  balances and the leaderboard, from the ledger
      seasons     the seasons' boards and players' progress, from the log
      snapshots   the table service's snapshots, from the log
    """
    from paigow_tools.admin.rebuild import rebuild

    outcome = access.run("operator", lambda staff: rebuild(staff, part))
    what, unit, source = PARTS[part]
    if as_json:
        click.echo(json.dumps(outcome))
    else:
        for each in outcome["differences"]:
            click.echo(printable(f"{each['subject']}: was {each['was']}, now {each['now']}", 800))
        click.echo(f"Rebuilt {what} of {counted(outcome['rebuilt'], unit)} from {source}.")
        if outcome["created"]:
            click.echo(f"{counted(outcome['created'], unit)} had none before.")
        differed = f"Mended {counted(outcome['difference_count'], 'difference')} from the old."
        click.echo("The new equals the old." if outcome["equal"] else differed)
    click.get_current_context().exit(0 if outcome["equal"] else 1)
