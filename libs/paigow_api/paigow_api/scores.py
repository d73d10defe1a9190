"""Scores a tournament's rounds from their showdowns."""

from collections.abc import Mapping

from paigow_api.conversions import pay_table_of
from paigow_api.showdowns import shown_settings
from paigow_api.v1.events_pb2 import SET_BY_PLAYER, Score, Showdown
from paigow_api.v1.game_pb2 import SCORING_ACCURACY, Scoring
from paigow_rules.tournament import (
    POINTS_PER_BET_GIVEN_UP,
    POINTS_PER_BET_WON,
    points_for_accuracy,
    points_for_bets,
)


def add_round(scores: Mapping[str, Score], showdown: Showdown, scoring: Scoring.ValueType) -> None:
    """Adds a round to the score of each of its players."""
    hands = showdown.hands[:]
    for hand in hands:
        is_own = hand.set_by == SET_BY_PLAYER
        if scoring == SCORING_ACCURACY:
            setting = shown_settings(showdown, [hand])[0] if is_own else None
            points = points_for_accuracy(setting, pay_table_of(showdown.terms.pay_table))
        else:
            points = points_for_bets(hand.chips, len(hands) - 1)
        score = scores[hand.player_id]
        score.rounds += 1
        score.own_hands += is_own
        score.points += points


def in_bets(points: float, scoring: Scoring.ValueType) -> float:
    """Gives the bets won from each opponent or, by accuracy, the bets given up."""
    if scoring == SCORING_ACCURACY:
        return abs(points) / POINTS_PER_BET_GIVEN_UP
    return points / POINTS_PER_BET_WON
