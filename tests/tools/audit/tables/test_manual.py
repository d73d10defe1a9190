"""The manual's queries, run as written on both formats, give what plain Python counts."""

import re
from collections import defaultdict
from contextlib import chdir
from itertools import combinations
from statistics import mean

import duckdb
import pytest

from paigow_api.v1.events_pb2 import SET_BY_PLAYER
from paigow_rules import evaluate
from paigow_tools.audit.tables.schemas import SCHEMAS
from tests.support.checkout import ROOT
from tests.tools.audit.made_logs import ANN, BEN, CAT, DAN, the
from tests.tools.audit.tables.by_the_rules import all_duels, all_hands

MANUAL = (ROOT / "docs/analysis.md").read_text("utf-8")
SECTIONS = dict(section.split("\n", 1) for section in re.split(r"\n##+ ", MANUAL))


def sql_of(heading):
    (sql,) = re.findall(r"```sql\n(.*?)```", SECTIONS[heading], re.DOTALL)
    return sql


@pytest.fixture(params=["parquet", "csv"])
def ask(request, club):
    def answer(question):
        rows = database.sql(sql_of(question)).fetchall()
        return [tuple(c.removeprefix("#") if isinstance(c, str) else c for c in r) for r in rows]

    # With no downloads, a query that needs an extension fails here as it would offline.
    offline = {"autoinstall_known_extensions": False, "threads": 1}
    with chdir(club.home), duckdb.connect(config=offline) as database:
        database.execute(sql_of("Five questions").replace(".parquet", f".{request.param}"))
        yield answer


def grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def test_who_is_ahead(ask, club):
    expected = []
    for player, hands in grouped(all_hands(club.logs), lambda h: h.shown.player_id).items():
        gave_up = mean(h.review.gave_up for h in hands if h.shown.set_by == SET_BY_PLAYER)
        expected.append((player, len(hands), sum(h.shown.chips for h in hands), round(gave_up, 3)))
    answer = ask("Who is ahead, and who sets best?")
    assert answer == sorted(expected, key=lambda row: -row[2])
    assert max(answer, key=lambda row: row[3])[:2] == (BEN, 52)


def test_which_hands_are_set_worst(ask, club):
    def dealt(hand):
        fives = combinations(hand.setting.high + hand.setting.low, 5)
        return max(map(evaluate, fives)).category.label

    def cost(hand):
        showdown = hand.event.showdown
        return hand.review.gave_up * showdown.terms.bet * (len(showdown.hands) - 1)

    by_people = [
        hand
        for hand in all_hands(club.logs)
        if hand.shown.set_by == SET_BY_PLAYER and hand.shown.player_id != DAN
    ]
    expected = [
        (category, len(hands), sum(cost(h) > 1e-6 for h in hands), round(sum(map(cost, hands))))
        for category, hands in grouped(by_people, dealt).items()
    ]
    assert ask("Which hands do we set worst?") == sorted(expected, key=lambda r: (-r[3], r[0]))


def test_who_has_beaten_whom(ask, club):
    paid = defaultdict(list)
    for one, other, *_, chips in all_duels(club.logs):
        paid[one.shown.player_id, other.shown.player_id].append(chips)
    expected = [
        (*pair, sum(c > 0 for c in chips), chips.count(0), sum(c < 0 for c in chips), sum(chips))
        for pair, chips in paid.items()
        if sum(chips) > 0
    ]
    assert len(expected) > 3
    assert ask("Who has beaten whom?") == sorted(expected, key=lambda row: (-row[-1], row))


def test_when_the_club_plays(ask):
    assert ask("When do we play?") == [("Saturday", 16, 36, 3), ("Sunday", 16, 16, 2)]


def test_what_each_player_brought_and_took_away(ask, club):
    brought = {ANN: 14_000, BEN: 17_000, CAT: 8000, DAN: 4000}
    took_away = {CAT: the(club.logs[0], "player_stood").player_stood.stack}
    expected = []
    for player, hands in sorted(grouped(all_hands(club.logs), lambda h: h.shown.player_id).items()):
        won, took = sum(hand.shown.chips for hand in hands), took_away.get(player, 0)
        last_stacks = {hand.event.table_id: hand.shown.stack for hand in hands}
        expected.append((player, brought[player], won, took, sum(last_stacks.values()) - took))
    assert ask("What did each player bring to the tables, and take away?") == expected


def test_the_manual_has_no_other_query():
    assert MANUAL.count("```sql") == 1 + 5


@pytest.mark.parametrize("table", SCHEMAS)
def test_the_manual_lists_every_column_in_order(table):
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", SECTIONS[table], re.MULTILINE))
    assert re.findall(r"`(\w+)`", first_cells) == SCHEMAS[table].names
