"""Redoes a round from its showdown alone, and names the rule that it breaks, if any."""

from paigow_api import showdowns
from paigow_api.v1 import events_pb2 as events
from paigow_rules import spell
from paigow_rules.versions import Rules, UnknownVersion, rules_of
from paigow_tools.audit.findings import Broken, Rule, Unreadable

_SET_BY_THE_HOUSE = (events.SET_BY_TIME_LIMIT, events.SET_BY_LEAVING, events.SET_BY_AWAY)


def redo_showdown(showdown: events.Showdown) -> None:
    hands = _redealt(showdown)
    for hand in hands:
        if hand.shown.set_by != events.SET_BY_PLAYER:
            _check_house_way(hand, rules_of(showdown.terms))
    try:
        showdowns.check_payout(showdown, hands)
    except showdowns.WrongPayout as wrong:
        paid_and_owed = zip(showdown.hands, wrong.owed, strict=True)
        shown, owed = next((each, owed) for each, owed in paid_and_owed if each.chips != owed)
        paid = f"seat {shown.seat} is paid {shown.chips:+,}"
        raise Broken(Rule.PAYOUT, f"{paid}, and the round's pay table gives {owed:+,}") from None
    except ValueError as problem:
        raise Broken(Rule.TERMS, str(problem)) from None


def _redealt(showdown: events.Showdown) -> list[showdowns.RedealtHand]:
    try:
        return showdowns.check_deal(showdown)
    except UnknownVersion as unknown:
        raise Unreadable(f"round {showdown.round} was {unknown}") from None
    except showdowns.WrongCards as wrong:
        shown = f"seat {wrong.hand.seat} shows {' '.join(wrong.hand.cards)}"
        detail = f"{shown}, and the seed and entropy deal {spell(wrong.dealt)}"
        raise Broken(Rule.DEAL, detail) from None
    except showdowns.WrongSetting as wrong:
        raise Broken(Rule.SETTING, f"seat {wrong.hand.seat}: {wrong}") from None
    except ValueError as problem:
        raise Broken(Rule.DEAL, str(problem)) from None


def _check_house_way(hand: showdowns.RedealtHand, rules: Rules) -> None:
    seat = hand.shown.seat
    if hand.shown.set_by not in _SET_BY_THE_HOUSE:
        raise Broken(Rule.SETTING, f"it is not said who set seat {seat}")
    if hand.setting != (expected := rules.house_way(hand.cards)):
        done = f"seat {seat} was set by the house as {hand.setting}"
        raise Broken(Rule.SETTING, f"{done}, and the house way is {expected}")
