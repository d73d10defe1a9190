"""Scores a batch of rounds: the bets of each test, and what became of the chips."""

from enum import StrEnum

import numpy as np

from paigow_rules import MAX_PLAYERS
from paigow_tools.audit.integrity.batch import Batch
from paigow_tools.audit.integrity.evidence.redeals import fit_to_others
from paigow_tools.audit.integrity.evidence.steered_decks import steering_factors
from paigow_tools.audit.integrity.evidence.thrown_hands import thrown_factors
from paigow_tools.audit.integrity.wealth import Bets


class Test(StrEnum):
    """What is bet on, for every player."""

    THROWS = "throws hands"
    THROWN_TO = "opponents throw hands"
    AIMS = "sets to lose to one opponent"
    AIMED_AT = "opponents set to lose to them"
    STEERING = "good cards after a missed share"
    SIGHT = "settings fit others' cards"


class Scores:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.duel_chips = batch.chips(batch.played, batch.played)
        self.chips = batch.by_hand(self.duel_chips)
        self.luck = batch.by_hand(batch.chips(batch.best, batch.best))
        """The chips that each hand would have won, had the solver set them all."""
        self.departure_chips = self.chips - batch.by_hand(batch.chips(batch.best, batch.played))
        """What each setting won beyond the solver's, against the hands as they were set."""
        self.thrown = thrown_factors(batch)
        self.steering = steering_factors(batch, self.luck)
        self.departed, self.sight, self.aim = fit_to_others(batch)

    def bets(self) -> dict[Test, Bets]:
        batch, own, other = self.batch, self.batch.own, self.batch.other
        hands, stretch = np.arange(len(batch.round)), batch.stretch
        # Each opponent has a purse of their own, so that many short-lived guests add up.
        opponent_in_stretch = stretch[own] * len(batch.player_ids) + batch.player[own]
        # A round's aims all depend on the same cards, so each seat is bet on from its own pocket.
        seat = batch.seat - 1
        return {
            Test.THROWS: Bets(self.thrown, hands, stretch, 0 * hands),
            Test.THROWN_TO: Bets(self.thrown[own], other, opponent_in_stretch, 0 * own),
            Test.AIMS: Bets(self.aim, own, stretch[own], seat[other], MAX_PLAYERS),
            Test.AIMED_AT: Bets(self.aim, other, stretch[own], seat[own], MAX_PLAYERS),
            Test.STEERING: Bets(self.steering, hands, stretch, 0 * hands),
            Test.SIGHT: Bets(self.sight, hands, stretch, 0 * hands),
        }
