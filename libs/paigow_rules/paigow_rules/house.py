"""The house way: how a hand is set for a player who does not set it."""

from collections.abc import Sequence
from functools import cache

from paigow_rules.deck import ACE, JACK, JOKER, KING, TEN, Card
from paigow_rules.evaluator import STRAIGHTS
from paigow_rules.hand_value import Category, HandValue
from paigow_rules.setting import Setting, best_card_first, legal_splits

_MADE = frozenset({Category.STRAIGHT, Category.FLUSH, Category.STRAIGHT_FLUSH})
_STRAIGHT_MASKS = tuple(sum(1 << rank for rank in straight) for straight in STRAIGHTS)

# The ranks of a two-card hand, the higher first.
_Two = tuple[int, int]


def house_way(seven: Sequence[Card]) -> Setting:
    """Set seven cards by the house way. The order in which they come makes no difference.

    >>> from paigow_rules import cards
    >>> print(house_way(cards("9c Ks 9d 5h Qd 4s 2c")))
    9d 9c 5h 4s 2c | Ks Qd
    """
    ordered = best_card_first(seven)
    ranks = [card.rank for card in ordered]
    if not _holds_a_made_hand(ordered):
        first, second = _choose_two(ranks, beside_made_hand=None)
        position = ranks.index(first)
        return Setting.of(ordered, (position, ranks.index(second, position + 1)))

    splits = legal_splits(ordered)
    best_beside = max([low for low, high, _ in splits if high.category in _MADE])
    two = _value_of(_choose_two(ranks, _ranks_of(best_beside)))
    # Cards of one rank differ here: one of them may complete the made hand.
    _, _, positions = max([split for split in splits if split[0] == two])
    return Setting.of(ordered, positions)


def _value_of(two: _Two) -> HandValue:
    is_pair = two[0] == two[1]
    return HandValue(Category.PAIR, two[:1]) if is_pair else HandValue(Category.HIGH_CARD, two)


def _ranks_of(low: HandValue) -> _Two:
    return low.ranks[0], low.ranks[-1]


def _holds_a_made_hand(ordered: list[Card]) -> bool:
    has_joker = ordered[0] is JOKER
    natural = ordered[1:] if has_joker else ordered
    needed = 4 if has_joker else 5
    suits, held = "", 0
    for card in natural:
        suits += card.suit
        held |= 1 << card.rank
    most_of_a_suit = max(suits.count("c"), suits.count("d"), suits.count("h"), suits.count("s"))
    return most_of_a_suit >= needed or _most_of_a_straight(held) >= needed


@cache
def _most_of_a_straight(held: int) -> int:
    """Count the most ranks of one straight in `held`, which has a bit for each rank.

    Under 6,000 answers are ever kept.
    """
    return max([(held & mask).bit_count() for mask in _STRAIGHT_MASKS])


def _choose_two(ranks: list[int], beside_made_hand: _Two | None) -> _Two:
    """Choose the two-card hand. `beside_made_hand` is the best that leaves a straight or flush."""
    by_count: list[list[int]] = [[], [], [], [], [], []]
    for rank in dict.fromkeys(ranks):
        by_count[ranks.count(rank)].append(rank)
    _, singles, pairs, threes, fours, fives = by_count

    if fives:
        return (KING, KING) if pairs == [KING] else (ACE, ACE)
    if fours:
        return _with_four_of_a_kind(fours[0], pairs + threes, singles)
    if len(threes) == 2:
        return threes[0], threes[0]
    if threes and pairs:
        # Two of the three are legal only when two pair stay behind.
        best = max(pairs + threes) if len(pairs) == 2 else pairs[0]
        return best, best
    if threes:
        return _with_three_of_a_kind(threes[0], singles, beside_made_hand)
    if len(pairs) == 3:
        return pairs[0], pairs[0]
    if len(pairs) == 2:
        return _with_two_pair(pairs[0], pairs[1], singles)
    if pairs:
        return _with_one_pair(pairs[0], singles, beside_made_hand)
    return beside_made_hand or (singles[1], singles[2])


def _with_one_pair(pair: int, singles: list[int], beside_made_hand: _Two | None) -> _Two:
    top_two = singles[0], singles[1]
    if beside_made_hand is None:
        return top_two
    if TEN <= pair <= KING and singles[0] == ACE and beside_made_hand != (pair, pair):
        return max(top_two, beside_made_hand)
    return beside_made_hand


def _with_two_pair(upper: int, lower: int, singles: list[int]) -> _Two:
    keep_together = upper < JACK and singles[0] >= (ACE if upper >= 7 else KING)
    return (singles[0], singles[1]) if keep_together else (lower, lower)


def _with_three_of_a_kind(three: int, singles: list[int], beside_made_hand: _Two | None) -> _Two:
    # A made hand that needs both an ace and the joker leaves no two of the three to play.
    if beside_made_hand == (three, three):
        return three, three
    return (ACE, singles[0]) if three == ACE else (singles[0], singles[1])


def _with_four_of_a_kind(four: int, other_sets: list[int], singles: list[int]) -> _Two:
    if other_sets:
        return other_sets[0], other_sets[0]
    keep_together = four <= 6 or (four <= TEN and singles[0] >= KING)
    return (singles[0], singles[1]) if keep_together else (four, four)
