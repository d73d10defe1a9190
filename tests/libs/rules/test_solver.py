import random
from itertools import pairwise, permutations
from pathlib import Path

import pytest

from paigow_rules import (
    DECK,
    JOKER,
    SPECIAL,
    SPECIAL_CATEGORIES,
    STANDARD,
    PayTable,
    Setting,
    Strength,
    best_settings,
    bot_setting,
    cards,
    house_way,
    legal_settings,
    opponent_tables,
    review,
)
from paigow_rules.opponent import Opponent
from paigow_rules.solver import opponent_for, payouts_of

JACKPOT = PayTable("jackpot", dict.fromkeys(SPECIAL_CATEGORIES, (100_000, 100_000, 100_000)))
NOTHING = PayTable("nothing", dict.fromkeys(SPECIAL_CATEGORIES, (0, 0, 0)))


def random_hands(count):
    rng = random.Random(4)
    return [rng.sample(DECK, 7) for _ in range(count)]


def setting(text):
    return Setting(*map(cards, text.split("|")))


@pytest.mark.parametrize("pay_table", [SPECIAL, STANDARD, JACKPOT, NOTHING], ids=repr)
def test_every_legal_setting_is_listed_once_best_first_whatever_the_order(pay_table):
    for seven in random_hands(150):
        rated = best_settings(seven, pay_table)
        legal = legal_settings(seven)
        assert len(rated) == len(legal)
        assert {choice.setting for choice in rated} == set(legal)
        assert all(better.expected >= worse.expected for better, worse in pairwise(rated))
        assert best_settings(seven[::-1], pay_table) == rated


@pytest.mark.parametrize("pay_table", [SPECIAL, STANDARD], ids=repr)
def test_a_setting_never_rates_below_one_that_is_no_better_in_either_hand(pay_table):
    for seven in random_hands(500):
        for (one, ours), (other, theirs) in permutations(best_settings(seven, pay_table), 2):
            if one.high_value >= other.high_value and one.low_value >= other.low_value:
                assert ours > theirs - 1e-4, (one, other)


def test_an_unbeatable_setting_expects_the_top_amount():
    # The opponent can hold no ace, and the other two kings only rarely.
    seven = cards("Ac Ad Ah As Jk Kc Kd")
    assert best_settings(seven, SPECIAL)[0].expected == pytest.approx(3, abs=0.005)
    assert best_settings(seven, STANDARD)[0].expected == pytest.approx(1, abs=1e-6)


def test_the_pay_table_decides_whether_three_aces_stay_together():
    seven = cards("Ah As Ad Qc 9h 4s 2d")
    assert best_settings(seven, SPECIAL)[0].setting.high_value.ranks == (14, 4, 2)
    assert best_settings(seven, STANDARD)[0].setting.low_value.ranks == (14, 12)


def test_an_operators_amounts_are_used_as_given():
    seven = cards("9c 9d 9h 9s 2c 2d Kh")
    assert 990 < best_settings(seven, JACKPOT)[0].expected <= 1000
    assert best_settings(seven, NOTHING)[0].setting.high_value.category not in SPECIAL_CATEGORIES


def test_a_review_says_what_a_setting_gave_up():
    careless = review(setting("Kc Kd Qh Qs 7c | 4d 2h"), STANDARD)
    assert careless.best.setting == setting("Kc Kd 7c 4d 2h | Qh Qs")
    assert careless.gave_up == careless.best.expected - careless.own.expected > 0.5


@pytest.mark.parametrize("ranks", ["AAKT742", "KQJ9853", "A543299"])
def test_a_review_is_the_same_after_other_hands_of_the_same_ranks(ranks):
    chance = random.Random(5)
    for _ in range(60):
        suits = {rank: chance.sample(chance.choice(["hs", "hs", "cdhs"]), 2) for rank in ranks}
        seven = cards(" ".join(rank + suits[rank].pop() for rank in ranks))
        seven = [*seven[:6], chance.choice([seven[6], JOKER])]
        rated = best_settings(seven, pay_table := chance.choice([SPECIAL, STANDARD]))
        reviewed = review((own := chance.choice(rated)).setting, pay_table)
        assert reviewed == (own, own if own.expected == rated[0].expected else rated[0])


def test_a_review_keeps_the_players_own_cards_when_only_suits_differ():
    for text in ("4c 5d 6h 7s 8c | Kd 8h", "4c 5d 6h 7s 8h | Kd 8c"):
        assert review(setting(text)).best.setting == setting(text)


def test_each_strength_has_its_own_way():
    seven = cards("Ah As Ad Kc Kh 4s 2d")
    assert bot_setting(seven, Strength.BEGINNER) == setting("Ah As Ad Kc Kh | 4s 2d")
    for seven in random_hands(50):
        assert bot_setting(seven, "house") == house_way(seven)
        assert bot_setting(seven, "expert", STANDARD) == best_settings(seven, STANDARD)[0].setting


def test_an_unknown_strength_lists_the_choices():
    with pytest.raises(ValueError, match="'master': choose beginner, house, expert"):
        bot_setting(DECK[:7], "master")


def test_the_solver_needs_seven_cards():
    with pytest.raises(ValueError, match="seven cards, not 5"):
        best_settings(DECK[:5])


def test_a_pay_table_meets_its_own_opponent_or_the_nearest():
    for preset in (SPECIAL, STANDARD):
        assert opponent_for(preset) == Opponent.unpack(opponent_tables.TABLES[payouts_of(preset)])
    near = PayTable("near", dict.fromkeys(SPECIAL_CATEGORIES, (310, 200, 90)))
    assert opponent_for(near) is opponent_for(SPECIAL)


def test_the_tables_take_at_most_a_megabyte():
    assert Path(opponent_tables.__file__).stat().st_size <= 1_000_000
