"""The command, on whole exports of games that the table's own rules played."""

import gzip
import json
import math
import random

import pytest

from paigow_api.showdowns import duels_of, shown_settings
from paigow_rules import best_settings, review
from paigow_tools.audit.integrity.wording import odds_in_words
from tests.support.chromium import chromium_path
from tests.tools.audit.made_logs import ANN, BEN, CAT, PLAYERS, Game, export_lines, table_id, the

pytestmark = pytest.mark.server  # Only one needs a browser, but all are too slow for the fast half.

GUESTS = PLAYERS[1:6]


def feed(game, receiver, rounds):
    for _ in range(rounds):
        game.deal()
        for player in game.table.round.yet_to_submit():
            worst = best_settings(game.cards(player))[-1].setting
            game.submit(player, setting=None if player == receiver else worst)
    return game.events


def showdowns(events):
    return [event.showdown for event in events if event.HasField("showdown")]


@pytest.fixture(scope="module")
def ring():
    return feed(Game(cuts=True).sit(ANN, *GUESTS), ANN, 40)


@pytest.fixture(scope="module")
def lines(ring):
    return list(export_lines([ring]))


def test_guests_who_feed_one_account_are_named_with_it_though_the_log_is_sound(
    integrity, verdict, ring, lines
):
    assert verdict(lines)["sound"]
    said = integrity(lines)
    roles = {player: (each["pattern"], each["role"]) for player, each in said["named"].items()}
    assert roles == {ANN: ("dumping", "receiver")} | dict.fromkeys(GUESTS, ("dumping", "feeder"))
    receiver = said["suspects"][0]
    assert receiver["chips"] == sum(showdown.hands[0].chips for showdown in showdowns(ring))
    assert receiver["fed_by"] == {guest: said["named"][guest]["fed"][ANN] for guest in GUESTS}
    assert receiver["log10_odds"] > said["log10_odds_needed"]


def test_the_report_gives_words_odds_chips_and_rounds_that_replay(audit, integrity, save, lines):
    feeder, path = integrity(lines)["named"][BEN], save(lines)
    result = audit("integrity", path)
    text = " ".join(result.stdout.split())
    assert (result.exit_code, text[:25]) == (1, "6 players deserve a look.")
    assert f"{BEN} dumps chips {feeder['evidence']} Odds against chance" in text
    assert f"stake {feeder['chips']:,} Rounds to replay {' '.join(feeder['rounds'])}" in text
    assert audit("replay", path, "--round", feeder["rounds"][0]).exit_code == 0


def test_an_honest_log_from_before_the_cut_names_nobody(audit, save):
    result = audit("integrity", save(export_lines([Game().sit(ANN, BEN, CAT).play(20).events])))
    assert result.exit_code == 0
    assert result.stdout.startswith("Nobody is named.\nExamined 20 rounds of 3 players; 0 of")


def test_a_log_with_no_round_names_nobody(integrity, tmp_path):
    said = integrity(export_lines([Game().sit(ANN).events]), "--html", tmp_path / "page.html")
    assert (said["suspects"], said["rounds"]) == ([], 0)
    assert "Nobody is named" in (tmp_path / "page.html").read_text()


def test_any_sound_log_can_be_examined(integrity):
    logs = [Game(number, cuts=bool(number % 2)).fumble(1500).events for number in range(2)]
    assert integrity(export_lines(logs))["rounds"] == sum(len(showdowns(log)) for log in logs) > 0


def test_missed_cuts_and_withheld_reveals_are_the_rounds_tested_for_steering(integrity):
    cut, old = Game(1, cuts=True).sit(ANN, BEN).play(2), Game(2).sit(ANN, BEN).play(2)
    for _ in range(3):
        cut.deal(missing=[BEN])
        cut.finish_round().commit(BEN)
    old.deal()
    old.submit(BEN, reveal=False)
    old.finish_round().play(2)
    for game, lacking in ((cut.play(1), 3), (old, 1)):
        assert integrity(export_lines([game.events]))["rounds_lacking_a_share"] == lacking


def test_however_it_was_saved_it_says_the_same(integrity, lines):
    indented = "\r\n".join(json.dumps(json.loads(line), indent=2, sort_keys=True) for line in lines)
    assert integrity(gzip.compress(indented.encode("utf-16"))) == integrity(lines)


def test_a_window_may_start_in_the_middle_of_a_round(integrity, ring):
    said = integrity(export_lines([ring], first_seq=the(ring, "showdown", 5).seq - 1))
    assert (said["rounds"], said["suspects"][0]["player_id"]) == (36, ANN)


def test_a_players_evening_adds_up_to_what_the_showdowns_paid(audit, integrity, save, ring, lines):
    evening = integrity(lines, "--player", f"#{BEN.lower()}")["player"]
    rounds = [(each, shown_settings(each)) for each in showdowns(ring)]
    with_ann = [duels_of(*each)[0].chips for each in rounds]
    gave_up = sum(review(settings[1]).gave_up for _, settings in rounds) / 40
    assert evening["tables"] == {table_id(1): 40}
    assert evening["chips"] == sum(showdown.hands[1].chips for showdown, _ in rounds)
    assert evening["chips"] == sum(o["chips_from"] - o["chips_to"] for o in evening["opponents"])
    assert evening["gave_up"] == pytest.approx(gave_up, abs=1e-4)
    assert evening["own_settings"] < 0 < evening["others_settings"]
    assert evening["opponents"][0] == {
        "player_id": ANN,
        "rounds": 40,
        "chips_to": sum(chips for chips in with_ann if chips > 0),
        "chips_from": -sum(chips for chips in with_ann if chips < 0),
        "gave_up": evening["gave_up"],
    }
    text = audit("integrity", save(lines), "--player", BEN).stdout
    assert text.startswith(f"{BEN}: {evening['chips']:+,} chips in 40 rounds at 1 table.")


def test_a_complaint_hears_only_of_those_whom_the_player_met(integrity, ring):
    other = Game(2).sit(*PLAYERS[6:8]).play(3).events
    said = integrity(export_lines([ring, other]), "--player", PLAYERS[6])
    assert (said["suspects"], said["player"]["rounds"]) == ([], 3)


def set_hand(**members):
    def edit(showdown):
        for name, value in members.items():
            showdown.hands[0].ClearField(name)
            showdown.hands[0].MergeFrom(type(showdown.hands[0])(**{name: value}))

    return edit


def foul(showdown):
    set_hand(cards=["As", "Ad", "2c", "4d", "6h", "8s", "Tc"], low_positions=[0, 1])(showdown)
    showdown.hands[1].cards[:] = ["Ks", "Kd", "3c", "5d", "7h", "9s", "Jc"]
    showdown.hands[1].low_positions[:] = [2, 3]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (set_hand(cards=["As"] * 7), "does not show a possible round"),
        (set_hand(low_positions=[3, 9]), "does not show a possible round"),
        (set_hand(player_id=BEN), "does not show a possible round"),
        (set_hand(seat=99), "does not show a possible round"),
        (foul, "round T0000001-2 shows a foul"),
        (lambda showdown: setattr(showdown, "round", 1), "round 1 is out of order"),
        (lambda showdown: setattr(showdown.terms, "bet", 0), "does not show a possible round"),
        (lambda showdown: setattr(showdown.terms, "rules_version", 9), "does not know rules 9"),
        (lambda showdown: showdown.terms.pay_table.rows.pop(), "no amounts for five aces"),
    ],
)
def test_a_round_that_cannot_be_is_refused_with_its_cause(audit, save, edit, cause):
    events = Game().sit(ANN, BEN).play(2).events
    edit(the(events, "showdown", 2).showdown)
    result = audit("integrity", save(export_lines([events])))
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def test_what_cannot_be_read_or_written_exits_with_2(audit, save, lines, tmp_path):
    whole = save(lines)
    for arguments, cause in [
        ([tmp_path / "absent"], "no such file"),
        ([save(random.Random(1).randbytes(99), "noise")], "cannot read"),
        ([save([*lines[:9], "not a record"], "spoilt")], "line 10"),
        ([save(gzip.compress(whole.read_bytes())[:9000], "short")], "stops before its end"),
        ([whole, "--player", "Lotus"], "no round of player 'Lotus'"),
        ([whole, "--html", whole], "a file of its own"),
        ([whole, "--html", tmp_path / "nowhere" / "page.html"], "cannot write"),
    ]:
        result = audit("integrity", *arguments)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("odds", "words"),
    [
        (1, "no better than chance"),
        (26_789, "26,000 to 1"),
        (1.96e6, "1.9 million to 1"),
        (3e40, "10^40 to 1"),
    ],
)
def test_odds_are_rounded_down(odds, words):
    assert odds_in_words(math.log(odds)) == words


async def test_the_page_draws_who_fed_whom_loads_nothing_and_keeps_text_as_text(audit, save):
    chromium = chromium_path()
    from playwright.async_api import async_playwright

    hostile = "<IMG SRC=X>\x1b[2J$STYLE"
    path = save(export_lines([feed(Game().sit(hostile, BEN, CAT), hostile, 40)]))
    html = path.with_name("page.html")
    result = audit("integrity", path, "--html", html, "--player", hostile)
    assert (result.exit_code, "\x1b" in result.stdout) == (1, False)

    async with async_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-gpu"]
        browser = await playwright.chromium.launch(executable_path=chromium, args=flags)
        page, requests = await browser.new_page(viewport={"width": 390, "height": 800}), []
        page.on("request", lambda request: requests.append(request.url))
        await page.goto(html.as_uri())
        assert sorted(await page.locator(".flows .feeder").all_text_contents()) == [BEN, CAT]
        assert "<IMG SRC=X>" in await page.text_content(".flows g.receiver")
        assert await page.locator(".flows .band").count() == 2
        assert await page.locator(".suspect polyline").count() == 3
        assert await page.locator("#opponents tr").count() == 3
        assert await page.evaluate("() => document.documentElement.scrollWidth") == 390
        assert (await page.locator("img").count(), requests) == (0, [html.as_uri()])
        await browser.close()
