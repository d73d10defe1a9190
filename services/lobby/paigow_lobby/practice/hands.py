"""Deals the hands that invite a kind of mistake, and the hand of the day."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from random import Random

from paigow_rules import (
    DECK,
    HAND_SIZE,
    JOKER,
    Card,
    PayTable,
    RatedSetting,
    Review,
    Setting,
    Strength,
    best_settings,
    bot_setting,
)
from paigow_rules.deck import ACE, SUIT_LETTERS
from paigow_rules.evaluator import STRAIGHTS
from paigow_rules.mistakes import Mistake, mistake_of

# Each try runs the solver once, so these bound the work of a call.
MAX_TRIES = 40
MAX_DAILY_TRIES = 1000
# What both the house way and a beginner must give up with the hand of the day, in bets.
DAILY_COST = 0.02
OPPOSITE_SHARE = 1 / 3

Seven = tuple[Card, ...]

_OPPOSITES = {
    Mistake.STRAIGHT_OR_FLUSH_MISSED: Mistake.STRAIGHT_OR_FLUSH_KEPT,
    Mistake.THREE_OF_A_KIND_SPLIT: Mistake.THREE_OF_A_KIND_KEPT,
    Mistake.TWO_PAIR_SPLIT: Mistake.TWO_PAIR_KEPT,
}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
# How many cards of each rank a hand has where the mistake is made. Other kinds need a straight or
# a flush.
_SHAPES: dict[Mistake, list[tuple[int, ...]]] = {
    Mistake.FOUR_OF_A_KIND: [(4, 1, 1, 1), (4, 2, 1)],
    Mistake.FULL_HOUSE: [(3, 2, 1, 1), (3, 2, 1, 1), (3, 2, 2), (3, 3, 1)],
    Mistake.THREE_OF_A_KIND_SPLIT: [(3, 1, 1, 1, 1)],
    Mistake.THREE_OF_A_KIND_KEPT: [(3, 1, 1, 1, 1)],
    Mistake.THREE_PAIR: [(2, 2, 2, 1)],
    Mistake.TWO_PAIR_SPLIT: [(2, 2, 1, 1, 1)],
    Mistake.TWO_PAIR_KEPT: [(2, 2, 1, 1, 1)],
    Mistake.PAIR_BROKEN: [(2, 1, 1, 1, 1, 1)],
    Mistake.LOW_TOO_WEAK: [(2, 1, 1, 1, 1, 1), (1,) * 7],
    Mistake.HIGH_TOO_WEAK: [(1,) * 7],
}
_OF_RANK = {rank: [card for card in DECK if card.rank == rank] for rank in range(2, ACE + 1)}


def reviewed(setting: Setting, ranked: Sequence[RatedSetting]) -> Review:
    """Does as the solver's `review`, without the megabytes that it keeps for each pay table."""
    own = next(rated for rated in ranked if rated.setting == setting)
    return Review(own, own if own.expected >= ranked[0].expected else ranked[0])


def kind_or_opposite(kind: Mistake, random: Random) -> Mistake:
    return _OPPOSITES.get(kind, kind) if random.random() < OPPOSITE_SHARE else kind


def hand_inviting(kind: Mistake, pay_table: PayTable, random: Random) -> Seven:
    """Looks for a hand that invites the mistake.

    Under some pay tables hardly any does, and then the hand only looks as if it might.
    """
    for _ in range(MAX_TRIES):
        if kind in invited_mistakes(seven := _shaped_for(kind, random), pay_table):
            break
    return seven


def invited_mistakes(seven: Seven, pay_table: PayTable) -> set[Mistake]:
    """Names the mistakes of the house way, of a beginner, and of the settings nearest the best.

    Playing the two lowest cards counts too, since that is how the page first lays a hand out.
    """
    ranked, lowest = best_settings(seven, pay_table), set(sorted(seven)[:2])
    worse = [rated for rated in ranked if rated.expected < ranked[0].expected]
    tempting = worse[:2] + [rated for rated in worse if {*rated.setting.low} == lowest]
    reviews = _usual_reviews(seven, ranked) + [Review(rated, ranked[0]) for rated in tempting]
    return set(filter(None, map(mistake_of, reviews)))


@lru_cache(maxsize=4)
def hand_of_the_day(day: date, pay_table: PayTable) -> Seven:
    """Finds a hand that both the house way and a beginner get wrong, alike on every replica."""
    random = Random(f"hand of the day {day}")
    tried: list[tuple[float, Seven]] = []
    while len(tried) < MAX_DAILY_TRIES:
        # Staying with a kind for a while keeps the commonest from taking every day.
        kind = random.choice(sorted(Mistake))
        for _ in range(MAX_TRIES):
            seven = _shaped_for(kind, random)
            usual = _usual_reviews(seven, best_settings(seven, pay_table))
            if (cost := min(review.gave_up for review in usual)) >= DAILY_COST:
                return seven
            tried.append((cost, seven))
    return max(tried)[1]


def _usual_reviews(seven: Seven, ranked: Sequence[RatedSetting]) -> list[Review]:
    ways = (Strength.HOUSE, Strength.BEGINNER)
    return [reviewed(bot_setting(seven, way), ranked) for way in ways]


def _shaped_for(kind: Mistake, random: Random) -> Seven:
    if kind in _SHAPES:
        shape = random.choice(_SHAPES[kind])
        ranks = random.sample(list(_OF_RANK), len(shape))
        sets = zip(ranks, shape, strict=True)
        hand = [card for rank, count in sets for card in random.sample(_OF_RANK[rank], count)]
    else:
        hand = _straight_or_flush(random)
        hand += random.sample([card for card in DECK if card not in hand], 2)
    return tuple(random.sample(hand, HAND_SIZE))


def _straight_or_flush(random: Random) -> list[Card]:
    if random.random() < 1 / 2:
        hand = [random.choice(_OF_RANK[rank]) for rank in random.choice(STRAIGHTS)]
    else:
        suit = random.choice(SUIT_LETTERS)
        hand = random.sample([card for card in DECK if card.suit == suit], 5)
    # The joker completes a good part of those that are really dealt.
    if JOKER not in hand and random.random() < 1 / 3:
        hand[random.randrange(5)] = JOKER
    return hand
