import copy
import pickle

import pytest

from paigow_rules import DECK, JOKER, Card, card, cards, spell


def test_the_deck_is_52_cards_and_a_joker():
    assert len(set(DECK)) == 53
    assert spell(DECK[:5]) == "2c 2d 2h 2s 3c"
    assert [c for c in DECK if c.is_joker] == [JOKER]


def test_every_card_reads_back_from_its_name():
    assert cards(spell(DECK)) == cards("".join(map(str, DECK))) == DECK
    assert all(card(str(c)) is Card(str(c)) is c for c in DECK)


@pytest.mark.parametrize(
    "text",
    [
        "As Th Jk",
        "AS TH JK",
        "as 10h joker",
        "a♠ 10♥ Joker",
        "A♤ T♡ 🃏",
        "A♠️ 10♥️ jk",
        "A ♠ 10 ♥ Jk",
        "As,Th,Jk",
        "As, Th; Jk.",
        "AsThJk",
        "as10hjoker",
        "A♠10♥JK",
        "As-Th-Jk",
        "['As', 'Th', 'Jk']",
        "\ufeffAs\u00a0Th\u200b\tJk\r\n",
        "Ａｓ，１０ｈ\u3000Ｊｋ",
    ],
)
def test_cards_are_read_as_people_type_them(text):
    assert spell(cards(text)) == "As Th Jk"


def test_a_jack_before_a_king_is_not_a_joker():
    assert spell(cards("JsKsJk")) == "Js Ks Jk"


def test_no_text_is_no_cards():
    assert cards(" ") == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("As Kd As", "duplicate card As"),
        ("10h Th", "duplicate card Th"),
        ("joker Jk", "duplicate card Jk"),
        ("As 1d", "unknown card '1d'"),
        ("As Kx", "unknown card 'Kx'"),
        ("AsKdZz", "unknown card 'Zz'"),
        ("As K", "unknown card 'K'"),
        ("11h", "unknown card '11h'"),
        ("As\x00", r"unknown card '\\x00'"),
        ("As " * 1_000_000, "at most 1000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_text_is_refused_by_name(text, message):
    with pytest.raises(ValueError, match=message):
        cards(text)


@pytest.mark.parametrize("text", ["", "As Kd"])
def test_card_reads_exactly_one(text):
    with pytest.raises(ValueError, match="expected one card"):
        card(text)


def test_a_card_stays_itself_through_copying_and_pickling():
    assert copy.deepcopy(JOKER) is pickle.loads(pickle.dumps(JOKER)) is JOKER


def test_a_card_cannot_be_changed():
    with pytest.raises(AttributeError):
        card("2c").rank = 14
