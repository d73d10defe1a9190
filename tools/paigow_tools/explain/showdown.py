"""Says who wins each duel among some typed hands, and why."""

from collections.abc import Sequence

from paigow_rules import Card, Duel, HandValue, PayTable, Setting, duels, house_way, settle
from paigow_tools.notation.hands import describe, read_cards_or_setting, setting_json
from paigow_tools.notation.pay_tables import pay_table_json


class UnreadableHand(ValueError):
    def __init__(self, number: int, problem: str) -> None:
        super().__init__(problem)
        self.number = number
        """The hand's place among those typed, from 1."""


class ExplainedShowdown:
    """Plays the hands against each other. Seven cards without a bar are set by the house way."""

    def __init__(self, hands: Sequence[str], bet: int, pay_table: PayTable) -> None:
        self._bet = bet
        self._pay_table = pay_table
        settings, by_house_way = _read_hands(hands)
        self._totals = settle(settings, bet, pay_table)
        self._players = list(zip(settings, by_house_way, self._totals, strict=True))
        self._duels = [
            (duel, _explain(duel, settings, pay_table)) for duel in duels(settings, bet, pay_table)
        ]

    def as_json(self) -> dict[str, object]:
        return {
            "bet": self._bet,
            "pay_table": pay_table_json(self._pay_table),
            "players": [
                setting_json(setting) | {"house_way": by_house_way, "chips": chips}
                for setting, by_house_way, chips in self._players
            ],
            "duels": [duel._asdict() | {"explanation": lines} for duel, lines in self._duels],
        }

    def as_text(self) -> str:
        lines = []
        for index, (setting, by_house_way, _) in enumerate(self._players):
            note = " (set by the house way)" if by_house_way else ""
            lines.append(f"{_name(index)}  {setting}  {describe(setting)}{note}")
        for duel, explanation in self._duels:
            lines += ["", f"{_name(duel.first)} against {_name(duel.second)}"]
            lines += [f"  {line}" for line in explanation]
        results = ", ".join(f"{_name(index)} {chips:+}" for index, chips in enumerate(self._totals))
        lines += ["", f"At a bet of {self._bet}: {results.replace('+0', '0')}"]
        return "\n".join(lines)


def _read_hands(hands: Sequence[str]) -> tuple[list[Setting], list[bool]]:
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
            raise UnreadableHand(index + 1, str(error)) from None
        settings.append(setting)
        by_house_way.append(setting is not typed)
    return settings, by_house_way


def _explain(duel: Duel, settings: list[Setting], pay_table: PayTable) -> list[str]:
    first, second = settings[duel.first], settings[duel.second]
    return [
        f"Five cards: {_compare(duel, first.high_value, second.high_value)}",
        f"Two cards: {_compare(duel, first.low_value, second.low_value)}",
        _verdict(duel, max(first.high_value, second.high_value), pay_table),
    ]


def _compare(duel: Duel, first: HandValue, second: HandValue) -> str:
    if first == second:
        return f"a tie, both {first}."
    winner = duel.first if first > second else duel.second
    return f"{_name(winner)} wins; {max(first, second)} beats {min(first, second)}."


def _verdict(duel: Duel, better_five: HandValue, pay_table: PayTable) -> str:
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
