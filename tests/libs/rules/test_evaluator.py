import random
from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise

import pytest

from paigow_rules import DECK, JOKER, Category, card, cards, evaluate


def value(text):
    return evaluate(cards(text))


def plain_value(hand):
    """The rules as written, trying the joker as every card. It shares no code with `evaluate`."""
    faces = [("23456789TJQKA".index(str(c)[0]) + 2, str(c)[1]) for c in hand if str(c) != "Jk"]
    if len(faces) == len(hand):
        return natural_value(faces)
    stand_ins = [(rank, suit) for rank in range(2, 15) for suit in "cdhs"]
    readings = [natural_value([*faces, face]) for face in stand_ins if face not in faces]
    completed = [reading for reading in readings if reading[0] in (4, 5, 8)]
    return max([natural_value([*faces, (14, "no suit")]), *completed])


def natural_value(faces):
    copies = Counter(rank for rank, _ in faces)
    ranks = tuple(sorted(copies, key=lambda rank: (copies[rank], rank), reverse=True))
    shape = sorted(copies.values(), reverse=True)
    flush = len(faces) == 5 and len({suit for _, suit in faces}) == 1
    straight = len(ranks) == 5 and (ranks[0] - ranks[4] == 4 or ranks == (14, 5, 4, 3, 2))
    best_first = [
        shape == [5],
        straight and flush,
        shape[0] == 4,
        shape == [3, 2],
        flush,
        straight,
        shape[0] == 3,
        shape[:2] == [2, 2],
        shape[0] == 2,
        True,
    ]
    return 9 - best_first.index(True), ranks


def one_hand_of_each_kind():
    """Every set of ranks, with and without the joker, in mixed suits and in one."""
    for joker in ([], [JOKER]):
        for ranks in combinations_with_replacement("23456789TJQKA", 5 - len(joker)):
            mixed = [card(rank + "cdhs"[i % 4]) for i, rank in enumerate(ranks)]
            suited = [card(rank + "h") for rank in ranks]
            yield from (hand + joker for hand in (mixed, suited) if len(set(hand)) == len(ranks))


@pytest.mark.parametrize(
    ("hand", "description"),
    [
        ("Ks Kd Jk 7c 2h", "pair of kings with A-7-2"),
        ("Ks Kd 7c 7h Jk", "two pair, kings and sevens with an ace"),
        ("As Jk 7c 7h 7d", "full house, sevens over aces"),
        ("2c 3d 4h 5s Jk", "straight, A-2-3-4-5"),
        ("Tc Jd Qh Ks Jk", "straight, 10-J-Q-K-A"),
        ("Ah Kh 9h 4h Jk", "flush, A-K-Q-9-4"),
        ("Qs Ks Ad 2c 3h", "ace high, A-K-Q-3-2"),
        ("9h 8h 4h 2h Jk", "flush, A-9-8-4-2"),
        ("9h 8h 6h 5h Jk", "straight flush, 5-6-7-8-9"),
        ("9c 8h 7h 6h Jk", "straight, 6-7-8-9-10"),
        ("Ac Kh Qh Jh Jk", "straight, 10-J-Q-K-A"),
        ("6c 6d 6h 2s Jk", "three sixes with A-2"),
        ("6c 6d 6h 6s Jk", "four sixes with an ace"),
        ("Ac Ad Ah 9s Jk", "four aces with a nine"),
        ("Ac Ad Ah As Jk", "five aces"),
        ("As Jk", "pair of aces"),
        ("Ks Jk", "ace high, A-K"),
        ("3s 2s", "three high, 3-2"),
    ],
)
def test_a_hand_is_named_as_the_rules_read_it(hand, description):
    assert value(hand).description == description


def test_hands_rank_in_this_order():
    worst_first = """
        3c 2d, 7c 5d 4h 3s 2c, Ac Kd, Ac Kd 4h 3s 2c, Ac Kd Qh Js 9c,
        2c 2d, 2c 2d 5h 4s 3c, 9c 9d, 9c 9d 4h 3s 2c, 9c 9d Jk 3s 2c, Ac Jk, Ac Jk Kh Qs 9c,
        3c 3d 2h 2s 4c, Kc Kd Qh Qs Jk, Ac Jk 2h 2s 3c, 2c 2d 2h 4s 3c, Ac Ad Jk Ks Qc,
        2c 3d 4h 5s 6c, 9s Td Jh Qc Ks, As 2d 3h 4c 5s, Tc Jd Qh Ks Ac,
        7h 5h 4h 3h 2h, Ah Kh Qh Jh 9h, 2c 2d 2h 3s 3c, Ac Ad Jk Ks Kc,
        2c 2d 2h 2s 3c, Ac Ad Ah Jk Kc,
        2h 3h 4h 5h 6h, 9h Th Jh Qh Kh, Ah 2h 3h 4h 5h, Th Jh Qh Kh Ah, Ac Ad Ah As Jk"""
    for worse, better in pairwise(worst_first.split(",")):
        assert value(worse) < value(better), (worse, better)


def test_a_hand_with_the_joker_ties_the_natural_hand_it_makes():
    assert len({value("Ah Kh 9h 4h Jk"), value("As Ks Qs 9s 4s")}) == 1


def test_every_kind_of_hand_agrees_with_a_plain_evaluator():
    hands = [*one_hand_of_each_kind(), *combinations(DECK, 2)]
    assert [hand for hand in hands if evaluate(hand) != plain_value(hand)] == []
    assert len({evaluate(hand) for hand in hands}) == 7462 + 1 + 91


def test_all_five_card_hands_fall_into_the_known_counts():
    counts = Counter()
    for hand_value, hands in Counter(map(evaluate, combinations(DECK, 5))).items():
        counts[hand_value.category] += hands
    assert [counts[category] for category in reversed(Category)] == [
        1, 204, 828, 4_368, 7_804, 20_532, 63_360, 138_600, 1_215_024, 1_418_964,
    ]  # fmt: skip


def test_suits_and_order_never_matter():
    rng = random.Random(1)
    for _ in range(5000):
        hand = rng.sample(DECK, rng.choice([2, 5]))
        suits = dict(zip("cdhs", rng.sample("cdhs", 4), strict=True))
        renamed = [c if c.is_joker else card(str(c)[0] + suits[c.suit]) for c in hand]
        rng.shuffle(renamed)
        assert evaluate(renamed) == evaluate(hand)


@pytest.mark.parametrize(("first", "second"), list(combinations(range(5), 2)))
def test_a_repeated_card_is_refused_even_when_its_ranks_are_familiar(first, second):
    hand = list(cards("2c 5d 8h Js Kc"))
    hand[first], hand[second] = cards("As Ah")
    evaluate(hand)
    hand[second] = hand[first]
    with pytest.raises(ValueError, match="duplicate card As"):
        evaluate(hand)


def test_two_of_the_same_card_are_not_a_pair():
    value("As Ah")
    with pytest.raises(ValueError, match="duplicate card As"):
        evaluate([card("As")] * 2)


@pytest.mark.parametrize("count", [0, 1, 3, 4, 6, 7])
def test_a_wrong_count_is_refused(count):
    with pytest.raises(ValueError, match=f"five cards or two, not {count}"):
        evaluate(DECK[:count])


def test_text_in_place_of_cards_says_what_to_do():
    with pytest.raises(TypeError, match=r"read text with cards\("):
        evaluate(["As", "Kd"])
