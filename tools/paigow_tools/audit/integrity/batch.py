"""Lays many rounds out as arrays, with each setting rated by the solver."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from paigow_rules import ONE_BET
from paigow_rules.solver import opponent_for
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.integrity.by_ranks import values_of_splits
from paigow_tools.audit.integrity.rounds import Round
from paigow_tools.strategy.hands import Floats, Integers, Values, winnings
from paigow_tools.strategy.ratings import best_splits, rate_splits

Flags = NDArray[np.bool_]

STRETCH_ROUNDS = 50
# Ratings are rounded, since their last bits depend on how many are worked out at once.
_RATING_DECIMALS = 9


def stretch_of(round: Round) -> tuple[str, int]:
    """Names a round's *stretch*: rounds 1 to 50 of its table, or 51 to 100, and so on."""
    return round.table_id, (round.number - 1) // STRETCH_ROUNDS


class Batch:
    """Holds whole stretches that share a pay table.

    An array has a row for each hand, unless its comment says that it is by duel. Each duel has two
    rows, one from each side.
    """

    def __init__(self, rounds: Sequence[Round]) -> None:
        self.rounds = rounds
        self.pay_table = rounds[0].pay_table
        sizes = np.array([len(round.players) for round in rounds])
        self.round: Integers = np.repeat(np.arange(len(rounds)), sizes)
        self.opponents: Integers = sizes[self.round] - 1
        self.stretch = _numbered([stretch_of(round) for round in rounds])[self.round]
        self.bet: Floats = np.array([round.bet for round in rounds], float)[self.round]
        self.at_ms: Integers = np.array([round.at_ms for round in rounds])[self.round]
        self.lacked_a_share: Flags = np.array([r.lacked_a_share for r in rounds])[self.round]

        owners = [player for round in rounds for player in round.players]
        self.player_ids = list(dict.fromkeys(owners))
        self.player = _numbered(owners)
        self.seat: Integers = np.array([seat for round in rounds for seat in round.seats])
        self.cards: Integers = np.array([seven for round in rounds for seven in round.cards])
        self.split: Integers = np.array([split for round in rounds for split in round.splits])
        self.set_by_player: Flags = np.array([by for r in rounds for by in r.set_by_player])
        self._rate()
        self._pair_off(sizes)

    def _rate(self) -> None:
        self.splits = values_of_splits(self.cards)
        rated = rate_splits(self.cards, self.splits, opponent_for(self.pay_table), self.pay_table)
        self.ratings: Floats = rated.round(_RATING_DECIMALS)
        """The bets that each of a hand's 21 splits expects from one opponent."""
        self.played = self.splits.at(self.split)
        self.best = self.splits.at(best_splits(self.ratings, self.splits))
        self.gave_up: Floats = self.ratings.max(axis=1) - self.of_split(self.ratings, self.split)
        if (fouls := self.round[np.isinf(self.gave_up)]).size:
            reference = self.rounds[fouls[0]].reference
            raise Unreadable(f"round {reference} shows a foul; `verify` says why")

    def _pair_off(self, sizes: Integers) -> None:
        hands = np.arange(len(self.round))
        first_hand = (sizes.cumsum() - sizes)[self.round]
        # These are by duel: the two hands, and the place of the second among the first's opponents.
        self.own: Integers = np.repeat(hands, self.opponents)
        first_duel = self.opponents.cumsum() - self.opponents
        self.place: Integers = np.arange(len(self.own)) - first_duel[self.own]
        other = first_hand[self.own] + self.place
        self.other: Integers = other + (other >= self.own)

    def round_of(self, hand: int) -> Round:
        return self.rounds[int(self.round[hand])]

    @staticmethod
    def of_split(by_split: Floats, splits: Integers) -> Floats:
        return by_split[np.arange(len(splits)), splits]

    def chips(self, ours: Values, theirs: Values) -> Floats:
        """Returns what each duel pays its own hand, with the two sides set as given."""
        amounts = winnings(pick(ours, self.own), pick(theirs, self.other), self.pay_table)
        return np.trunc(self.bet[self.own] * amounts / ONE_BET)

    def by_hand(self, by_duel: Floats) -> Floats:
        return np.bincount(self.own, by_duel, len(self.round)).astype(float)


def pick(values: Values, rows: Integers) -> Values:
    return Values(values.high[rows], values.low[rows])


def _numbered(names: Sequence[object]) -> Integers:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names])
