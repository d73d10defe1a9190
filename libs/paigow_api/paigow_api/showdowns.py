"""Redoes a round from its showdown alone, by the rules and the shuffle that it was dealt with.

Each check raises a `ValueError` that says what is wrong, or `UnknownVersion`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from paigow_api.conversions import pay_table_of
from paigow_api.v1.events_pb2 import Showdown, ShownHand
from paigow_rules import Card, Duel, Setting, card
from paigow_rules.versions import deal_of, rules_of


class WrongCards(ValueError):
    def __init__(self, hand: ShownHand, dealt: Sequence[Card]) -> None:
        super().__init__("the cards shown are not those that its seed deals")
        self.hand, self.dealt = hand, dealt


class WrongSetting(ValueError):
    def __init__(self, hand: ShownHand, problem: ValueError) -> None:
        super().__init__(str(problem))
        self.hand = hand


class WrongPayout(ValueError):
    def __init__(self, paid: list[int], owed: list[int]) -> None:
        super().__init__(f"it pays {paid}, and the rules pay {owed}")
        self.owed = owed


class RedealtHand(NamedTuple):
    shown: ShownHand
    cards: tuple[Card, ...]
    setting: Setting


def check_deal(showdown: Showdown) -> list[RedealtHand]:
    """Checks that each hand has the cards that the seed deals it, and is legally set."""
    rules, deal = rules_of(showdown.terms), deal_of(showdown.terms)
    # A slice reads a repeated field in one step, where a loop takes one for each item.
    hands, entropy = showdown.hands[:], [each.value for each in showdown.entropy[:]]
    redealt = []
    for hand, cards in zip(hands, deal(showdown.seed, entropy, len(hands)), strict=True):
        if hand.cards[:] != [each.name for each in cards]:
            raise WrongCards(hand, cards)
        try:
            redealt.append(RedealtHand(hand, cards, rules.setting(cards, hand.low_positions[:])))
        except ValueError as problem:
            raise WrongSetting(hand, problem) from None
    return redealt


def check_payout(showdown: Showdown, hands: Sequence[RedealtHand]) -> None:
    terms, settings = showdown.terms, [hand.setting for hand in hands]
    owed = rules_of(terms).settle(settings, terms.bet, pay_table_of(terms.pay_table))
    if (paid := [hand.shown.chips for hand in hands]) != owed:
        raise WrongPayout(paid, owed)


def shown_settings(showdown: Showdown, hands: Sequence[ShownHand] | None = None) -> list[Setting]:
    """Reads the settings of a showdown's hands, or of some of them, without redoing the deal."""
    setting = rules_of(showdown.terms).setting
    return [
        setting(list(map(card, hand.cards[:])), hand.low_positions[:])
        for hand in (showdown.hands[:] if hands is None else hands)
    ]


def duels_of(showdown: Showdown, settings: Sequence[Setting]) -> list[Duel]:
    terms = showdown.terms
    return rules_of(terms).duels(settings, terms.bet, pay_table_of(terms.pay_table))


def fault_in(showdown: Showdown) -> str | None:
    """Says what is wrong with a round's deal or payout, if anything."""
    try:
        check_payout(showdown, check_deal(showdown))
    except ValueError as problem:
        return f"round {showdown.round}: {problem}"
    return None
