"""`paigow hand`: name a hand, or set seven cards."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.pay_table import choose_pay_table, pay_table_json, pay_table_options

if TYPE_CHECKING:
    from paigow_rules import Card, PayTable, RatedSetting, Setting

# The solver's estimates are not finer than this many bets.
NOTICEABLE = 0.0005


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
    from paigow_rules import HAND_SIZE, Setting, evaluate, spell
    from paigow_tools.cli.options.typed_hands import hand_json, read_cards_or_setting

    pay_table = choose_pay_table(pay_table_text, game_file)
    try:
        typed = read_cards_or_setting(" ".join(words))
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="CARDS") from None

    if isinstance(typed, Setting):
        _set(typed.high + typed.low, typed, pay_table, show_all, as_json)
    elif len(typed) == HAND_SIZE:
        _set(typed, None, pay_table, show_all, as_json)
    elif len(typed) in (2, 5):
        click.echo(
            json.dumps(hand_json(typed)) if as_json else f"{spell(typed)}: {evaluate(typed)}"
        )
    else:
        message = f"give two, five or seven cards, not {len(typed)}"
        raise click.BadParameter(message, param_hint="CARDS")


def _set(
    seven: tuple["Card", ...],
    own: "Setting | None",
    pay_table: "PayTable",
    show_all: bool,
    as_json: bool,
) -> None:
    from paigow_rules import RatedSetting, best_settings, house_way

    rated = best_settings(seven, pay_table)
    expected = dict(rated)
    chosen = {"best": rated[0].setting, "house_way": house_way(seven)}
    if own is not None:
        chosen["own"] = own
    shown = {name: RatedSetting(setting, expected[setting]) for name, setting in chosen.items()}
    if as_json:
        _print_json(seven, shown, rated, pay_table)
    else:
        _print_text(shown, rated if show_all else [], pay_table)


def _print_json(
    seven: tuple["Card", ...],
    shown: dict[str, "RatedSetting"],
    rated: list["RatedSetting"],
    pay_table: "PayTable",
) -> None:
    from paigow_tools.cli.options.typed_hands import setting_json

    def rated_json(choice: "RatedSetting") -> dict[str, object]:
        return setting_json(choice.setting) | {
            "expected": round(choice.expected, 4),
            "gave_up": round(rated[0].expected - choice.expected, 4),
        }

    report = {
        "cards": [str(card) for card in seven],
        "pay_table": pay_table_json(pay_table),
        **{name: rated_json(choice) for name, choice in shown.items()},
        "settings": [rated_json(choice) for choice in rated],
    }
    click.echo(json.dumps(report))


def _print_text(
    shown: dict[str, "RatedSetting"], listed: list["RatedSetting"], pay_table: "PayTable"
) -> None:
    from paigow_tools.cli.options.typed_hands import describe

    def print_row(label: str, choice: "RatedSetting") -> None:
        click.echo(
            f"{label:<10} {choice.setting}  {choice.expected:+7.3f}  {describe(choice.setting)}"
        )

    labels = {"best": "Best", "house_way": "House way", "own": "Yours"}
    click.echo(f"Bets expected from each opponent, by the {pay_table.name} pay table:\n")
    for name, choice in shown.items():
        print_row(labels[name], choice)
    if listed:
        click.echo()
    for place, choice in enumerate(listed, 1):
        print_row(f"{place:>2}.", choice)

    subject = "Your setting" if "own" in shown else "The house way"
    gave_up = shown["best"].expected - shown.get("own", shown["house_way"]).expected
    if gave_up < NOTICEABLE:
        click.echo(f"\n{subject} is as good as any.")
    else:
        click.echo(f"\n{subject} gives up {gave_up:.3f} bets to each opponent.")
