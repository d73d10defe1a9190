from itertools import combinations

import pytest

from paigow_rules import LOW_POSITIONS, Setting, cards, legal_settings

SEVEN = cards("9c Ks 9d 5h Qd 4s 2c")


def setting(text):
    return Setting(*map(cards, text.split("|")))


@pytest.mark.parametrize(
    "text", ["Ac Kd 5h 4s 2c | As Kh", "9c 9d 5h 4s 2c | 9s 9h", "Ac Ad 5h 4s 2c | As Jk"]
)
def test_five_cards_beat_two_that_they_would_tie(text):
    assert str(setting(text)) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ac Qd 5h 4s 2c | As Kh", "foul"),
        ("8c 8d Ah Ks Qc | 9s 9h", r"foul.*pair of eights.*pair of nines"),
        ("Kc Kd 5h 4s 2c | As Jk", "foul"),
        ("9c 9d 5h 4s 2c | 9c Kh", "duplicate card 9c"),
        ("9c 9d 5h 4s Jk | Jk Kh", "duplicate card Jk"),
        ("9c 9d 5h 4s | 2c 3d Kh", "not 4 and 3"),
        ("9c 9d | 5h 4s 2c 3d Kh", "not 2 and 5"),
    ],
)
def test_an_illegal_setting_is_refused_with_the_reason(text, message):
    with pytest.raises(ValueError, match=message):
        setting(text)


def test_low_positions_are_the_21_ascending_pairs():
    assert tuple(combinations(range(7), 2)) == LOW_POSITIONS


def test_a_setting_and_its_positions_lead_back_to_each_other():
    legal = legal_settings(SEVEN)
    assert len(legal) == 21 - 3  # the nines, or the king with either nine, would be a foul
    assert all(Setting.of(SEVEN, s.low_positions(SEVEN)) == s for s in legal)
    assert Setting.of(SEVEN, [4, 1]).low_positions(SEVEN) == (1, 4)


@pytest.mark.parametrize("positions", [(), (1,), (1, 1), (-1, 2), (0, 7), (0, 1, 2)])
def test_positions_outside_the_seven_cards_are_refused(positions):
    with pytest.raises(ValueError, match="two different positions from 0 to 6"):
        Setting.of(SEVEN, positions)


def test_positions_need_seven_cards():
    with pytest.raises(ValueError, match="seven cards, not 6"):
        Setting.of(SEVEN[:6], (0, 1))


def test_a_setting_has_no_positions_in_other_cards():
    with pytest.raises(ValueError, match="is not a setting of"):
        setting("9c 9d 5h 4s 3c | Ks Qd").low_positions(SEVEN)


def test_settings_are_equal_whatever_the_order_within_each_hand():
    assert len({setting("9c 9d 5h 4s 2c | Ks Qd"), setting("2c 4s 5h 9d 9c | Qd Ks")}) == 1
    assert setting("9c 9d 5h 4s 2c | Ks Qd") != setting("9c 9d 5h 4s Qd | Ks 2c")
