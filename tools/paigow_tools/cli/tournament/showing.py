"""`paigow tournament list`, `show` and `series`."""

import json

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.limit import limit_option
from paigow_tools.cli.tournament.caller import account_option, run_as, tournament_argument


@click.command("list")
@click.option("--ended", is_flag=True, help="Those that have finished, or were cancelled.")
@click.option("--mine", is_flag=True, help="Those that the player opened or entered.")
@limit_option
@account_option
@json_option
@with_access
def list_command(
    ended: bool, mine: bool, limit: int, account: str | None, as_json: bool, access: Access
) -> None:
    """List the tournaments that are open or running, newest first."""
    from paigow_tools.tournaments import calls, display

    found = run_as(access, account, "auditor", lambda c: calls.listed(c, mine, ended, limit))
    if as_json:
        click.echo(json.dumps(found))
    else:
        display.show_list(found)


@click.command("show")
@tournament_argument
@limit_option
@account_option
@json_option
@with_access
def show_command(
    tournament: str, limit: int, account: str | None, as_json: bool, access: Access
) -> None:
    """Show a tournament and its standings."""
    from paigow_tools.tournaments import calls, display

    found = run_as(access, account, "auditor", lambda c: calls.standings(c, tournament, limit))
    if as_json:
        click.echo(json.dumps(found))
    else:
        click.echo("\n".join(display.about(found)))
        display.show_standings(found["standings"], found["scoring"], more=found["more"])


@click.command("series")
@json_option
@with_access
def series_command(as_json: bool, access: Access) -> None:
    """List the tournaments that recur."""
    from paigow_tools.tournaments import calls, display

    found = access.run("auditor", calls.list_series)
    if as_json:
        click.echo(json.dumps(found))
    else:
        display.show_series(found["series"])
