"""The rules library's values as API messages, and back."""

from functools import lru_cache
from typing import TYPE_CHECKING

from paigow_api.v1 import events_pb2, game_pb2, table_pb2
from paigow_rules import Category, HandValue, PayTable, Setting, card

if TYPE_CHECKING:
    from paigow_rules import Review


def category_message(category: Category) -> game_pb2.Category.ValueType:
    return game_pb2.Category.ValueType(category + 1)


@lru_cache(maxsize=8192)
def hand_value_message(value: HandValue) -> game_pb2.HandValue:
    """Returns a message that callers share: copy it into another, and never change it."""
    return game_pb2.HandValue(
        category=category_message(value.category), ranks=value.ranks, description=value.description
    )


def pay_table_message(pay_table: PayTable) -> game_pb2.PayTable:
    rows = [
        game_pb2.PayTable.Row(category=category_message(category), win=win, tie=tie, lose=lose)
        for category, (win, tie, lose) in sorted(pay_table.special.items())
    ]
    return game_pb2.PayTable(name=pay_table.name, rows=rows)


def pay_table_of(message: game_pb2.PayTable) -> PayTable:
    return _decoded_pay_table(message.SerializeToString())


@lru_cache(maxsize=256)
def _decoded_pay_table(encoded: bytes) -> PayTable:
    message = game_pb2.PayTable.FromString(encoded)
    rows = {Category(row.category - 1): (row.win, row.tie, row.lose) for row in message.rows}
    return PayTable(message.name, rows)


def setting_of(hand: events_pb2.ShownHand) -> Setting:
    # A slice reads a repeated field in one step, where a loop takes one for each item.
    first, second = hand.low_positions[:]
    return Setting.of([card(name) for name in hand.cards[:]], (first, second))


def review_message(review: "Review") -> table_pb2.Review:
    best = review.best.setting
    return table_pb2.Review(
        best_high=[each.name for each in best.high],
        best_low=[each.name for each in best.low],
        best_high_value=hand_value_message(best.high_value),
        best_low_value=hand_value_message(best.low_value),
        best_expected=review.best.expected,
        gave_up=review.gave_up,
    )
