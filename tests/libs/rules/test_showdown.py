import pickle
import random

import pytest

from paigow_rules import (
    DECK,
    MAX_AMOUNT,
    PRESETS,
    SPECIAL,
    SPECIAL_CATEGORIES,
    STANDARD,
    Category,
    Duel,
    PayTable,
    Setting,
    cards,
    duels,
    legal_settings,
    settle,
)

EIGHTS = "8c 8d 6h 4d 3c | Kd Qh"


def settings(*texts):
    return [Setting(*map(cards, text.split("|"))) for text in texts]


def paying(amounts, **others):
    rows = {Category[name.upper()]: row for name, row in others.items()}
    return PayTable("club", dict.fromkeys(SPECIAL_CATEGORIES, amounts) | rows)


@pytest.mark.parametrize(
    ("first", "second", "special", "standard"),
    [
        ("9c 9d 5h 4s 2c | Ks Qd", EIGHTS, 1, 1),
        ("9c 9d 5h 4s 2c | Ks Jd", EIGHTS, 0, 0),
        ("9c 9d 9h 4s 2c | As Qd", EIGHTS, 3, 1),
        ("9c 9d 9h 4s 2c | Ks Qd", EIGHTS, 2, 1),
        ("9c 9d 9h 4s 2c | Ks Jd", EIGHTS, 1, 0),
        ("5c 6d 7h 8s 9c | As Qd", "5d 6h 7s 8c 9d | Kd Qh", 1, 1),
        ("5c 6d 7h 8s 9c | Ks Qd", "5d 6h 7s 8c 9d | Kd Qh", 0, 0),
        ("9c 9d 5h 5s 2c | As Qd", EIGHTS, 1, 1),
    ],
)
def test_a_duel_pays_as_the_rules_say_from_either_seat(first, second, special, standard):
    for pay_table, bets in ((SPECIAL, special), (STANDARD, standard)):
        assert settle(settings(first, second), 10, pay_table) == [10 * bets, -10 * bets]
        assert settle(settings(second, first), 10, pay_table) == [-10 * bets, 10 * bets]


def test_duels_explain_each_pair():
    three = settings(EIGHTS, "9c 9d 9h 4s 2c | Ks Jd", "Tc Td 5h 3s 2d | As Qd")
    assert duels(three, 10) == [
        Duel(first=0, second=1, high=-1, low=1, special=True, chips=-10),
        Duel(first=0, second=2, high=-1, low=-1, special=False, chips=-10),
        Duel(first=1, second=2, high=1, low=-1, special=True, chips=10),
    ]
    assert settle(three, 10) == [-20, 20, 0]


def test_the_winners_category_sets_the_amount():
    table = paying((200, 200, 200), flush=(700, 600, 500))
    hands = settings("2h 5h 9h Jh Kh | 3s 2d", "9c 9d 9s 4s 2c | Ks Jd")
    assert settle(hands, 10, table) == [50, -50]


def test_each_duel_rounds_down_whoever_sits_first():
    hands = settings("9c 9d 9h 4s 2c | As Qd", EIGHTS, "7c 7d 6s 4c 3d | Kh Qc")
    table = paying((155, 100, 0))
    assert [duel.chips for duel in duels(hands, 5, table)] == [7, 7, 5]
    assert [duel.chips for duel in duels(hands[::-1], 5, table)] == [-5, -7, -7]
    assert table.worst_loss(5, 2) == 14


def test_any_round_sums_to_zero_stays_within_the_worst_loss_and_ignores_seating():
    rng = random.Random(3)
    for _ in range(500):
        players, bet = rng.randint(2, 7), rng.randint(1, 100)
        deck = rng.sample(DECK, 49)
        hands = [rng.choice(legal_settings(deck[i::7])) for i in range(players)]
        odd = PayTable("odd", {c: rng.choices(range(500), k=3) for c in SPECIAL_CATEGORIES})
        table = rng.choice([SPECIAL, STANDARD, odd])
        results = settle(hands, bet, table)
        assert sum(results) == 0
        assert -min(results) <= table.worst_loss(bet, players - 1)
        assert settle(hands[::-1], bet, table) == results[::-1]


def test_the_worst_loss_is_never_below_an_ordinary_one():
    assert paying((50, 25, 0)).worst_loss(10, 3) == 30


@pytest.mark.parametrize("bet", [0, -10, 1.5, True, "10"])
def test_a_bet_is_a_positive_whole_number(bet):
    with pytest.raises(ValueError, match="a bet is a whole number"):
        settle(settings(EIGHTS, "9c 9d 5h 4s 2c | Ks Qd"), bet)


@pytest.mark.parametrize(
    ("special", "message"),
    [
        ({Category.FLUSH: (300, 200, 100)}, "no amounts for three of a kind, straight, full"),
        (SPECIAL.special | {Category.PAIR: (1, 1, 1)}, "pair is not a special category"),
        (SPECIAL.special | {"flush": (1, 1, 1)}, "'flush' is not a special category"),
        (SPECIAL.special | {Category.FLUSH: (3, 2)}, "flush needs three amounts"),
        (SPECIAL.special | {Category.FLUSH: 3}, "flush needs three amounts"),
        (SPECIAL.special | {Category.FLUSH: (1.5, 1, 1)}, "flush pays 1.5, not whole hundredths"),
        (SPECIAL.special | {Category.FLUSH: (1, 1, -1)}, "flush cannot pay less than 0"),
        (SPECIAL.special | {Category.FLUSH: (MAX_AMOUNT + 1, 1, 1)}, "more than 1000 bets"),
    ],
)
def test_a_faulty_pay_table_is_refused_with_the_reason(special, message):
    with pytest.raises(ValueError, match=f"pay table 'club': .*{message}"):
        PayTable("club", special)


@pytest.mark.parametrize("name", ["", " ", "x" * 65, None])
def test_a_pay_table_needs_a_name(name):
    with pytest.raises(ValueError, match="1 to 64 characters"):
        PayTable(name, {})


def test_a_pay_table_is_an_unchangeable_value():
    rows = {int(category): [300, 200, 100] for category in reversed(SPECIAL_CATEGORIES)}
    table = PayTable("special", rows)
    rows[5][0] = 900
    assert len({table, PRESETS["special"], pickle.loads(pickle.dumps(table))}) == 1
    with pytest.raises(TypeError):
        table.special[Category.FLUSH] = (1, 1, 1)
    with pytest.raises(AttributeError):
        table.name = "other"
