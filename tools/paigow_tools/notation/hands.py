"""Reads a typed hand or setting, and writes one as JSON or in words."""

import unicodedata

from paigow_rules import Card, Setting, cards, evaluate


def read_cards_or_setting(text: str) -> tuple[Card, ...] | Setting:
    """Returns a setting if a bar or a slash parts five cards from two, or else just the cards."""
    hand = cards(text)
    plain = unicodedata.normalize("NFKC", text)
    parts = plain.split("|" if "|" in plain else "/")
    if len(parts) != 2 or ("|" not in plain and len(hand) == 2):
        return hand
    high, low = sorted(map(cards, parts), key=len, reverse=True)
    return Setting(high, low)


def hand_json(hand: tuple[Card, ...]) -> dict[str, object]:
    value = evaluate(hand)
    return {
        "cards": [str(card) for card in hand],
        "category": value.category.name,
        "ranks": list(value.ranks),
        "description": value.description,
    }


def setting_json(setting: Setting) -> dict[str, object]:
    return {"high": hand_json(setting.high), "low": hand_json(setting.low)}


def describe(setting: Setting) -> str:
    return f"{setting.high_value} | {setting.low_value}"
