"""The steps on which the rate of false alarms rests."""

import math

import numpy as np
import pytest

from paigow_rules import SPECIAL, SPECIAL_CATEGORIES, STANDARD, PayTable, house_way
from paigow_rules.opponent import code_of
from paigow_tools.audit.integrity import batching
from paigow_tools.audit.integrity.batch import Batch
from paigow_tools.audit.integrity.by_ranks import house_values, unpacked, values_of_splits
from paigow_tools.audit.integrity.dossiers import MAX_EXAMPLES, MAX_LINKS
from paigow_tools.audit.integrity.evidence.thrown_hands import SLACK, thrown_factors
from paigow_tools.audit.integrity.examination import Examination
from paigow_tools.audit.integrity.scores import Scores
from paigow_tools.audit.integrity.timelines import timelines
from paigow_tools.audit.integrity.wealth import Bets, log_growth, log_odds, log_odds_needed
from paigow_tools.strategy.hands import deal_rounds, split_values, to_cards
from tests.tools.audit.integrity import ways
from tests.tools.audit.integrity.cheats import CASES, CHEAT, REGULARS, guests
from tests.tools.audit.integrity.made_tables import passers_by, play, rounds_of

pytestmark = pytest.mark.server  # They need none, but are too slow for the fast half.

STEEP = PayTable("steep", dict.fromkeys(SPECIAL_CATEGORIES, (5000, 600, 0)))


def batch_of(line_up, rounds, **options):
    return Batch(rounds_of(play(1, [line_up] * rounds, **options)))


def test_hands_valued_by_their_ranks_are_valued_as_the_rules_do():
    sevens = deal_rounds(np.random.default_rng(1), 400, 7).reshape(-1, 7)
    assert np.array_equal(values_of_splits(sevens), split_values(sevens))
    settings = [house_way(to_cards(seven)) for seven in sevens]
    codes = [(code_of(each.high_value), code_of(each.low_value)) for each in settings]
    assert np.array_equal(np.transpose(unpacked(house_values(sevens))), codes)


@pytest.mark.parametrize("pay_table", [SPECIAL, STANDARD, STEEP])
def test_no_habit_ever_counts_as_throwing_a_hand(pay_table):
    habits = (ways.expert, ways.house, ways.beginner, ways.best_two, ways.lowest_two)
    line_up = [each._replace(way=way) for each, way in zip(REGULARS, habits, strict=True)]
    assert thrown_factors(batch_of(line_up, 200, pay_table=pay_table)).max() == 1


@pytest.mark.parametrize("pay_table", [SPECIAL, STEEP])
def test_the_legal_settings_of_any_hand_average_no_gain_to_the_bettor(pay_table):
    batch = batch_of(REGULARS, 60, pay_table=pay_table)
    legal, by_split = np.isfinite(batch.ratings), []
    for split in range(legal.shape[1]):
        batch.split = np.full(len(legal), split)
        by_split.append(thrown_factors(batch))
    means = np.average(by_split, axis=0, weights=legal.T)
    assert set(means.round(9)) == {1, round(1 / SLACK, 9)}


def test_the_steering_factors_of_every_round_average_one():
    factors = Scores(batch_of([each._replace(misses=1) for each in REGULARS], 50)).steering
    assert factors.max() > 2
    assert factors.reshape(50, -1).mean(axis=1) == pytest.approx(1)


def test_settings_made_blind_fit_the_real_cards_no_better_than_redealt_ones():
    scores = Scores(batch_of([*guests(ways.beginner)[:3], *guests(ways.at_random)[3:]], 1000))
    for factors in (scores.sight, scores.aim):
        by_round = factors.reshape(1000, -1).mean(axis=1)
        assert factors.max() > 5
        assert by_round.mean() == pytest.approx(1, abs=4 * by_round.std() / math.sqrt(1000))


@pytest.mark.parametrize("pockets", [1, 7])
def test_a_bettor_expects_no_gain_from_fair_factors(pockets):
    """Each of 64 players meets one of the 64 equally likely runs of six coin tosses."""
    player, toss = np.divmod(np.arange(64 * 6), 6)
    bets = Bets(2.0 * (player >> toss & 1), player, toss // 4, toss % pockets, pockets)
    wealth = np.exp([log_odds(each) for each in log_growth(bets, np.arange(64), 64)])
    assert wealth.max() > 1.1
    assert wealth.mean() == pytest.approx(1)


def test_the_false_alarms_of_any_number_of_players_add_up_to_under_one_in_a_hundred():
    each = [6 * math.exp(-log_odds_needed(players, 6)) for players in range(1, 100_000)]
    assert each == sorted(each, reverse=True)
    assert 0.009 < sum(each) < 0.01


def test_the_odds_depend_neither_on_the_order_of_tables_nor_on_the_size_of_a_batch(monkeypatch):
    line_up = [CHEAT._replace(way=ways.at_random, misses=0.3), *REGULARS]
    tables = [
        rounds_of(play(1, [line_up] * 70, table=number, pay_table=pay_table))
        for number, pay_table in enumerate((SPECIAL, STANDARD, SPECIAL))
    ]
    forward = Examination().take(each for table in tables for each in table).report()
    monkeypatch.setattr(batching, "ROUNDS_AT_ONCE", 1)
    backward = Examination().take(each for table in tables[::-1] for each in table).report()
    for player, dossier in forward.dossiers.items():
        assert backward.dossiers[player].log_wealth == pytest.approx(dossier.log_wealth)


def test_a_point_of_a_timeline_is_what_an_export_made_then_would_say():
    line_ups = CASES["heads-up"].line_ups(1, 70)
    rounds = [each for table in (1, 2) for each in rounds_of(play(1, line_ups, table=table))]
    report = Examination().take(rounds).report()
    basis = player, test = report.suspects[0].basis
    points = timelines(rounds, [basis], report.dossiers)[basis]
    assert points[-1][1] == pytest.approx(report.suspects[0].log_odds)
    for at_ms, odds in points[10::20]:
        then = Examination().take(each for each in rounds if each.at_ms <= at_ms).report()
        assert odds == pytest.approx(then.dossiers[player].log_odds(test))


def test_what_is_kept_of_a_player_is_bounded_however_many_they_meet():
    line_ups = [[CHEAT._replace(way=ways.at_random), *rest] for rest in passers_by(1, 300, 5, 1)]
    report = Examination().take(rounds_of(play(1, line_ups))).report()
    dossier = report.dossiers[CHEAT.id]
    assert (len(report.dossiers), len(dossier.links), report.suspects) == (1501, MAX_LINKS, [])
    assert len(dossier.examples) <= 2 * MAX_LINKS + 2
    assert max(map(len, dossier.examples.values())) == MAX_EXAMPLES
