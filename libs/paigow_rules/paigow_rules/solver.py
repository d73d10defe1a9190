"""The best way to set seven cards against opponents who also play their best."""

import struct
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from paigow_rules.deck import JOKER, Card
from paigow_rules.hand_value import Category, HandValue
from paigow_rules.opponent import (
    EDGE_SCALE,
    LOW_VALUES,
    SHARE_SCALE,
    CellWeights,
    Odds,
    Opponent,
    code_of,
)
from paigow_rules.opponent_tables import TABLES
from paigow_rules.pay_table import ONE_BET, SPECIAL, SPECIAL_CATEGORIES, PayTable
from paigow_rules.setting import LOW_POSITIONS, Setting, best_card_first, legal_splits

MAX_REMEMBERED_PAY_TABLES = 256
PAY_TABLES_WITH_RATINGS = 4

# What each split wins, and which is the best.
_RATINGS = struct.Struct(f"{len(LOW_POSITIONS)}dB")
_SPLIT_INDEXES = {positions: index for index, positions in enumerate(LOW_POSITIONS)}
_LOW_INDEXES = {value: index for index, value in enumerate(LOW_VALUES)}
# Seven-card hands in a million whose best five are each special category.
_SPECIAL_FREQUENCIES = (48466, 72893, 40041, 27173, 1995, 1369, 7)

# The win, tie and lose amounts of each special category.
Payouts = tuple[tuple[int, int, int], ...]


class RatedSetting(NamedTuple):
    setting: Setting
    expected: float  # bets won from each opponent, on average


class Review(NamedTuple):
    """A player's setting beside the best one."""

    own: RatedSetting
    best: RatedSetting

    @property
    def gave_up(self) -> float:
        """Bets for each opponent; zero if the player's setting is as good as any."""
        return self.best.expected - self.own.expected


class Rates(NamedTuple):
    """A pay table's row in a form whose average needs little of the two hands' joint odds.

    With each hand's result as 1, 0 or -1, a duel whose five-card hands differ pays
    `high * rates.high + low * rates.low`, plus `high * rates.low_tie` if the two-card hands tie.
    """

    high: float
    low: float
    low_tie: float


def best_settings(seven: Sequence[Card], pay_table: PayTable = SPECIAL) -> list[RatedSetting]:
    """Every legal setting, best first. The order of the cards makes no difference.

    >>> from paigow_rules import STANDARD, cards
    >>> seven = cards("Ah As Ad 9c 7h 4s 2d")
    >>> print(best_settings(seven)[0].setting)
    As Ah Ad 4s 2d | 9c 7h
    >>> best_settings(seven, STANDARD)[0].setting.low_value.description
    'ace high, A-9'
    """
    ordered = best_card_first(seven)
    return [
        RatedSetting(Setting.of(ordered, positions), bets)
        for bets, _, _, positions in sorted(_rated_splits(ordered, pay_table), reverse=True)
    ]


def _rated_splits(
    seven: Sequence[Card], pay_table: PayTable
) -> list[tuple[float, HandValue, HandValue, tuple[int, int]]]:
    weights, rates = _weights_for(pay_table), rates_of(pay_table)
    odds, splits = Odds(weights.opponent, seven, weights), legal_splits(seven)
    expected = {
        (high, low): _expected(high, low, weights.opponent, odds, rates)
        for high, low in {(high, low) for low, high, _ in splits}
    }
    return [(expected[high, low], high, low, positions) for low, high, positions in splits]


def review(setting: Setting, pay_table: PayTable = SPECIAL) -> Review:
    """Compare a setting with the best for its seven cards, which is itself if none is better.

    >>> from paigow_rules import cards
    >>> review(Setting(cards("9c 9d 5h 4s 2c"), cards("Ks Qd"))).gave_up
    0.0
    """
    ordered = best_card_first(setting.high + setting.low)
    remembered = {} if _has_flush(ordered) else _remembered_ratings(pay_table)
    ranks = bytes([card.row for card in ordered])
    if (packed := remembered.get(ranks)) is None:
        packed = remembered[ranks] = _packed_ratings(ordered, pay_table)
    *bets, best = _RATINGS.unpack(packed)
    own = RatedSetting(setting, bets[_SPLIT_INDEXES[setting.low_positions(ordered)]])
    if own.expected >= bets[best]:
        return Review(own, own)
    return Review(own, RatedSetting(Setting.of(ordered, LOW_POSITIONS[best]), bets[best]))


@lru_cache(PAY_TABLES_WITH_RATINGS)
def _remembered_ratings(pay_table: PayTable) -> dict[bytes, bytes]:
    """With no flush, only ranks matter. All 67,600 sets of them would take 20 MB."""
    return {}


def _has_flush(seven: Sequence[Card]) -> bool:
    suits = [card.suit for card in seven if card is not JOKER]
    return max(map(suits.count, suits)) + len(seven) - len(suits) >= 5


def _packed_ratings(seven: Sequence[Card], pay_table: PayTable) -> bytes:
    rated = _rated_splits(seven, pay_table)
    bets = [0.0] * len(LOW_POSITIONS)
    for expected, _, _, positions in rated:
        bets[_SPLIT_INDEXES[positions]] = expected
    return _RATINGS.pack(*bets, _SPLIT_INDEXES[max(rated)[3]])


def payouts_of(pay_table: PayTable) -> Payouts:
    """The amounts of a pay table. Having no special rule is the same as paying 1, 1 and 0."""
    return tuple(pay_table.special.get(c, (ONE_BET, ONE_BET, 0)) for c in SPECIAL_CATEGORIES)


@lru_cache(MAX_REMEMBERED_PAY_TABLES)
def rates_of(pay_table: PayTable) -> tuple[Rates, ...]:
    """The rates of a duel, by the category of its better five-card hand."""
    rates = []
    for category in Category:
        amounts = pay_table.special.get(category, (ONE_BET, ONE_BET, 0))
        win, tie, lose = (amount / ONE_BET for amount in amounts)
        rates.append(Rates((win + lose) / 2, (win - lose) / 2, tie - (win + lose) / 2))
    return tuple(rates)


def opponent_for(pay_table: PayTable) -> Opponent:
    """The stored opponent who plays for this pay table, or for the one most like it."""
    return _weights_for(pay_table).opponent


@lru_cache(MAX_REMEMBERED_PAY_TABLES)
def _weights_for(pay_table: PayTable) -> CellWeights:
    payouts = payouts_of(pay_table)
    return _stored_weights(min(TABLES, key=lambda stored: _distance(payouts, stored)))


@cache
def _stored_weights(payouts: Payouts) -> CellWeights:
    return CellWeights(Opponent.unpack(TABLES[payouts]))


def _distance(first: Payouts, second: Payouts) -> float:
    # By ratio, since the step from 1 bet to 3 changes play far more than that from 11 to 13.
    return sum(
        frequency * abs(one - other) / (one + other + ONE_BET)
        for frequency, *rows in zip(_SPECIAL_FREQUENCIES, first, second, strict=True)
        for one, other in zip(*rows, strict=True)
    )


def _expected(
    high: HandValue, low: HandValue, opponent: Opponent, odds: Odds, rates: Sequence[Rates]
) -> float:
    ours = high.category
    index = bisect_left(opponent.codes, code_of(high))
    band, low_index = opponent.bands[index], _LOW_INDEXES[low]
    cell = band * len(LOW_VALUES) + low_index

    bets = 0.0
    for theirs, (low_edge, low_ties) in enumerate(odds.against_low(low_index)):
        chance = odds.of_category[theirs]
        if theirs < ours:
            for_high, for_low, for_low_tie = rates[ours]
            bets += for_low * low_edge + for_high * chance + for_low_tie * low_ties
        elif theirs > ours:
            for_high, for_low, for_low_tie = rates[theirs]
            bets += for_low * low_edge - for_high * chance - for_low_tie * low_ties
        else:
            for_high, for_low, for_low_tie = rates[ours]
            share = odds.of_band[band] / SHARE_SCALE
            high_wins = odds.below_band_in_category[band] + share * opponent.share_below[index]
            high_ties = share * opponent.share_equal[index]
            bets += for_low * low_edge + for_high * (2 * high_wins + high_ties - chance)
            bets += for_low_tie * low_ties * opponent.high_edge_if_low_ties[cell] / EDGE_SCALE
            # When the five-card hands tie, the two-card hands play for one bet, not for the rate.
            bets += (1 - for_low) * high_ties * opponent.low_edge_if_high_ties[cell] / EDGE_SCALE
    return bets
