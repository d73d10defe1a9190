"""Redoes a round from its showdown alone: the shuffle, the deal, the settings and the payout."""

from operator import attrgetter

from paigow_api.conversions import pay_table_of
from paigow_api.v1 import events_pb2 as events
from paigow_rules import Card, Setting, deal, house_way, settle, spell
from paigow_tools.audit.findings import Broken, Rule, Unreadable

# A round is judged by the rules and shuffle of its day. When those change, the old stay here.
KNOWN_VERSIONS = {(1, 1)}
_NAME = attrgetter("name")
_SET_BY_THE_HOUSE = (events.SET_BY_TIME_LIMIT, events.SET_BY_LEAVING)


def redo_showdown(showdown: events.Showdown) -> None:
    terms, hands = showdown.terms, showdown.hands[:]
    if (terms.rules_version, terms.shuffle_version) not in KNOWN_VERSIONS:
        raise Unreadable(
            f"round {showdown.round} was played by rules {terms.rules_version} and shuffle "
            f"{terms.shuffle_version}, which this release does not know: upgrade paigow"
        )
    try:
        dealt = deal(showdown.seed, [entropy.value for entropy in showdown.entropy[:]], len(hands))
    except ValueError as problem:
        raise Broken(Rule.DEAL, str(problem)) from None
    settings = [_setting(hand, cards) for hand, cards in zip(hands, dealt, strict=True)]
    try:
        owed = settle(settings, terms.bet, pay_table_of(terms.pay_table))
    except ValueError as problem:
        raise Broken(Rule.TERMS, str(problem)) from None
    for hand, chips in zip(hands, owed, strict=True):
        if hand.chips != chips:
            paid = f"seat {hand.seat} is paid {hand.chips:+,}"
            raise Broken(Rule.PAYOUT, f"{paid}, and the round's pay table gives {chips:+,}")


def _setting(hand: events.ShownHand, cards: tuple[Card, ...]) -> Setting:
    if hand.cards[:] != list(map(_NAME, cards)):
        shown = f"seat {hand.seat} shows {' '.join(hand.cards)}"
        raise Broken(Rule.DEAL, f"{shown}, and the seed and entropy deal {spell(cards)}")
    try:
        setting = Setting.of(cards, hand.low_positions[:])
    except ValueError as problem:
        raise Broken(Rule.SETTING, f"seat {hand.seat}: {problem}") from None
    if hand.set_by == events.SET_BY_PLAYER:
        return setting
    if hand.set_by not in _SET_BY_THE_HOUSE:
        raise Broken(Rule.SETTING, f"it is not said who set seat {hand.seat}")
    if setting != (expected := house_way(cards)):
        done = f"seat {hand.seat} was set by the house as {setting}"
        raise Broken(Rule.SETTING, f"{done}, and the house way is {expected}")
    return setting
