"""Hands on the command line: how `hand` and `duel` read them, and write them as JSON."""

import unicodedata

from paigow_rules import Card, Setting, cards, evaluate


def read_cards_or_setting(text: str) -> tuple[Card, ...] | Setting:
    """A setting if a bar or a slash parts five cards from two, in either order; else the cards."""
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
