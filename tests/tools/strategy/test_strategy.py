from collections import Counter
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pytest

from paigow_rules import (
    DECK,
    LOW_POSITIONS,
    SPECIAL,
    SPECIAL_CATEGORIES,
    STANDARD,
    PayTable,
    Strength,
    best_settings,
    bot_setting,
    cards,
    duels,
    opponent_tables,
)
from paigow_rules.opponent import Opponent, code_of
from paigow_rules.solver import opponent_for, payouts_of
from paigow_tools.strategy.build_tables import STORED_PAY_TABLES, module_text
from paigow_tools.strategy.casino import casino_results
from paigow_tools.strategy.equilibrium import Equilibrium
from paigow_tools.strategy.hands import (
    CATEGORY_SHIFT,
    Values,
    deal_rounds,
    split_values,
    to_cards,
    winnings,
)
from paigow_tools.strategy.holdings import Holdings, holding_keys
from paigow_tools.strategy.players import player_of
from paigow_tools.strategy.ratings import best_splits, rate_splits

UNEVEN = PayTable("uneven", {c: (90 * c, 70 + 10 * c, 250 - 25 * c) for c in SPECIAL_CATEGORIES})
SEVENS = deal_rounds(np.random.default_rng(6), 600, 1)[:, 0]


@pytest.fixture(scope="module")
def holdings():
    return Holdings()


@pytest.fixture(scope="module")
def expert_splits(holdings):
    """How the expert sets every holding."""
    ratings = rate_splits(holdings.sevens, holdings.splits, opponent_for(SPECIAL), SPECIAL)
    return best_splits(ratings, holdings.splits)


class DealtHands:
    """A sample that stands in for the holdings, at a fortieth of their number."""

    def __init__(self, count):
        sevens = deal_rounds(np.random.default_rng(7), count, 1)[:, 0]
        self.sevens = sevens[np.argsort(holding_keys(sevens))]
        self.splits = split_values(self.sevens)

    def counts(self):
        return np.ones(len(self.sevens))


def test_the_best_fives_of_all_seven_card_hands_are_alspachs_counts(holdings):
    counts = np.bincount(holdings.splits.high.max(axis=1) >> CATEGORY_SHIFT, holdings.counts())
    assert counts[::-1].tolist() == [
        1_128, 210_964, 307_472, 4_188_528, 6_172_088,
        11_236_028, 7_470_676, 35_553_816, 64_221_960, 24_780_420,
    ]  # fmt: skip


def test_holdings_are_counted_exactly_in_a_deck_that_lacks_cards(holdings):
    assert holdings.counts(without=to_cards(SEVENS[0])).sum() == comb(46, 7)
    left = cards("Jk Ah As Ad Kh Qh Jh Th 9h 9s 9d 9c 2s 5s Ks")
    hands = np.array(list(combinations([card.index for card in left], 7)))
    counts = holdings.counts(without=set(DECK) - set(left))
    counted = dict(zip(holdings.keys[counts > 0], counts[counts > 0], strict=True))
    assert counted == Counter(holding_keys(hands))


def test_the_casino_game_has_its_published_house_edge_and_pushes():
    result = casino_results(player_of(Strength.HOUSE, STANDARD), rounds=100_000, seed=1)
    assert 0.027 - result.margin < result.edge < 0.029 + result.margin < 0.03
    assert result.push == pytest.approx(0.41, abs=0.01)


@pytest.mark.parametrize("pay_table", [SPECIAL, STANDARD, UNEVEN], ids=repr)
def test_bulk_ratings_are_those_of_best_settings(pay_table):
    ratings = rate_splits(SEVENS, split_values(SEVENS), opponent_for(pay_table), pay_table)
    for seven, row in zip(map(to_cards, SEVENS), ratings, strict=True):
        expected = np.full(len(LOW_POSITIONS), -np.inf)
        for setting, bets in best_settings(seven, pay_table):
            expected[LOW_POSITIONS.index(setting.low_positions(seven))] = bets
        np.testing.assert_allclose(row, expected, atol=1e-9)


@pytest.mark.parametrize("strength", Strength)
def test_bulk_players_choose_and_are_paid_as_bots_are(strength):
    played = player_of(strength, UNEVEN).set_hands(SEVENS)
    settings = [bot_setting(to_cards(seven), strength, UNEVEN) for seven in SEVENS]
    assert played.high.tolist() == [code_of(setting.high_value) for setting in settings]
    assert played.low.tolist() == [code_of(setting.low_value) for setting in settings]

    first, second = np.triu_indices(200, 1)
    sides = (Values(played.high[side], played.low[side]) for side in (first, second))
    chips = [duel.chips for duel in duels(settings[:200], 100, UNEVEN)]
    assert winnings(*sides, UNEVEN).tolist() == chips


def test_expectations_are_close_to_exact_sums_over_the_unseen_cards(holdings, expert_splits):
    theirs = holdings.splits.at(expert_splits)
    for seven in map(to_cards, SEVENS[:20]):
        setting, expected = best_settings(seven)[0]
        ours = Values(code_of(setting.high_value), code_of(setting.low_value))
        exact = np.average(winnings(ours, theirs, SPECIAL), weights=holdings.counts(without=seven))
        assert expected == pytest.approx(exact / 100, abs=0.03)


def test_a_best_response_gains_far_less_from_the_answer_than_from_the_house_way(monkeypatch):
    monkeypatch.setattr("paigow_tools.strategy.equilibrium.NEGLIGIBLE_GAIN", 0.003)
    gains = []
    Equilibrium(DealtHands(7000)).solve(SPECIAL, gains.append)
    assert gains == [pytest.approx(0.028, rel=0.15), pytest.approx(0.0004, abs=0.0003)]


def test_the_stored_opponent_plays_the_best_response_to_itself(holdings, expert_splits):
    derived = Equilibrium(holdings).model(np.eye(len(LOW_POSITIONS))[expert_splits])
    stored = opponent_for(SPECIAL)
    assert Opponent.unpack(derived.pack()).codes == stored.codes
    np.testing.assert_allclose(derived.cell_chances, stored.cell_chances, atol=0.01)


def test_the_stored_tables_are_the_builders():
    assert list(opponent_tables.TABLES) == [payouts_of(table) for table in STORED_PAY_TABLES]
    packed = {payouts: "".join(text.split()) for payouts, text in opponent_tables.TABLES.items()}
    assert Path(opponent_tables.__file__).read_text() == module_text(packed)
