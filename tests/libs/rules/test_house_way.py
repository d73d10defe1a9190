import random

import pytest

from paigow_rules import DECK, JOKER, Category, Setting, cards, house_way

# Each setting is what the house way makes of its own seven cards.
SETTINGS = {
    "no pair": "Ac 8d 6h 4s 2c | Qd Th",
    "no pair, the joker as the ace": "Jk 8d 7h 3s 2c | Kd Qh",
    "one pair": "9c 9d 5h 4s 2c | Ks Qd",
    "an ace and the joker are a pair": "Ac Jk 8h 7s 2c | Ks Qd",
    "three of a kind": "Kc Kd Kh 4s 2c | As 9d",
    "two pair, jacks up, splits despite an ace": "Jc Jd Ah 8s 6c | 3s 3d",
    "two pair, tens up, with an ace": "Tc Td 3h 3s 6c | As 8d",
    "two pair, sevens up, with the joker": "7c 7d 2h 2s 9c | Jk Qd",
    "two pair, sevens up, with a king": "7c 7d Kh Qs 9c | 2s 2d",
    "two pair, sixes up, with a king": "6c 6d 2h 2s 9c | Ks Td",
    "two pair, sixes up, with a queen": "6c 6d Qh Ts 9c | 2s 2d",
    "three pair": "8c 8d 3h 3s Ac | Qs Qd",
    "three aces": "Ac Ad 7h 4s 2c | As 9d",
    "three of a kind twice": "4c 4d 4h 9s Ac | 9d 9h",
    "a six-card straight gives up its top": "4c 5d 6h 7s 8c | Kd 9h",
    "a straight in place of a flush": "4h 5h 6h 7s 8c | Kh Qh",
    "a flush in place of a straight flush": "2h 5h 6h 7h 8h | Ks 9h",
    "a straight keeps the ace it needs": "Ac 2d 3h 4s 5c | 9d 8h",
    "the joker goes low when the straight can spare it": "4c 5d 6h 7s 8c | Jk Kd",
    "a straight beside a pair": "4c 5d 6h 7s 8c | Kd Kh",
    "a straight that breaks a pair": "4c 5d 6h 7s 8c | Kd 8h",
    "a flush that breaks a pair": "2h 5h 9h Jh Kh | 9s 3d",
    "a pair of tens and an ace beat the straight's two": "Tc Td Qh Js 3c | As Kd",
    "a pair of nines and an ace keep the flush": "Ah 9h 7h 4h 2h | Ks 9d",
    "a pair of tens keeps the straight if its two are as good": "6c 7d 8h 9s Tc | As Td",
    "a straight beside a pair of kings, despite an ace": "Ac 2d 3h 4s 5c | Kd Kh",
    "a straight with two pair": "Jc Jd Qh 9s 8c | Ts Td",
    "a straight with three of a kind": "4c 5d 6h 7s 8c | 8d 8h",
    "a flush with three of a kind": "2h 5h 9h Jh Kh | 9s 9d",
    "a straight with three aces": "Jk Kd Qh Js Tc | Ad Ah",
    "a straight that needs an ace and the joker yields to three aces": "Ac Ad Qh Js 7c | Jk Kd",
    "full house": "Kc Kd Kh As Qc | 2s 2d",
    "full house with a second pair": "4c 4d 4h 2s 2c | 9s 9d",
    "two of the three, when two pair stay behind": "Kc 5d 5h 3s 3c | Ks Kd",
    "a full house decides over a flush": "7h 7c 7d 9h 2h | Ah Jk",
    "four sixes": "6c 6d 6h 6s 2c | 9s 4d",
    "four sevens with a king": "7c 7d 7h 7s 2c | Ks 4d",
    "four tens with a queen": "Tc Td Qh 4s 2c | Ts Th",
    "four jacks, despite an ace": "Jc Jd Ah 4s 2c | Js Jh",
    "four aces leave the joker to make a straight": "Ac Jk Kh Qs Jc | As Ah",
    "four of a kind with a pair": "Ac Ad Ah As 9c | 2s 2d",
    "four of a kind with three": "3c 3d 3h 3s 9c | 9s 9d",
    "five aces with kings": "Ac Ad Ah As Jk | Ks Kd",
    "five aces with queens": "Ac Ad Ah Qs Qc | As Jk",
}


@pytest.mark.parametrize("text", SETTINGS.values(), ids=SETTINGS)
def test_the_house_way_follows_its_table(text):
    expected = Setting(*map(cards, text.split("|")))
    actual = house_way(expected.low + expected.high)
    assert (actual.high_value, actual.low_value) == (expected.high_value, expected.low_value)


def crowded_hands(count):
    """Hands from a few ranks, in which pairs, made hands and the joker often meet."""
    rng = random.Random(2)
    for _ in range(count):
        ranks = [14, *rng.choice([rng.sample(range(2, 14), rng.randint(1, 12)), range(10, 14)])]
        yield rng.sample([card for card in DECK if card.rank in ranks], 7)


def test_the_house_way_is_legal_uses_all_seven_cards_and_ignores_their_order():
    played = set()
    for seven in crowded_hands(15_000):
        setting = house_way(seven)
        assert setting.high_value > setting.low_value
        assert sorted(setting.high + setting.low) == sorted(seven)
        assert str(house_way(seven[::-1])) == str(setting)
        played.add(setting.high_value.category)
    assert played == set(Category)


@pytest.mark.parametrize(
    ("seven", "message"),
    [(DECK[:6], "not 6"), (DECK[:8], "not 8"), ((*DECK[:5], JOKER, JOKER), "duplicate card Jk")],
)
def test_the_house_way_needs_seven_different_cards(seven, message):
    with pytest.raises(ValueError, match=message):
        house_way(seven)
