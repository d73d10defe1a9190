"""`paigow duel`: who wins, and why."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.pay_table import choose_pay_table, pay_table_json, pay_table_options

if TYPE_CHECKING:
    from paigow_rules import Duel, HandValue, PayTable, Setting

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
    from paigow_rules import duels, settle
    from paigow_tools.cli.options.typed_hands import describe, setting_json

    pay_table = choose_pay_table(pay_table_text, game_file)
    settings, by_house_way = _read_hands(hands)
    totals = settle(settings, bet, pay_table)
    explained = [
        (duel, _explain(duel, settings, pay_table)) for duel in duels(settings, bet, pay_table)
    ]
    if as_json:
        players = [
            setting_json(setting) | {"house_way": by_house, "chips": chips}
            for setting, by_house, chips in zip(settings, by_house_way, totals, strict=True)
        ]
        report = {
            "bet": bet,
            "pay_table": pay_table_json(pay_table),
            "players": players,
            "duels": [duel._asdict() | {"explanation": lines} for duel, lines in explained],
        }
        click.echo(json.dumps(report))
        return

    for index, setting in enumerate(settings):
        note = " (set by the house way)" if by_house_way[index] else ""
        click.echo(f"{_name(index)}  {setting}  {describe(setting)}{note}")
    for duel, lines in explained:
        click.echo(f"\n{_name(duel.first)} against {_name(duel.second)}")
        for line in lines:
            click.echo(f"  {line}")
    results = ", ".join(f"{_name(index)} {chips:+}" for index, chips in enumerate(totals))
    click.echo(f"\nAt a bet of {bet}: {results.replace('+0', '0')}")


def _read_hands(hands: tuple[str, ...]) -> tuple[list["Setting"], list[bool]]:
    from paigow_rules import MAX_PLAYERS, MIN_PLAYERS, Card, Setting, house_way
    from paigow_tools.cli.options.typed_hands import read_cards_or_setting

    if not MIN_PLAYERS <= len(hands) <= MAX_PLAYERS:
        raise click.UsageError(
            f"give {MIN_PLAYERS} to {MAX_PLAYERS} hands, each in quotes, not {len(hands)}"
        )
    settings, by_house_way = [], []
    holders: dict[Card, int] = {}
    for index, text in enumerate(hands):
        try:
            typed = read_cards_or_setting(text)
            setting = typed if isinstance(typed, Setting) else house_way(typed)
            for card in setting.high + setting.low:
                if holders.setdefault(card, index) != index:
                    raise ValueError(f"duplicate card {card}: {_name(holders[card])} holds it")
        except ValueError as error:
            raise click.BadParameter(str(error), param_hint=f"hand {index + 1}") from None
        settings.append(setting)
        by_house_way.append(setting is not typed)
    return settings, by_house_way


def _explain(duel: "Duel", settings: list["Setting"], pay_table: "PayTable") -> list[str]:
    first, second = settings[duel.first], settings[duel.second]
    return [
        f"Five cards: {_compare(duel, first.high_value, second.high_value)}",
        f"Two cards: {_compare(duel, first.low_value, second.low_value)}",
        _verdict(duel, max(first.high_value, second.high_value), pay_table),
    ]


def _compare(duel: "Duel", first: "HandValue", second: "HandValue") -> str:
    if first == second:
        return f"a tie, both {first}."
    winner = duel.first if first > second else duel.second
    return f"{_name(winner)} wins; {max(first, second)} beats {min(first, second)}."


def _verdict(duel: "Duel", better_five: "HandValue", pay_table: "PayTable") -> str:
    chips = f"{abs(duel.chips)} chip{'' if abs(duel.chips) == 1 else 's'}"
    if duel.special:
        winner = duel.first if duel.high > 0 else duel.second
        column = 1 - duel.low * duel.high
        amount = pay_table.special[better_five.category][column] / 100
        return (
            f"{_name(winner)} wins {chips}: {better_five.category.label} is special, and pays "
            f"{amount:g} × the bet when the two-card hand {('wins', 'ties', 'loses')[column]}."
        )
    if duel.chips == 0:
        return "A draw: each wins one hand." if duel.high else "A draw: both hands tie."
    winner = duel.first if duel.chips > 0 else duel.second
    how = "both hands" if duel.high == duel.low else "one hand and tying the other"
    return f"{_name(winner)} wins {chips}: one bet, for winning {how}."


def _name(index: int) -> str:
    return f"Player {index + 1}"
