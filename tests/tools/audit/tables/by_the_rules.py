"""What the tables should say, worked out one hand at a time by the rules library."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from paigow_api.conversions import pay_table_of
from paigow_api.v1.events_pb2 import Event, ShownHand
from paigow_rules import Review, Setting, cards, duels, review


class Hand(NamedTuple):
    event: Event
    shown: ShownHand
    setting: Setting
    review: Review

    @property
    def round_id(self):
        return f"{self.event.table_id}-{self.event.showdown.round}"


def showdowns(logs):
    return [event for events in logs for event in events if event.HasField("showdown")]


def hands_of(event):
    pay_table = pay_table_of(event.showdown.terms.pay_table)
    for shown in event.showdown.hands:
        setting = Setting.of(cards(" ".join(shown.cards)), shown.low_positions)
        yield Hand(event, shown, setting, review(setting, pay_table))


def all_hands(logs):
    return [hand for event in showdowns(logs) for hand in hands_of(event)]


def all_duels(logs):
    """Yields each duel from both sides: the two hands, then high, low, special and chips."""
    for event in showdowns(logs):
        hands, terms = list(hands_of(event)), event.showdown.terms
        settings = [hand.setting for hand in hands]
        for duel in duels(settings, terms.bet, pay_table_of(terms.pay_table)):
            one, other = hands[duel.first], hands[duel.second]
            yield one, other, duel.high, duel.low, duel.special, duel.chips
            yield other, one, -duel.high, -duel.low, duel.special, -duel.chips


def time_of(event):
    epoch = datetime.fromtimestamp(0, UTC).replace(tzinfo=None)
    return epoch + timedelta(milliseconds=event.at_ms)
