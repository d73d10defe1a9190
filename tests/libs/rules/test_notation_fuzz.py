import random

from hypothesis import given, settings
from hypothesis import strategies as st

from paigow_rules import DECK, cards

PIECES = [*map(str, DECK), *"0123456789akqjt♠♥♦♣♤\ufe0f\ufeff ,;|\r\n\0İß", "10", "joker"]


@settings(max_examples=200)
@given(st.text())
def test_any_text_is_distinct_cards_or_a_printable_value_error(text):
    assert_read_or_refused(text)


def test_text_that_is_nearly_cards_is_too():
    rng = random.Random(1)
    for _ in range(3000):
        assert_read_or_refused("".join(rng.choices(PIECES, k=rng.randint(0, 12))))


def assert_read_or_refused(text):
    try:
        parsed = cards(text)
    except ValueError as error:
        assert str(error).isprintable()
    else:
        assert len(set(parsed)) == len(parsed)
        assert cards(" ".join(map(str, parsed))) == parsed
