"""Valuing a hand of five cards or two."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import combinations
from math import prod
from typing import Any

from paigow_rules.deck import ACE, JOKER, PRIMES, Card, require_distinct_cards
from paigow_rules.hand_value import WHEEL, Category, HandValue

# Best first, so the first that fits is the joker's best reading.
STRAIGHTS = (
    (14, 13, 12, 11, 10),
    WHEEL,
    *(tuple(range(top, top - 5, -1)) for top in range(13, 5, -1)),
)

_CATEGORY_BY_SHAPE = {
    (1, 1): Category.HIGH_CARD,
    (2,): Category.PAIR,
    (1, 1, 1, 1, 1): Category.HIGH_CARD,
    (2, 1, 1, 1): Category.PAIR,
    (2, 2, 1): Category.TWO_PAIR,
    (3, 1, 1): Category.THREE_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (4, 1): Category.FOUR_OF_A_KIND,
    (5,): Category.FIVE_ACES,
}

# The two rows of two cards, in either order, as one small number.
_COUPLES = tuple(
    tuple(max(a, b) * (max(a, b) + 1) // 2 + min(a, b) for b in range(len(PRIMES)))
    for a in range(len(PRIMES))
)


@cache
def _branch(product: int, depth: int) -> Any:
    """Build a table indexed by `depth` rows and then by a couple, shared by all their orders."""
    if depth == 0:
        return [None] * (_COUPLES[-1][-1] + 1)
    return tuple([_branch(product * prime, depth - 1) for prime in PRIMES])


# A value depends only on the rows and on whether the suits agree. Each is worked out when first
# met, which keeps the import short, and then kept: under 11,000 in all. A look-up's cost is mostly
# cache misses, and 560 full tables cause fewer than a level of tables for every card would.
_FIVE: Sequence[Sequence[Sequence[list[HandValue | None]]]] = _branch(1, 3)
_TWO: list[HandValue | None] = _branch(1, 0)
_SUITED: dict[int, HandValue] = {}


def evaluate(hand: Collection[Card]) -> HandValue:
    """Value five cards or two.

    >>> from paigow_rules import cards
    >>> evaluate(cards("Ah Kh 9h 4h Jk")).description
    'flush, A-K-Q-9-4'
    >>> evaluate(cards("As 2d 3h 4c 5s")) > evaluate(cards("9s Td Jh Qc Ks"))
    True
    """
    # Written out card by card: a loop or a set here would halve the speed.
    try:
        a, b, c, d, e = hand
        value = _FIVE[a.row][b.row][c.row][_COUPLES[d.row][e.row]]
    except (ValueError, AttributeError):
        pass
    else:
        if (
            value is None or a is b or a is c or a is d or a is e or b is c
            or b is d or b is e or c is d or c is e or d is e
        ):  # fmt: skip
            return _learn((a, b, c, d, e))
        if (suits := a.suit_bits & b.suit_bits) and suits & c.suit_bits & d.suit_bits & e.suit_bits:
            product = a.prime * b.prime * c.prime * d.prime * e.prime
            return _SUITED.get(product) or _learn((a, b, c, d, e))
        return value
    return evaluate_two(hand)


def evaluate_two(hand: Collection[Card]) -> HandValue:
    """The same as `evaluate`, and quicker when the hand is known to have two cards."""
    try:
        a, b = hand
        value = None if a is b else _TWO[_COUPLES[a.row][b.row]]
    except (ValueError, AttributeError):
        value = None
    return value or _learn(hand)


def _learn(hand: Collection[Card]) -> HandValue:
    """Work out a hand's value and keep it, or raise an error if the cards are no hand."""
    require_distinct_cards(hand)
    if len(hand) not in (2, 5):
        raise ValueError(f"a hand has five cards or two, not {len(hand)}")
    product = prod([card.prime for card in hand])
    value = _work_out(hand, suited=False)
    for a, b in combinations(hand, 2):
        _branch(product // (a.prime * b.prime), 0)[_COUPLES[a.row][b.row]] = value
    if len(hand) == 5 and len({card.suit for card in hand if card is not JOKER}) == 1:
        value = _SUITED[product] = _work_out(hand, suited=True)
    return value


def _work_out(hand: Collection[Card], suited: bool) -> HandValue:
    natural = {card.rank for card in hand if card is not JOKER}
    has_joker = JOKER in hand
    if len(natural) + has_joker == 5:
        for straight in STRAIGHTS:
            if natural.issubset(straight):
                return HandValue(Category.STRAIGHT_FLUSH if suited else Category.STRAIGHT, straight)
    if suited:
        if has_joker:
            natural.add(next(rank for rank in range(ACE, 1, -1) if rank not in natural))
        return HandValue(Category.FLUSH, tuple(sorted(natural, reverse=True)))
    ranks = [card.rank for card in hand]
    groups = sorted([(ranks.count(rank), rank) for rank in set(ranks)], reverse=True)
    shape, by_importance = zip(*groups, strict=True)
    return HandValue(_CATEGORY_BY_SHAPE[shape], by_importance)
