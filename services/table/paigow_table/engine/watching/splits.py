"""The 21 ways to set a hand. They are joined from encoded pieces, which costs less."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations

from paigow_api.conversions import hand_value_message
from paigow_api.v1 import game_pb2
from paigow_api.v1.table_pb2 import Hand, Split
from paigow_rules import Card, HandValue
from paigow_rules.versions import Rules
from paigow_runtime.play.encoding import nested

_LEGAL = Split(legal=True).SerializeToString()


def encoded_splits(cards: Sequence[Card], rules: Rules, *, brief: bool) -> bytes:
    """Encodes a `Hand` that has only its splits."""
    # Two cards, in order, leave the five that come in the opposite order.
    highs = map(rules.evaluate, reversed([*combinations(cards, 5)]))
    legal = {frozenset(setting.low) for setting in rules.legal_settings(cards)}
    parts = []
    for low, high in zip(combinations(cards, 2), highs, strict=True):
        verdict = _LEGAL if frozenset(low) in legal else b""
        split = _low(low, rules.evaluate(low), brief) + verdict + _high(high, brief)
        parts.append(nested(Hand.SPLITS_FIELD_NUMBER, split))
    return b"".join(parts)


@lru_cache(maxsize=8192)
def _undescribed(value: HandValue) -> game_pb2.HandValue:
    return game_pb2.HandValue(category=hand_value_message(value).category, ranks=value.ranks)


def shown_value(value: HandValue, brief: bool) -> game_pb2.HandValue:
    return _undescribed(value) if brief else hand_value_message(value)


@cache
def _low(low: tuple[Card, Card], value: HandValue, brief: bool) -> bytes:
    names = [card.name for card in low]
    return Split(low=names, low_value=shown_value(value, brief)).SerializeToString()


@cache
def _high(value: HandValue, brief: bool) -> bytes:
    return Split(high_value=shown_value(value, brief)).SerializeToString()
