from collections import Counter
from datetime import date, timedelta
from random import Random

import pytest

from paigow_lobby.practice import hands, weights
from paigow_rules import SPECIAL, STANDARD, bot_setting, cards, review
from paigow_rules.mistakes import Mistake


@pytest.mark.parametrize("kind", Mistake)
def test_a_hand_dealt_for_a_kind_of_mistake_invites_it(kind):
    # The special rule makes it right to keep nearly every straight and three of a kind.
    pay_table = STANDARD if kind.endswith("_kept") else SPECIAL
    random = Random(1)
    dealt = {hands.hand_inviting(kind, pay_table, random) for _ in range(10)}
    assert len(dealt) == 10
    assert sum(kind in hands.invited_mistakes(seven, pay_table) for seven in dealt) >= 7


def test_a_hand_invites_the_mistakes_that_it_is_known_for_and_no_others():
    invited = hands.invited_mistakes(cards("Kc Kd Qh Qs 7c 4d 2h"), SPECIAL)
    assert invited == {"two_pair_kept", "pair_broken"}
    assert "three_of_a_kind_split" in hands.invited_mistakes(cards("Ah Ad As Qc 9h 4s 2d"), SPECIAL)


def test_the_search_ends_where_no_hand_invites_the_mistake():
    seven = hands.hand_inviting(Mistake.THREE_OF_A_KIND_KEPT, SPECIAL, Random(1))
    assert sorted(Counter(card.rank for card in seven).values()) == [1, 1, 1, 1, 3]


def test_a_kind_is_mixed_with_its_opposite():
    random = Random(1)
    drawn = Counter(hands.kind_or_opposite(Mistake.TWO_PAIR_KEPT, random) for _ in range(900))
    assert drawn == pytest.approx({"two_pair_kept": 600, "two_pair_split": 300}, abs=50)


def test_kinds_go_by_the_measured_shares_until_the_club_has_lost_more():
    def commonest(pay_table, lost_by_club):
        random = Random(1)
        drawn = Counter(weights.draw_kind(pay_table, lost_by_club, random) for _ in range(1000))
        return {kind for kind, _ in drawn.most_common(2)}

    assert commonest(SPECIAL, {"three_pair": 1}) == {"low_too_weak", "straight_or_flush_missed"}
    assert "straight_or_flush_missed" not in commonest(STANDARD, {})
    lost = {"three_pair": 300, "full_house": 200, "of a later release": 900}
    assert commonest(SPECIAL, lost) == {"three_pair", "full_house"}


@pytest.mark.parametrize("pay_table", [SPECIAL, STANDARD])
def test_each_day_has_its_own_hand_which_the_house_way_and_a_beginner_get_wrong(pay_table):
    days = [date(2027, 1, 1) + timedelta(days) for days in range(10)]
    dealt = {hands.hand_of_the_day(day, pay_table) for day in days}
    assert len(dealt) == 10
    for seven in dealt:
        for way in ("house", "beginner"):
            assert review(bot_setting(seven, way), pay_table).gave_up >= 0.02


def test_the_hand_of_a_day_is_the_same_in_every_process_and_release():
    assert hands.hand_of_the_day(date(2027, 1, 1), SPECIAL) == cards("Ac Ad 4h 5d 3s As Qs")
