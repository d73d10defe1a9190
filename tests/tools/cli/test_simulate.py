import json
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from paigow_rules import SPECIAL, Strength, bot_setting, settle
from paigow_tools.cli import main
from paigow_tools.strategy import simulation
from paigow_tools.strategy.hands import deal_rounds, to_cards
from paigow_tools.strategy.players import player_of


def paigow_simulate(*arguments):
    return CliRunner().invoke(main, ["simulate", *arguments], catch_exceptions=False)


def report(*arguments):
    return json.loads(paigow_simulate(*arguments, "--json").stdout)


def test_the_simulator_agrees_with_playing_each_round_by_the_rules(monkeypatch):
    monkeypatch.setattr(simulation, "ROUNDS_AT_ONCE", 40)
    expert, house = (player_of(s, SPECIAL) for s in (Strength.EXPERT, Strength.HOUSE))
    result = simulation.simulate(
        expert, house, SPECIAL, players=3, rounds=210, sitting_rounds=20, seed=5
    )

    by_round_and_seat = np.zeros((210, 3))
    for number, hands in enumerate(deal_rounds(np.random.default_rng(5), 210, 3)):
        for seat in range(3):
            strengths = ["expert" if other == seat else "house" for other in range(3)]
            settings = list(map(bot_setting, map(to_cards, hands), strengths))
            by_round_and_seat[number, seat] = settle(settings, bet=1)[seat]

    assert result.expected == pytest.approx(by_round_and_seat.mean())
    assert result.deviation == pytest.approx(by_round_and_seat.std())
    error = by_round_and_seat.mean(axis=1).std(ddof=1) / np.sqrt(210)
    assert result.margin == pytest.approx(1.96 * error, rel=1e-3)
    assert result.round_rates.win == pytest.approx((by_round_and_seat > 0).mean())
    assert result.round_rates.loss == pytest.approx((by_round_and_seat < 0).mean())

    sittings = by_round_and_seat[:200].T.reshape(30, 20)

    def share_lasting(stack):
        before_each_deal = stack + sittings.cumsum(axis=1) - sittings
        return (before_each_deal >= SPECIAL.worst_loss(1, 2)).all(axis=1).mean()

    assert share_lasting(result.stacks[95] - 1) < 0.95 <= share_lasting(result.stacks[95])


def test_a_strategy_gains_exactly_nothing_from_itself():
    result = report("--strategy", "House Way", "--against", "house", "--rounds", "1,000")
    assert result["confidence_95"] == [0, 0]
    assert result["duel_rates"]["win"] == result["duel_rates"]["loss"]
    assert sum(result["round_rates"].values()) == pytest.approx(1)


@pytest.mark.parametrize(("stronger", "weaker"), [("best", "house"), ("house", "beginner")])
def test_each_strength_beats_the_one_below(stronger, weaker):
    result = report("--strategy", stronger, "--against", weaker, "--rounds", "3000")
    assert result["confidence_95"][0] > 0


def test_the_seed_decides_the_deals():
    first, again, other = (report("--rounds", "200", "--seed", seed) for seed in "778")
    assert first == again
    assert first["standard_deviation"] != other["standard_deviation"]


@pytest.mark.parametrize("pay_table", ["standard", "0,0,0", "1000,1000,1000"])
def test_a_plot_is_one_svg_file_beside_the_summary(tmp_path, pay_table):
    path = tmp_path / "swings.svg"
    result = paigow_simulate("--rounds", "150", "--pay-table", pay_table, "--plot", str(path))
    assert "Stack needed" in result.stdout
    picture = ElementTree.parse(path).getroot()
    assert picture.findtext("{*}title") == result.stdout.splitlines()[0]
    assert len(picture.findall("{*}polygon")) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--players", "8"], "--players"),
        (["--rounds", "1"], "--rounds"),
        (["--rounds", "1,000,000,000"], "--rounds"),
        (["--rounds", "many"], "--rounds"),
        (["--seed", "-1"], "--seed"),
        (["--strategy", "lucky"], "'lucky' is not one of 'beginner', 'house', 'expert'"),
        (["--plot", "swings.png"], "end its name in .svg"),
        (["--plot", "absent/swings.svg"], "there is no folder absent"),
    ],
)
def test_a_mistake_is_refused_before_any_round_is_played(arguments, message):
    result = paigow_simulate(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
