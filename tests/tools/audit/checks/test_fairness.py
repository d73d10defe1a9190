import json
import math
import random
from functools import partial

import numpy as np
import pytest

from paigow_rules import Category, cards
from paigow_tools.audit.checks import fairness
from paigow_tools.audit.checks.fairness import judge
from paigow_tools.audit.checks.frequencies import FIVE_CARD_HANDS, SEVEN_CARD_HANDS, Frequencies
from paigow_tools.audit.checks.significance import chi_square_p, holm, sum_p, sum_z
from tests.tools.audit import shuffles
from tests.tools.audit.made_logs import ANN, BEN, CAT, Game, export_lines, the
from tests.tools.audit.shuffles import dealt


def test_the_exact_counts_cover_every_hand():
    assert (sum(FIVE_CARD_HANDS), sum(SEVEN_CARD_HANDS)) == (math.comb(53, 5), math.comb(53, 7))


@pytest.mark.parametrize("freedom", [2, 4, 10, 52, 2548])
@pytest.mark.parametrize("ratio", [0.3, 0.98, 1.05, 1.2, 4])
def test_chi_square_agrees_with_its_closed_form_for_even_freedom(freedom, ratio):
    half = freedom * ratio / 2
    terms = (k * math.log(half) - half - math.lgamma(k + 1) for k in range(freedom // 2))
    assert chi_square_p(2 * half, freedom) == pytest.approx(sum(map(math.exp, terms)), rel=1e-6)


def test_a_sum_of_draws_agrees_with_the_binomial():
    at_least_60_heads = sum(math.comb(100, heads) for heads in range(60, 101)) / 2**100
    assert sum_p((1, 1), 100, 60) == pytest.approx(2 * at_least_60_heads)
    assert sum_p((1, 1), 100, 40) == pytest.approx(2 * at_least_60_heads)
    assert sum_z((1, 1), 10_000, 5098) == pytest.approx(1.96)
    assert sum_p((1, 1), 10_000, 5098) == pytest.approx(0.05, abs=0.0001)


def test_holms_correction_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_cards_and_hands_are_counted_where_they_were_dealt():
    hands = cards("2c 2d 9h Js Kd 2h 9s"), cards("3c 4c 5c 6c Jk Ad Ah")
    frequencies = Frequencies()
    frequencies.add([[card.index for card in hand] for hand in hands], [ANN, BEN], [-10, 10])
    frequencies.flush()
    assert frequencies.cards[9].argmax() == 52
    assert frequencies.first_five[:2].argmax(axis=1).tolist() == [1, Category.STRAIGHT_FLUSH]
    assert frequencies.best_five[0].argmax() == Category.FULL_HOUSE
    assert frequencies.players[ANN] == [1, Category.FULL_HOUSE, -10]


def test_the_true_shuffle_passes():
    judged = judge(dealt(shuffles.true, 10_000))
    assert judged.verdict == "no bias found"
    assert {trial.family for trial in judged.trials} == set(fairness.FAMILIES)


@pytest.mark.parametrize(
    ("shuffled", "rounds", "family", "subject"),
    [
        (shuffles.modulo_bias, 10_000, fairness.CARDS, "all positions"),
        (shuffles.off_by_one, 2000, fairness.CARDS, "all positions"),
        (shuffles.only_cut, 1000, fairness.BEST_FIVE, "hand 1 dealt"),
        (shuffles.only_cut, 1000, fairness.FIRST_FIVE, "hand 1 dealt"),
        (partial(shuffles.joker_for_a_friend, how_often=0.3), 2000, fairness.LUCK, "player 0"),
    ],
)
def test_a_biased_shuffle_is_caught(shuffled, rounds, family, subject):
    alarms = judge(dealt(shuffled, rounds)).alarms
    assert (family, subject) in {(alarm.family, alarm.subject) for alarm in alarms}


def test_the_luckiest_of_many_honest_players_is_no_alarm():
    frequencies, chance = Frequencies(), np.random.default_rng(1)
    odds = np.array(SEVEN_CARD_HANDS) / sum(SEVEN_CARD_HANDS)
    for player in range(5000):
        frequencies.players[str(player)] = [40, int(chance.choice(10, 40, p=odds).sum()), 0]
    judged = judge(frequencies)
    assert judged.trials[0].p < 0.001
    assert judged.alarms == []
    assert 0.03 < np.mean([trial.p < 0.05 for trial in judged.trials]) <= 0.055


def test_the_command_judges_tables_of_different_sizes_together(audit, save):
    logs = [Game(1).sit(ANN, BEN).play(150).events, Game(2).sit(ANN, BEN, CAT).play(150).events]
    result = audit("fairness", save(export_lines(logs)), "--json")
    said = json.loads(result.stdout)
    assert (result.exit_code, said["verdict"], said["rounds"]) == (0, "no bias found", 300)
    assert sum(each["seen"] for each in said["categories"]) == 750
    assert sum(test["family"] == fairness.CARDS for test in said["tests"]) == 14 + 1

    for event in random.Random(1).sample([e for e in logs[0] if e.HasField("showdown")], 60):
        event.showdown.hands[0].cards[:] = ["As", "Ad", "Ah", "Ac", "Jk", "2c", "2d"]
        event.showdown.hands[1].cards[:] = ["3c", "4d", "6h", "7s", "9c", "Jd", "Qh"]
    result = audit("fairness", save(export_lines(logs)))
    assert result.exit_code == 1
    assert result.stdout.startswith("Biased: 300 rounds")


def test_it_says_when_the_sample_is_too_small(audit, save):
    result = audit("fairness", save(export_lines([Game().sit(ANN, BEN).play(20).events])))
    assert result.stdout.startswith("Sample too small: 20 rounds, 0 tests.")
    assert "from 265 rounds on" in result.stdout
    assert "2 players with fewer than 30 hands" in result.stdout


def test_an_impossible_deal_is_not_counted_as_if_it_were_one(audit, save):
    events = Game().sit(ANN, BEN).play(1).events
    the(events, "showdown").showdown.hands[0].cards[0] = "1z"
    result = audit("fairness", save(export_lines([events])))
    assert result.exit_code == 2
    assert "does not show a possible deal" in result.stderr
