import json
import re
import shlex

import pytest
from click.testing import CliRunner

from paigow_tools.cli import main
from tests.support.checkout import ROOT

DOCS = ROOT / "docs"
NINES, EIGHTS = "9c 9d 9h 4s 2c | Ks Jd", "8c 8d 6h 4d 3c | Kd Qh"


def paigow(*arguments, env=None):
    return CliRunner().invoke(main, arguments, env=env, catch_exceptions=False)


def report(*arguments, env=None):
    result = paigow(*arguments, "--json", env=env)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def amounts(pay_table, *arguments, env=None):
    special = report("duel", NINES, EIGHTS, "--pay-table", pay_table, *arguments, env=env)
    return {name: tuple(row.values()) for name, row in special["pay_table"]["special"].items()}


def test_hand_names_five_cards_or_two_with_or_without_quotes():
    assert paigow("hand", "ah", "K♥", "9h,4h", "joker").output == (
        "Ah Kh 9h 4h Jk: flush, A-K-Q-9-4\n"
    )
    assert report("hand", "As/Jk") == {
        "cards": ["As", "Jk"],
        "category": "PAIR",
        "ranks": [14],
        "description": "pair of aces",
    }


def test_hand_sets_seven_cards_for_the_pay_table():
    special = report("hand", "Ah As Ad Qc 9h 4s 2d")
    assert special["best"]["high"]["category"] == "THREE_OF_A_KIND"
    assert special["best"] == special["settings"][0]
    assert special["house_way"]["gave_up"] > 0.3
    standard = report("hand", "Ah As Ad Qc 9h 4s 2d", "--pay-table", "Standard")
    assert standard["house_way"]["gave_up"] == 0


@pytest.mark.parametrize(
    "text", ["Kc Kd Qh Qs 7c | 4d 2h", "4d 2h|Kc Kd Qh Qs 7c", "KcKdQhQs7c / 4d2h"]
)
def test_hand_says_what_ones_own_setting_gave_up(text):
    result = report("hand", text)
    assert result["own"]["low"]["cards"] == ["4d", "2h"]
    gave_up = result["best"]["expected"] - result["own"]["expected"]
    assert result["own"]["gave_up"] == pytest.approx(gave_up, abs=2e-4)
    assert f"Your setting gives up {gave_up:.2f}"[:-1] in paigow("hand", text).output


def test_hand_lists_every_legal_setting_when_asked():
    output = paigow("hand", "9c Ks 9d 5h Qd 4s 2c", "--all").output
    assert re.findall(r"(?m)^ ?(\d+)\. ", output) == [str(place) for place in range(1, 19)]


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (EIGHTS, NINES, "Player 2 wins 10 chips: three of a kind is special, and pays 1 ×"),
        (EIGHTS, "9c 9d 9h 4s 2c | Ks Qd", "pays 2 × the bet when the two-card hand ties"),
        ("9c 9d 9h 4s 2c | As Qd", EIGHTS, "pays 3 × the bet when the two-card hand wins"),
        ("9c 9d 5h 4s 2c | As Qd", EIGHTS, "Player 1 wins 10 chips: one bet, for winning both"),
        (EIGHTS, "9c 9d 5h 4s 2c | Ks Qd", "Player 2 wins 10 chips: one bet, for winning one"),
        ("9c 9d 5h 4s 2c | Ks Jd", EIGHTS, "A draw: each wins one hand."),
        ("8h 8s 6c 4c 3d | Ks Qd", EIGHTS, "A draw: both hands tie."),
    ],
)
def test_duel_says_who_wins_and_why(first, second, verdict):
    assert verdict in paigow("duel", first, second).output


def test_duel_sets_unparted_cards_by_the_house_way_and_settles_all_players():
    result = report("duel", NINES, EIGHTS, "Tc As Td 5h Qd 3s 2d", "--bet", "25")
    assert [player["house_way"] for player in result["players"]] == [False, False, True]
    assert [player["chips"] for player in result["players"]] == [50, -50, 0]
    assert [duel["chips"] for duel in result["duels"]] == [25, 25, -25]


@pytest.mark.parametrize(
    "text",
    [
        "2.5,1,0",
        "2.50 / 1 / 0",
        "2.5 1.0 0",
        "2.5-1-0",
        "\ufeff２.５，１，０ ",
        "Default = 2.5, 1, 0;",
    ],
)
def test_amounts_are_read_as_people_type_them(text):
    assert set(amounts(text).values()) == {(2.5, 1, 0)}


def test_a_category_can_have_amounts_of_its_own():
    special = amounts("2,1,0; Full House=4,3,.29, five_aces: 100/100/100")
    assert special["FLUSH"] == (2, 1, 0)
    assert special["FULL_HOUSE"] == (4, 3, 0.29)
    assert special["FIVE_ACES"] == (100, 100, 100)


def test_an_operators_pay_table_is_named_from_the_game_file(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text("[pay_tables.club]\ndefault = [2, 1, 0]\nflush = [4, 3, 1.5]\n")
    assert amounts("Club", "--game-file", str(path))["FLUSH"] == (4, 3, 1.5)
    assert amounts("club", env={"PAIGOW_GAME_FILE": str(path)})["STRAIGHT"] == (2, 1, 0)
    assert amounts("5,4,3", "--game-file", str(path))["STRAIGHT"] == (5, 4, 3)
    unknown = paigow("duel", NINES, EIGHTS, "--pay-table", "pub", "--game-file", str(path))
    assert (unknown.exit_code, "club" in unknown.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hand", "As Kx"], "unknown card 'Kx'"),
        (["hand", "As", "as"], "duplicate card As"),
        (["hand", "As Kd Qh"], "two, five or seven cards, not 3"),
        (["hand", ""], "two, five or seven cards, not 0"),
        (["hand", "Ks Qd 5h 4s 2c | 9c 9d"], "foul"),
        (["hand", "Ks Qd 5h 4s | 2c 9c 9d"], "five cards and two, not 4 and 3"),
        (["duel", NINES], "2 to 7 hands, each in quotes, not 1"),
        (["duel", NINES, "8c 8d 6h"], "hand 2: a player has seven cards, not 3"),
        (["duel", NINES, "8c 8d 6h 4s 3c | Kd Qh"], "duplicate card 4s: Player 1 holds it"),
        (["duel", NINES, EIGHTS, "--bet", "0"], "--bet"),
        *(
            (["duel", NINES, EIGHTS, "--pay-table", text], message)
            for text, message in [
                ("generous", "unknown pay table 'generous'"),
                ("", "unknown pay table ''"),
                ("3,2", "needs three amounts"),
                ("3,2,-1", "'-1' is not an amount"),
                ("3,2,1.005", "'1.005' is not an amount"),
                ("3,2,1001", "more than 1000 bets"),
                ("3,2,1; pair=1,1,1", "pair is not a special category"),
                ("3,2,1; royal=1,1,1", "unknown category 'royal'"),
                ("3,2,1; 4,3,2", "given twice"),
                ("3,2,1 $", "cannot read '$'"),
                ("flush=4,3,2", "begin with the amounts for the other special hands"),
                ("1," * 1000, "at most 1000 characters"),
            ]
        ),
        (["hand", "As Kd", "--pay-table", "club", "--game-file", "absent.toml"], "absent.toml"),
    ],
)
def test_a_mistake_gets_its_reason_and_the_usage_exit_code(arguments, message):
    result = paigow(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("name", ["hand", "duel"])
def test_the_examples_in_the_help_run(name):
    examples = re.findall(r"(?m)^ +paigow (.*)", paigow(name, "--help").output)
    assert {paigow(*shlex.split(example)).exit_code for example in examples} == {0}


@pytest.mark.parametrize("page", ["rules.md", "strategy.md"])
def test_the_docs_show_what_the_commands_print(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    ((command, output),) = re.findall(r"(?s)\$ paigow ((?:hand|duel) .*?)\n(.*?)```", text)
    assert paigow(*shlex.split(command)).output == output
