"""Names two cards or five, and rates the ways to set seven."""

from paigow_rules import (
    HAND_SIZE,
    Card,
    PayTable,
    RatedSetting,
    Setting,
    best_settings,
    evaluate,
    house_way,
    spell,
)
from paigow_tools.notation.hands import describe, hand_json, read_cards_or_setting, setting_json
from paigow_tools.notation.pay_tables import pay_table_json

# The solver's estimates are not finer than this many bets.
NOTICEABLE = 0.0005

_LABELS = {"best": "Best", "house_way": "House way", "own": "Yours"}


class NamedHand:
    """Says what two cards or five are."""

    def __init__(self, cards: tuple[Card, ...]) -> None:
        self._cards = cards

    def as_json(self) -> dict[str, object]:
        return hand_json(self._cards)

    def as_text(self, *, show_all: bool) -> str:
        return f"{spell(self._cards)}: {evaluate(self._cards)}"


class RatedHand:
    """Compares the best setting of seven cards with the house way, and with the player's own."""

    def __init__(self, seven: tuple[Card, ...], own: Setting | None, pay_table: PayTable) -> None:
        self._seven = seven
        self._pay_table = pay_table
        self._rated = best_settings(seven, pay_table)
        chosen = {"best": self._rated[0].setting, "house_way": house_way(seven)}
        if own is not None:
            chosen["own"] = own
        expected = dict(self._rated)
        self._compared = {name: RatedSetting(each, expected[each]) for name, each in chosen.items()}

    def as_json(self) -> dict[str, object]:
        return {
            "cards": [str(card) for card in self._seven],
            "pay_table": pay_table_json(self._pay_table),
            **{name: self._rated_json(choice) for name, choice in self._compared.items()},
            "settings": [self._rated_json(choice) for choice in self._rated],
        }

    def as_text(self, *, show_all: bool) -> str:
        paragraphs = [
            [f"Bets expected from each opponent, by the {self._pay_table.name} pay table:"],
            [_row(_LABELS[name], choice) for name, choice in self._compared.items()],
        ]
        if show_all:
            paragraphs.append([_row(f"{n:>2}.", choice) for n, choice in enumerate(self._rated, 1)])
        paragraphs.append([self._verdict()])
        return "\n\n".join("\n".join(lines) for lines in paragraphs)

    def _verdict(self) -> str:
        subject = "Your setting" if "own" in self._compared else "The house way"
        gave_up = self._gave_up(self._compared.get("own", self._compared["house_way"]))
        if gave_up < NOTICEABLE:
            return f"{subject} is as good as any."
        return f"{subject} gives up {gave_up:.3f} bets to each opponent."

    def _gave_up(self, choice: RatedSetting) -> float:
        return self._rated[0].expected - choice.expected

    def _rated_json(self, choice: RatedSetting) -> dict[str, object]:
        return setting_json(choice.setting) | {
            "expected": round(choice.expected, 4),
            "gave_up": round(self._gave_up(choice), 4),
        }


def explain_hand(text: str, pay_table: PayTable) -> NamedHand | RatedHand:
    """Explains the cards or the setting in `text`. Raises ValueError if it holds neither."""
    typed = read_cards_or_setting(text)
    if isinstance(typed, Setting):
        return RatedHand(typed.high + typed.low, typed, pay_table)
    if len(typed) == HAND_SIZE:
        return RatedHand(typed, None, pay_table)
    if len(typed) in (2, 5):
        return NamedHand(typed)
    raise ValueError(f"give two, five or seven cards, not {len(typed)}")


def _row(label: str, choice: RatedSetting) -> str:
    return f"{label:<10} {choice.setting}  {choice.expected:+7.3f}  {describe(choice.setting)}"
