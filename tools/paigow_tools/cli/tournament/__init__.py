"""`paigow tournament`."""

import click

from paigow_tools.cli.tournament import entering, hosting, showing

_COMMANDS = (
    hosting.open_command,
    showing.list_command,
    showing.show_command,
    entering.enter_command,
    entering.leave_command,
    hosting.cancel_command,
    hosting.retitle_command,
    showing.series_command,
    hosting.stop_command,
)


@click.group("tournament", commands=_COMMANDS)
def command() -> None:
    """Open, enter and follow tournaments.

    A command acts for the staff, unless --account or a player's token says otherwise. A stack on
    this machine is found by itself. TOURNAMENT is an id, an invitation, or a link.

    \b
    Examples:
      paigow tournament open "Night cup" --entrants 12 --fee 500
      paigow tournament open --every "Fridays at 20:00, Asia/Ho_Chi_Minh"
      paigow bots --count 12 --tournament 7K3QF9XM
      paigow tournament show 7K3QF9XM
    """
