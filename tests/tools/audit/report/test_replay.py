import json
import re

import pytest

from paigow_api.v1 import events_pb2 as ev
from paigow_table.domain import commands
from paigow_tools.audit.report.replay import Replay, replay
from paigow_tools.audit.report.story import tell_event
from tests.support.chromium import chromium_path
from tests.tools.audit.made_logs import ANN, BEN, CAT, PUBLIC_KEY, Game, export_lines, table_id, the
from tests.tools.audit.made_tournaments import Tournament

TABLE = table_id(2)


@pytest.fixture
def game():
    game = Game(2).sit(ANN, BEN, CAT).play(2)
    game.deal()
    game.submit(BEN)
    game.do(commands.TopUp(ANN, 500))
    game.time_out()
    return game.play(1)


@pytest.fixture
def export(game, save):
    return save(export_lines([Game(1).sit(ANN).events, game.events]))


def test_a_round_is_told_from_its_deal_to_its_duels(audit, export, game):
    told = audit("replay", export, "--table", TABLE, "--round", 3).stdout
    assert f"Round {TABLE}-3" in told
    for line in (
        "Seat 1 deals round 3 to seats 1, 2, 3: bet 10, pay table special, 60 s to submit",
        "+0.7 s  Seat 2 submits",
        "Seat 1 asks for 500 chips, to top up",
        "Seat 3 runs out of time, and is set by the house way",
    ):
        assert line in told
    assert the(game.events, "showdown", 3).showdown.seed.hex() in told
    assert audit("replay", export, "--round", f"#{TABLE.lower()} 3").stdout == told


def test_the_duels_that_are_told_add_up_to_what_was_paid(audit, save):
    events = Game().sit(ANN, BEN, CAT).play(12).events
    path = save(export_lines([events]))
    for number in range(1, 13):
        told = json.loads(audit("replay", path, "--round", number, "--json").stdout)
        won = [0, 0, 0]
        for duel in told["duels"]:
            if taken := re.match(r"Seat (\d) takes (\d+) from seat (\d): (wins|ties)", duel):
                won[int(taken[1]) - 1] += int(taken[2])
                won[int(taken[3]) - 1] -= int(taken[2])
        assert won == [hand.chips for hand in the(events, "showdown", number).showdown.hands]


def test_the_state_can_be_seen_at_any_event(audit, export, game):
    seq = the(game.events, "buy_in_reserved", -1).seq
    state = json.loads(audit("replay", export, "--table", TABLE, "--at", seq, "--json").stdout)
    assert (state["seq"], state["rounds_dealt"], state["round_is_open"]) == (seq, 3, True)
    assert [seat["is"] for seat in state["seats"]] == [
        ["buying in", "setting a hand"],
        ["submitted"],
        ["setting a hand"],
    ]
    before = the(game.events, "showdown", 2).showdown.hands
    assert [seat["stack"] for seat in state["seats"]] == [hand.stack for hand in before]
    last = audit("replay", export, "--table", TABLE).stdout
    assert f"after event {len(game.events)} of {len(game.events)}" in last


def test_a_round_is_told_from_its_lock_with_who_cut_it(audit, save):
    game = Game(cuts=True).sit(ANN, BEN).sit(CAT, old=True).play(1).lock()
    game.do(commands.Stand(CAT))
    path = save(export_lines([game.cut(missing=[BEN]).finish_round().events]))
    told = audit("replay", path, "--round", 2).stdout
    for line in (
        "+0.0 s  Seat 1 locks round 2 for seats 1, 2, 3: bet 10, pay table special; shares are "
        "asked of seats 1, 2",
        "Seat 3 is to leave",
        "+2.0 s  Round 2 is dealt, cut by seat 1, with no share in time from seat 2: 60 s to",
        "Shuffled from 2 players' values",
        "The deck was cut by seat 1, with no share in time from seat 2.",
    ):
        assert line in told
    cut = json.loads(audit("replay", path, "--round", 2, "--json").stdout)["cut"]
    assert (cut["shares"], cut["missed"]) == ([ANN], [BEN])


def test_a_locked_table_is_shown_as_locked(audit, save):
    game = Game(cuts=True).sit(ANN).sit(BEN, old=True).lock().sit(CAT)
    path = save(export_lines([game.events]))
    assert "Round 1 is locked, and waits for its cut until" in audit("replay", path).stdout
    state = json.loads(audit("replay", path, "--json").stdout)
    assert (state["locked_round"], state["round_is_open"], state["rounds_dealt"]) == (1, False, 0)
    assert [seat["is"] for seat in state["seats"]] == [
        ["locked in", "asked to cut"],
        ["locked in"],
        [],
    ]
    assert [bool(seat["cut_commitment"]) for seat in state["seats"]] == [False, False, True]
    game.reset_dealer(ev.VOID_CAUSE_LOST_KEY)
    told = audit("replay", save(export_lines([game.events])), "--round", 1).stdout
    assert "Round 1 is voided (lost key)" in told


def test_a_tournaments_log_leads_to_its_tables_and_each_of_them_back(audit, save):
    own, table = logs = Tournament().enter(ANN, BEN).play_out().logs
    path, own_id, its_table = save(export_lines(logs)), own[0].table_id, table[0].table_id
    told = audit("replay", path, "--table", own_id, "--at", the(own, "stage_seated").seq).stdout
    assert told.startswith(f"Tournament {own_id} after")
    assert f"Stage 1 is seated, at 1 table: {its_table}." in told
    assert "seed" not in told
    assert f"in tournament {own_id}" in audit("replay", path, "--table", its_table).stdout


def test_every_kind_of_event_has_its_own_sentence():
    kinds = [field.name for field in ev.Event.DESCRIPTOR.oneofs_by_name["kind"].fields]
    sentences = {tell_event(ev.Event(tournament_id="T", **{kind: {}}), {}) for kind in kinds}
    assert len(sentences - {tell_event(ev.Event(), {})}) == len(kinds)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], f"name a table with --table; it holds 2 tables: {table_id(1)}, {TABLE}"),
        (["--table", table_id(9)], f"it has no table {table_id(9)}"),
        (["--table", "lobby"], "not a table's id"),
        (["--round", f"{TABLE}-9"], "has rounds 1 to 4 of this table, and not round 9"),
        (["--round", f"{TABLE}-1", "--table", table_id(1)], "name different tables"),
        (["--table", TABLE, "--at", 99], "has events 1 to 28"),
        (["--table", TABLE, "--html", "nowhere/report.html"], "cannot write"),
    ],
)
def test_what_the_file_lacks_is_named(audit, export, options, cause):
    result = audit("replay", export, *options)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_the_report_never_overwrites_its_export(audit, export):
    assert audit("replay", export, "--table", TABLE, "--html", export).exit_code == 2
    assert audit("verify", export).exit_code == 0


def test_a_window_has_its_rounds_and_no_state(audit, game, save):
    path = save(export_lines([game.events], first_seq=10))
    assert "Showdown of round 2" in audit("replay", path, "--round", 2).stdout
    assert "export without --since" in audit("replay", path, "--at", 12).stderr


def test_a_crooked_round_is_told_with_its_finding(audit, game, save):
    the(game.events, "showdown", 4).showdown.hands[0].stack += 1
    result = audit("replay", save(export_lines([game.events])), "--round", 4)
    assert result.exit_code == 1
    assert "event 28, rule 'stack'" in result.stdout


@pytest.mark.parametrize(("wanted", "kept"), [(0, [16, 20]), (1, [1, 5]), (10, [8, 12])])
def test_only_so_many_rounds_are_held(save, wanted, kept):
    path = save(export_lines([Game().sit(ANN, BEN).play(20).events]))
    stories = replay(path, None, Replay(round=wanted, rounds_kept=5)).stories()
    assert [stories[0].number, stories[-1].number] == kept


@pytest.fixture(scope="module")
async def browser():
    path = chromium_path()
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-gpu"]
        chromium = await playwright.chromium.launch(executable_path=path, args=flags)
        yield chromium
        await chromium.close()


async def test_the_report_steps_through_rounds_and_keeps_text_as_text(audit, save, browser):
    hostile = "</script><img src=x onerror=alert(1)>{{style}}"
    events = Game(cuts=True).sit(ANN, hostile).play(3).events
    the(events, "showdown", 2).showdown.seed = b"another"
    path = save(export_lines([events]))
    html = path.with_name("report.html")
    assert audit("replay", path, "--html", html, "--key", PUBLIC_KEY.hex()).exit_code == 1

    page, requests, errors = await browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    await page.goto(html.as_uri())
    assert "event 17, rule ‘seed’" in await page.inner_text("#findings")
    assert (await page.inner_text("#reference")).endswith("-2")
    assert "not the one that was committed to" in await page.inner_text("#faults")
    assert "The deck was cut by seats 1, 2" in await page.inner_text("#facts")
    assert "Seat 1 locks round 2" in await page.inner_text("#steps")
    await page.click("#next")
    assert (await page.inner_text("#reference")).endswith("-3")
    assert await page.is_disabled("#next")
    assert await page.locator("#hands .card").count() == 14
    assert hostile in await page.inner_text("#hands")
    assert await page.locator("polyline").count() == 2
    assert await page.locator("img").count() == 0
    assert (requests, errors) == ([html.as_uri()], [])
