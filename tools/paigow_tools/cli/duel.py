"""`paigow duel`: who wins, and why."""

import json
from pathlib import Path

import click

from paigow_tools.cli.options.pay_table import choose_pay_table, pay_table_options

MAX_BET = 10**12


@click.command("duel", short_help="Explain who wins between two or more players, and why.")
@click.argument("hands", metavar="HAND HAND...", nargs=-1, required=True)
@click.option(
    "--bet", type=click.IntRange(1, MAX_BET), default=10, show_default=True, help="Chips."
)
@pay_table_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    hands: tuple[str, ...], bet: int, pay_table_text: str, game_file: Path | None, as_json: bool
) -> None:
    """Explain who wins between two to seven players, and why.

    Each HAND, in quotes, is five cards, a bar and two cards. Seven cards without a bar are set
    by the house way.

    \b
    Examples:
      paigow duel "9c 9d 9h 4s 2c | Ks Jd" "8c 8d 6h 4d 3c | Kd Qh"
      paigow duel "As Jk 7c 7h 7d 3s 2s" "Kc Kd Qh Qs 9c 4d 2h" --bet 25 --pay-table standard
    """
    from paigow_rules import MAX_PLAYERS, MIN_PLAYERS
    from paigow_tools.explain.showdown import ExplainedShowdown, UnreadableHand

    pay_table = choose_pay_table(pay_table_text, game_file)
    if not MIN_PLAYERS <= len(hands) <= MAX_PLAYERS:
        raise click.UsageError(
            f"give {MIN_PLAYERS} to {MAX_PLAYERS} hands, each in quotes, not {len(hands)}"
        )
    try:
        showdown = ExplainedShowdown(hands, bet, pay_table)
    except UnreadableHand as error:
        raise click.BadParameter(str(error), param_hint=f"hand {error.number}") from None
    click.echo(json.dumps(showdown.as_json()) if as_json else showdown.as_text())
