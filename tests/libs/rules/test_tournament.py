import random

from paigow_rules import SPECIAL, Setting, best_settings, cards
from paigow_rules.tournament import Record, draw, points_for_accuracy, prizes, seating, standings


def test_every_table_has_two_players_or_more_and_they_differ_by_at_most_one():
    for seats in range(2, 8):
        for count in (*range(2, 40), 999, 1000):
            tables = seating(range(count), seats)
            sizes = [len(table) for table in tables]
            assert [player for table in tables for player in table] == list(range(count))
            assert 2 <= min(sizes) <= max(sizes) <= min(min(sizes) + 1, max(seats, 3))


def test_the_draw_is_pinned_and_any_entrant_changes_it():
    entropy = dict.fromkeys("ABCDEFGH", b"")
    assert "".join(draw(bytes(32), entropy)) == "ADHEGBFC"
    assert draw(bytes(32), entropy | {"H": b"x"}) != draw(bytes(32), entropy)
    assert draw(bytes(32), dict(reversed(entropy.items()))) == draw(bytes(32), entropy)


def test_equal_scores_share_a_place_and_the_absent_and_leavers_have_none():
    records = [
        Record("left", 1, rounds=2, own_hands=2, points=900, left=True),
        Record("absent", 2, rounds=4, own_hands=1, points=800),
        Record("half", 3, rounds=4, own_hands=2, points=-5),
        Record("later", 5, rounds=4, own_hands=4, points=70),
        Record("earlier", 4, rounds=4, own_hands=4, points=70),
    ]
    placed = [(place, record.player_id) for place, record in standings(records)]
    assert placed == [(1, "earlier"), (1, "later"), (3, "half"), (0, "absent"), (0, "left")]


def test_the_prizes_are_the_whole_pool_and_a_better_place_never_takes_less():
    dice = random.Random(1)
    for _ in range(500):
        percents = dice.choice([[100], [50, 30, 20], [34, 33, 33], [1] * 100])
        records = [Record(str(n), n, 2, dice.randint(0, 2), dice.randint(0, 3)) for n in range(9)]
        places, pool = [place for place, _ in standings(records)], dice.randint(0, 1000)
        if any(places):
            paid = prizes(pool, percents, places)
            assert sum(paid) == pool
            assert paid == sorted(paid, reverse=True)
            assert not any(chips for chips, place in zip(paid, places, strict=True) if not place)


def test_accuracy_is_pinned_since_logged_tournaments_are_scored_again_by_it():
    seven = cards("Kh Kd 9c 9d 5h 4s 2c")
    assert points_for_accuracy(best_settings(seven)[0].setting, SPECIAL) == 0
    assert points_for_accuracy(Setting(seven[:5], seven[5:]), SPECIAL) == -931_868
    assert points_for_accuracy(None, SPECIAL) == -1_000_000
