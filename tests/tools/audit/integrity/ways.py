"""Ways of setting a hand, honest and not. Each gives a split for one seat in many rounds."""

from functools import cached_property

import numpy as np

from paigow_rules import DECK, LOW_POSITIONS, house_way
from paigow_rules.solver import opponent_for
from paigow_tools.audit.integrity.by_ranks import values_of_splits
from paigow_tools.strategy.hands import Values, to_cards, winnings
from paigow_tools.strategy.ratings import best_splits, rate_splits

RANKS = np.array([card.rank for card in DECK])


class Hands:
    """Many rounds' cards, by round and seat, and the settings that have been made so far."""

    def __init__(self, cards, pay_table):
        self.cards, self.pay_table = cards, pay_table
        flat, shape = cards.reshape(-1, 7), (*cards.shape[:2], -1)
        splits = values_of_splits(flat)
        ratings = rate_splits(flat, splits, opponent_for(pay_table), pay_table)
        self.high, self.low, self.ratings = (a.reshape(shape) for a in (*splits, ratings))
        self.best = best_splits(ratings, splits).reshape(shape[:2])
        self.chosen = self.best.copy()

    def values(self, splits):
        return Values(
            *(np.take_along_axis(a, splits[..., None], 2)[..., 0] for a in (self.high, self.low))
        )

    def duels(self, splits):
        """Hundredths of a bet, by round, seat and opponent."""
        high, low = self.values(splits)
        ours, theirs = Values(high[..., None], low[..., None]), Values(high[:, None], low[:, None])
        return winnings(ours, theirs, self.pay_table)


class Seat:
    """One seat's view of some of those rounds. An honest way looks only at its own cards."""

    def __init__(self, hands, rounds, seat, random):
        self.hands, self.rounds, self.seat, self.random = hands, rounds, seat, random
        self.cards, self.ratings = hands.cards[rounds, seat], hands.ratings[rounds, seat]
        self.high, self.low = hands.high[rounds, seat], hands.low[rounds, seat]

    def most(self, liking):
        return np.where(self.high > self.low, liking, -np.inf).argmax(axis=1)

    def against(self, splits):
        """What each of the 21 splits would win from each seat, if those were set as given."""
        theirs = Values(*(each[self.rounds, None] for each in self.hands.values(splits)))
        ours = Values(self.high[..., None], self.low[..., None])
        won = winnings(ours, theirs, self.hands.pay_table)
        won[..., self.seat] = 0
        return won

    @cached_property
    def tie_break(self):
        """The solver's order, on a scale too small to outweigh a chip."""
        return np.nan_to_num(self.ratings, neginf=0) / 1e4


def expert(seat):
    return seat.hands.best[seat.rounds, seat.seat]


def house(seat):
    hands = map(to_cards, seat.cards)
    return np.array([LOW_POSITIONS.index(house_way(hand).low_positions(hand)) for hand in hands])


def beginner(seat):
    return seat.most(seat.high << 24 | seat.low)


def best_two(seat):
    return seat.most(seat.low << 24 | seat.high)


def lowest_two(seat):
    front = RANKS[seat.cards][:, LOW_POSITIONS]
    return seat.most(-(front.max(axis=2) * 16 + front.min(axis=2)))


def at_random(seat):
    return seat.most(seat.random.random(seat.high.shape))


def as_dealt(seat):
    """The first legal split that comes to hand."""
    return seat.most(np.arange(len(LOW_POSITIONS)))


def near_best(seat):
    """A good player, whose judgement is a little off."""
    return seat.most(seat.ratings + seat.random.normal(0, 0.1, seat.high.shape))


def timed_out(seat):
    return house(seat)


def sometimes(share, way, otherwise):
    def mixed(seat):
        return np.where(seat.random.random(len(seat.cards)) < share, way(seat), otherwise(seat))

    mixed.looks = getattr(way, "looks", False)
    return mixed


def worst(seat):
    return seat.most(-seat.ratings)


def weakest_five(seat):
    """How a person without a solver might throw a hand."""
    return seat.most(-(seat.high << 24 | seat.low))


def weakest_two(seat):
    return seat.most(-(seat.low << 24 | seat.high))


def one_of_the_worst(seat):
    return seat.most(-seat.ratings + seat.random.normal(0, 0.1, seat.high.shape))


def looks(way):
    """Marks a way that waits for the other seats to set their hands."""
    way.looks = True
    return way


@looks
def sees_cards(seat):
    """It knows the others' cards, and expects the solver's settings of them."""
    return seat.most(seat.against(seat.hands.best).sum(axis=2) + seat.tie_break)


@looks
def sees_settings(seat):
    return seat.most(seat.against(seat.hands.chosen).sum(axis=2) + seat.tie_break)


@looks
def loses_to_first_seat(seat):
    """It loses all that it can to seat 1, and otherwise plays its best against the rest."""
    return seat.most(-seat.against(seat.hands.chosen)[..., 0] + seat.tie_break)


@looks
def sees_first_seat(seat):
    """It knows one opponent's cards, and wins what it can from that opponent and the rest."""
    others = seat.hands.cards.shape[1] - 2
    return seat.most(seat.against(seat.hands.best)[..., 0] / 100 + others * 1e4 * seat.tie_break)


HONEST = (expert, house, beginner, best_two, lowest_two, at_random, as_dealt, near_best)
