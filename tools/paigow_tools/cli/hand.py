"""`paigow hand`: name a hand, or set seven cards."""

import json
from pathlib import Path

import click

from paigow_tools.cli.options.pay_table import choose_pay_table, pay_table_options


@click.command("hand", short_help="Name a hand, or find the best way to set seven cards.")
@click.argument("words", metavar="CARDS", nargs=-1, required=True)
@pay_table_options
@click.option("--all", "show_all", is_flag=True, help="List every legal setting, best first.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    words: tuple[str, ...],
    pay_table_text: str,
    game_file: Path | None,
    show_all: bool,
    as_json: bool,
) -> None:
    """Name five cards or two, or find the best way to set seven.

    A card is a rank (2-9, T or 10, J, Q, K, A) and a suit (c, d, h, s); the joker is Jk. Put a
    bar between your five cards and your two to see what that setting gives up.

    \b
    Examples:
      paigow hand "Ah Kh 9h 4h Jk"
      paigow hand As Ah Ad 9c 7h 4s 2d
      paigow hand "Kc Kd Qh Qs 7c | 4d 2h" --pay-table standard
    """
    from paigow_tools.explain.hand import explain_hand

    pay_table = choose_pay_table(pay_table_text, game_file)
    try:
        hand = explain_hand(" ".join(words), pay_table)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="CARDS") from None
    click.echo(json.dumps(hand.as_json()) if as_json else hand.as_text(show_all=show_all))
