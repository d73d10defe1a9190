"""`paigow tournament enter` and `leave`."""

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.tournament.caller import account_option, run_as, tournament_argument
from paigow_tools.output.terminal import show_result


def _require_player(account: str | None, access: Access) -> None:
    if not (account or access.remote_token()):
        raise click.UsageError("only a player can: give --account NAME, or a player's token")


@click.command("enter")
@tournament_argument
@account_option
@json_option
@with_access
def enter_command(tournament: str, account: str | None, as_json: bool, access: Access) -> None:
    """Enter a player, and pay the fee. They then play in the page."""
    from paigow_tools.tournaments import calls, display

    _require_player(account, access)
    found = run_as(access, account, "player", lambda player: calls.enter(player, tournament))
    show_result(as_json, found, "\n".join(["Entered.", *display.about(found)]))


@click.command("leave")
@tournament_argument
@account_option
@json_option
@with_access
def leave_command(tournament: str, account: str | None, as_json: bool, access: Access) -> None:
    """Take a player out. Before the start, the fee goes back."""
    from paigow_tools.tournaments import calls

    _require_player(account, access)
    found = run_as(access, account, "player", lambda player: calls.leave(player, tournament))
    show_result(as_json, found, f"Not in tournament {found['tournament_id']} any more.")
