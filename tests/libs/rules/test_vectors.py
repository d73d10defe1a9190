"""The library gives the answers that tests/vectors/rules.json and cut.json publish."""

import json
from itertools import pairwise

import pytest

from paigow_rules import (
    RULES_VERSION,
    SPECIAL_CATEGORIES,
    Category,
    PayTable,
    Setting,
    cards,
    commitment,
    cut_commitment,
    deal,
    evaluate,
    house_way,
    settle,
    shuffle,
    spell,
)
from tests.support.checkout import TESTS

RULES = json.loads((TESTS / "vectors/rules.json").read_text())
CUT = json.loads((TESTS / "vectors/cut.json").read_text())


def setting(text):
    return Setting(*map(cards, text.split("|")))


def test_the_vectors_are_for_these_rules_and_have_every_category():
    assert RULES["rules_version"] == RULES_VERSION
    assert {rung["category"] for rung in RULES["five_cards"]} == {each.label for each in Category}


@pytest.mark.parametrize("ladder", ["five_cards", "two_cards"])
def test_the_hands_of_a_rung_tie_and_beat_those_of_the_next(ladder):
    values = []
    for rung in RULES[ladder]:
        (value,) = {evaluate(cards(hand)) for hand in rung["hands"]}
        assert value.category.label == rung["category"]
        values.append(value)
    assert all(better > worse for better, worse in pairwise(values))


def test_the_legal_settings_are_taken_and_the_fouls_refused():
    assert all(each.high_value > each.low_value for each in map(setting, RULES["legal"]))
    for text in RULES["fouls"]:
        with pytest.raises(ValueError, match="foul"):
            setting(text)


@pytest.mark.parametrize("table", RULES["pay_tables"], ids=lambda table: table["name"])
def test_each_round_is_paid_as_listed(table):
    pay_table = PayTable(table["name"], dict(zip(SPECIAL_CATEGORIES, table["rows"], strict=False)))
    for round in RULES["payouts"]:
        settings = list(map(setting, round["settings"]))
        assert settle(settings, round["bet"], pay_table) == round["chips"][table["name"]], round


def test_the_house_way_sets_each_hand_as_listed():
    for vector in RULES["house_way"]:
        listed = setting(vector["setting"])
        played = house_way(listed.low + listed.high)
        assert (played.high_value, played.low_value) == (listed.high_value, listed.low_value)


def test_a_shares_commitment_matches_its_vector():
    answered = [cutter for cutter in CUT["round"]["cutters"] if cutter["share"]]
    for vector in CUT["commitments"] + answered:
        assert cut_commitment(bytes.fromhex(vector["share"])).hex() == vector["commitment"]


def test_a_locked_round_is_dealt_from_its_revealed_values_and_then_its_shares():
    round = CUT["round"]
    shares = [cutter["share"] for cutter in round["cutters"]]
    assert round["revealed"]
    assert None in shares
    assert round["entropy"] == round["revealed"] + [share for share in shares if share]
    seed, entropy = bytes.fromhex(round["seed"]), list(map(bytes.fromhex, round["entropy"]))
    assert commitment(seed).hex() == round["seed_hash"]
    assert spell(shuffle(seed, entropy)) == round["deck"]
    assert list(map(spell, deal(seed, entropy, len(round["hands"])))) == round["hands"]
