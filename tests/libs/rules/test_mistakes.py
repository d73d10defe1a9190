import random

import pytest

from paigow_rules import DECK, SPECIAL, STANDARD, Review, Setting, best_settings, cards, review
from paigow_rules.mistakes import Mistake, mistake_of

EXAMPLES = [
    ("Ts Tc 9h 8d 7c | Ah Jd", SPECIAL, "straight_or_flush_missed"),
    ("Ah Ac Qc Jc 2c | Kd Kc", SPECIAL, "straight_or_flush_missed"),
    ("Jk Ad Kc Qs Jh | 5d 4c", STANDARD, "straight_or_flush_kept"),
    ("Jk Ad 5c 4h 3s | 8h 6s", STANDARD, "straight_or_flush_choice"),
    ("9c 5d 5c 4c 3h | 5s 5h", SPECIAL, "four_of_a_kind"),
    ("As Ah Ad 8s 8d | Jc 9d", SPECIAL, "full_house"),
    ("Ah Ad 9h 4s 2d | As Qc", SPECIAL, "three_of_a_kind_split"),
    ("As Ah Ac Kd Qd | 6h 2c", STANDARD, "three_of_a_kind_kept"),
    ("9h 9c 7h 7c 2h | 4s 4d", SPECIAL, "three_pair"),
    ("Ad Th Td 9h 4c | 7d 7c", STANDARD, "two_pair_split"),
    ("Kc Kd Qh Qs 7c | 4d 2h", SPECIAL, "two_pair_kept"),
    ("Ad Kc Td 6c 2h | 3s 2s", SPECIAL, "pair_broken"),
    ("Ad Td 9h 7d 7c | Th 4c", SPECIAL, "pair_broken"),
    ("Ad Kc Td 2s 2h | 6c 3s", SPECIAL, "low_too_weak"),
    ("Qc Js Jd Jc Td | 7h 4h", SPECIAL, "low_too_weak"),
    ("Ah Ad 9h 8h 7s | 6c 4s", SPECIAL, "low_too_weak"),
    ("As 8d 7s 5c 3h | Qh Tc", STANDARD, "high_too_weak"),
]


@pytest.mark.parametrize(("setting", "pay_table", "kind"), EXAMPLES)
def test_a_mistake_is_named_by_what_the_best_setting_does_instead(setting, pay_table, kind):
    played = Setting(*map(cards, setting.split("|")))
    assert mistake_of(review(played, pay_table)) == kind


def test_the_stored_names_are_those_of_the_examples():
    assert set(Mistake) == {kind for _, _, kind in EXAMPLES}


def test_a_setting_has_a_kind_of_mistake_exactly_when_it_gives_something_up():
    deals = random.Random(1)
    for _ in range(300):
        ranked = best_settings(deals.sample(DECK, 7))
        for rated in ranked:
            reviewed = Review(rated, ranked[0])
            assert (mistake_of(reviewed) is None) == (reviewed.gave_up == 0)
