"""The kinds of mistake in setting seven cards."""

from collections import Counter
from enum import StrEnum

from paigow_rules.hand_value import Category
from paigow_rules.setting import Setting
from paigow_rules.solver import Review

_STRAIGHT_OR_FLUSH = frozenset({Category.STRAIGHT, Category.FLUSH, Category.STRAIGHT_FLUSH})


class Mistake(StrEnum):
    """What a player did that the best setting does not. The values are stored, so none changes."""

    STRAIGHT_OR_FLUSH_MISSED = "straight_or_flush_missed"  # the best setting plays one
    STRAIGHT_OR_FLUSH_KEPT = "straight_or_flush_kept"  # the best setting gives it up
    STRAIGHT_OR_FLUSH_CHOICE = "straight_or_flush_choice"  # the best setting plays another
    FOUR_OF_A_KIND = "four_of_a_kind"  # four of a kind or five aces, divided wrongly
    FULL_HOUSE = "full_house"  # three of a kind beside a pair or more, divided wrongly
    THREE_OF_A_KIND_SPLIT = "three_of_a_kind_split"
    THREE_OF_A_KIND_KEPT = "three_of_a_kind_kept"
    THREE_PAIR = "three_pair"
    TWO_PAIR_SPLIT = "two_pair_split"
    TWO_PAIR_KEPT = "two_pair_kept"
    PAIR_BROKEN = "pair_broken"  # one card of a pair in each hand
    LOW_TOO_WEAK = "low_too_weak"  # better single cards belonged in the two-card hand
    HIGH_TOO_WEAK = "high_too_weak"  # a better single card belonged in the five-card hand


def mistake_of(review: Review) -> Mistake | None:
    """Name the one kind of mistake in a reviewed setting, or None if it gave nothing up.

    >>> from paigow_rules import cards, review
    >>> mistake_of(review(Setting(cards("Kc Kd Qh Qs 7c"), cards("4d 2h")))).value
    'two_pair_kept'
    """
    if review.gave_up <= 0:
        return None
    own, best = review.own.setting, review.best.setting
    match [setting.high_value.category in _STRAIGHT_OR_FLUSH for setting in (own, best)]:
        case True, True:
            return Mistake.STRAIGHT_OR_FLUSH_CHOICE
        case True, False:
            return Mistake.STRAIGHT_OR_FLUSH_KEPT
        case False, True:
            return Mistake.STRAIGHT_OR_FLUSH_MISSED
    return _with_sets(own, best) or _with_single_cards(own, best)


def _with_sets(own: Setting, best: Setting) -> Mistake | None:
    """The mistake in dividing the cards of equal rank, if that is where the settings differ."""
    if _sets_in(own) == _sets_in(best):
        return None
    played, wanted = own.high_value.category, best.high_value.category
    match sorted(Counter(card.rank for card in own.high + own.low).values(), reverse=True):
        case [4 | 5, *_]:
            return Mistake.FOUR_OF_A_KIND
        case [3, 2 | 3, *_]:
            return Mistake.FULL_HOUSE
        case [3, *_] if wanted is Category.THREE_OF_A_KIND:
            return Mistake.THREE_OF_A_KIND_SPLIT
        case [3, *_]:
            return Mistake.THREE_OF_A_KIND_KEPT
        case [2, 2, 2, _]:
            return Mistake.THREE_PAIR
    if played is Category.TWO_PAIR:
        return Mistake.TWO_PAIR_KEPT
    if own.low_value.category is Category.PAIR and wanted is Category.TWO_PAIR:
        return Mistake.TWO_PAIR_SPLIT
    # Now and then the best setting parts two aces, to put one in a weak two-card hand.
    return None if wanted is Category.HIGH_CARD else Mistake.PAIR_BROKEN


def _sets_in(setting: Setting) -> list[dict[int, int]]:
    """For each of the two hands, the ranks that it has more than once, with their counts."""
    counted = [Counter(card.rank for card in hand) for hand in (setting.high, setting.low)]
    return [{rank: count for rank, count in hand.items() if count > 1} for hand in counted]


def _with_single_cards(own: Setting, best: Setting) -> Mistake:
    return Mistake.LOW_TOO_WEAK if own.low_value < best.low_value else Mistake.HIGH_TOO_WEAK
