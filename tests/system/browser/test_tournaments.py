"""Tournaments in the page and in the console."""

import asyncio
import re
import time

from playwright.async_api import expect

from paigow_api.bot import play_tournament
from paigow_api.v1.events_pb2 import CANCELLATION_BY_STAFF
from tests.support.club import PASSWORD, call, unique
from tests.support.playing import seated
from tests.support.tournaments import first, table_of
from tests.system.browser.club import MARKUP, fill_in, player_id, require_usable, see
from tests.system.browser.line import Line
from tests.system.browser.tabs import PHONE
from tests.system.browser.test_staff import act, go, staff_account


async def guests_in(client, tournament, count):
    guests = [await client.guest(f"Entrant {n}") for n in range(1, count + 1)]
    for guest in guests:
        await guest.tournaments.enter(tournament.invitation)
    return guests


async def test_a_tournament_is_opened_and_played_to_its_prizes_across_a_reload(client, browse):
    host = await client.sign_up(unique("Host"), PASSWORD)
    tab = await browse()
    await tab.sign_in(host.name, PASSWORD)
    await expect(tab.page.locator(".ways")).to_be_visible()
    assert "/tournaments.js" not in tab.paths
    await go(tab, "Tournaments")
    await tab.click("New tournament")
    await tab.dialog.get_by_label("Private").check()
    await tab.text("More options").click()
    await require_usable(tab)
    terms = {"maxEntrants": "4", "rounds": "3", "roundsPerStage": "2", "fee": "50"}
    await fill_in(tab, title=MARKUP, **terms, prizes="70, 20")
    await expect(tab.notice).to_contain_text("add up to 100")
    await fill_in(tab, prizes="70% / 30%")
    await expect(tab.page.locator("h1")).to_have_text(MARKUP)
    await tab.click("Enter for 50 chips")
    await see(tab, "1 of 4 entered")
    await require_usable(tab)
    await tab.click("Share")
    link = await tab.dialog.get_by_role("textbox").input_value()
    await tab.click("Close")
    await go(tab, "Rules")

    opened = (
        await call(host, "GetTournament", invitation=link.split("#/tournament/")[1])
    ).tournament
    others = await guests_in(client, opened, 3)
    tables = []
    async with asyncio.TaskGroup() as bots:
        for other in others:
            bots.create_task(play_tournament(other, opened.tournament_id))
        for number in (1, 2, 3):
            await see(tab, f"Round {number} of 3")
            hand = await tab.hand()
            tables.append(tab.page.url.rsplit("/", 1)[1])
            if number == 2:
                await tab.page.goto(tab.page.url.split("#")[0])
                assert await tab.hand() == hand
            await tab.submit_house_way()
            await tab.showdown_of(f"{tables[-1]}-{tables.count(tables[-1])}")
            if number == 2:
                assert await tab.doubts() == []
                await require_usable(tab)
            await tab.click("Ready")
    assert tables[0] == tables[1] != tables[2]
    assert len(tab.shares_sent) == 3

    await expect(tab.page).to_have_url(re.compile(f"#/tournament/{opened.tournament_id}$"))
    ended = await call(host, "GetTournament", tournament_id=opened.tournament_id)
    await see(tab, f"You finished in place {ended.own.place}")
    prizes = [str(line.prize or "") for line in ended.standings]
    await expect(tab.page.locator(".standings td:last-child")).to_have_text(prizes)
    await tab.text("The draw").click()
    await expect(tab.page.locator(".draw code")).to_have_text(
        [ended.tournament.seed_hash.hex(), ended.tournament.seed.hex()]
    )
    await require_usable(tab)
    await tab.page.locator(".wallet").click()
    await see(tab, "Tournament result")
    await expect(tab.dialog.get_by_role("row", name="Entry fee")).to_contain_text("−50")
    await expect(tab.page.locator(".report, .away, .way-back")).to_have_count(0)
    watches = [frame["id"] for frame in tab.sent if "WatchTournament" in frame.get("call", "")]
    assert {"id": watches[-1], "response": {}} in tab.frames
    sent = [frame.get("request", {}) for frame in tab.sent]
    assert [len(request["entropy"]) for request in sent if request.get("entropy")] == [44]


async def test_a_hand_elsewhere_is_not_interrupted_and_an_entrant_comes_back_or_leaves(
    client, operator, browse
):
    terms = {"title": "Cúp Tết", "max_entrants": 2, "fee": 10, "private": True}
    opened = (await call(operator, "CreateTournament", **terms)).tournament
    tab = await browse("Bận rộn", f"tournament/{opened.invitation}", device=PHONE, locale="vi")
    line = await Line.of(tab)
    await tab.click("Dự giải với 10 chip")
    await expect(tab.page).to_have_url(re.compile(f"#/tournament/{opened.tournament_id}$"))

    async with seated(client, 1) as (_, (elsewhere,)):
        await tab.page.evaluate("id => location.hash = `#/table/${id}`", elsewhere.id)
        await tab.click("Ngồi", "Chia bài")
        hand = await tab.hand()
        await line.reconnect()
        (rival,) = await guests_in(client, opened, 1)
        table = await table_of(rival, opened.tournament_id)
        way = tab.page.locator(f".way-back[href$='{table.id}']")
        await expect(way).to_be_visible()
        await tab.page.reload()
        await expect(way).to_be_visible()
        assert await tab.hand() == hand and tab.page.url.endswith(elsewhere.id)
        await tab.submit_house_way()
        await way.tap()

    await see(tab, "Ván 1/12")
    await rival.table(table.id).ready()
    await tab.hand()
    await tab.click("Ghế của bạn", "Tạm vắng")
    await expect(tab.own_seat).to_contain_text("Vắng mặt")
    await require_usable(tab)
    await tab.click("Tôi đã quay lại")
    await expect(tab.own_seat).not_to_contain_text("Vắng mặt")

    await tab.page.locator(".brand").tap()
    await go(tab, "Quay lại: Cúp Tết")
    await tab.click("Ghế của bạn", "Rời giải")
    await expect(tab.dialog).to_contain_text("Phí 10 chip sẽ không được hoàn lại.")
    await tab.dialog.get_by_role("button", name="Rời giải").click()
    await expect(tab.page.locator(".own")).to_have_text("Bạn đã rời giải.")
    await expect(way).to_have_count(0)
    leaver = await player_id(tab)
    await first(rival, opened.tournament_id, lambda u: any(e.left for e in u.standings))
    standings = rival.tournaments.standings(opened.tournament_id)
    assert [one.player_id async for one in standings if one.left] == [leaver]
    await call(operator, "CancelTournament", tournament_id=opened.tournament_id)


async def test_a_guest_pages_through_entrants_and_watches_a_table_until_it_is_cancelled(
    client, operator, browse
):
    terms = {"title": (title := unique("Open")), "max_entrants": 22, "seats": 7}
    opened = (await call(operator, "CreateTournament", **terms)).tournament
    entrants = await guests_in(client, opened, 21)
    tab = await browse("Onlooker", "tournaments", device=PHONE)
    await tab.click("New tournament")
    await tab.dialog.get_by_role("button").last.click()
    await expect(tab.dialog.locator("form.sign-up")).to_be_visible()
    await tab.click("Close")
    await expect(tab.page.locator(".listing", has_text=title)).to_contain_text("21 of 22 entered")
    await require_usable(tab)
    await go(tab, f"View: {title}")
    await expect(tab.page.locator(".entrants li")).to_have_count(20)
    await tab.click("Next")
    await expect(tab.page.locator(".entrants li")).to_have_text([re.compile("Entrant 21")])

    entrants += await guests_in(client, opened, 1)
    await expect(tab.page.locator(".standings tbody tr")).to_have_count(2)
    await require_usable(tab)
    await go(tab, "Watch")
    await expect(tab.prompt).to_have_text("You are watching a tournament's table.")
    await expect(tab.page.locator("h1")).to_have_text(title)

    # A round that has been dealt is played out first, which it is at once with everyone away.
    tables = [await table_of(entrant, opened.tournament_id) for entrant in entrants]
    await asyncio.gather(*(table.stand() for table in tables))
    await call(operator, "CancelTournament", tournament_id=opened.tournament_id)
    await see(tab, "This table has finished")
    await require_usable(tab)
    await go(tab, "Back to the tournament")
    await see(tab, "The staff cancelled it.")


async def test_a_moderator_makes_a_tournament_recur_stops_it_and_cancels_the_last(
    stack, client, operator, browse
):
    account = await staff_account(client, operator, "ROLE_MODERATOR")
    tab = await browse(at=f"{stack.public_url}/staff#/tournaments", device=PHONE)
    await fill_in(tab, name=account.name, password=PASSWORD)
    title = f"{unique('Cup')} {MARKUP}"
    await tab.click("New recurring tournament")
    await fill_in(tab, title=title, time="19:30", timeZone="Asia/Ho_Chi_Minh")
    await expect(tab.notice).to_have_text("Choose at least one day.")
    await tab.text("More options").click()
    await require_usable(tab)
    # Days away, so that it cannot start during the test.
    weekday = (time.gmtime().tm_wday + 3) % 7 + 1
    await tab.dialog.locator(f"[name=day{weekday}]").check()
    await tab.dialog.locator("[type=submit]").click()
    row = tab.page.locator(".series .item", has_text=title)
    await expect(row).to_contain_text("19:30 · Asia/Ho_Chi_Minh")
    await require_usable(tab)
    every = (await call(operator, "ListSeries")).series
    (series,) = [one for one in every if one.tournament.title == title]
    assert series.recurrence.weekdays == [weekday]

    await act(tab, "Stop", row)
    await expect(row).to_have_count(0)
    await go(tab, series.next_tournament_id)
    await expect(tab.page.locator("h1")).to_have_text(title)
    await require_usable(tab)
    await act(tab, "Cancel the tournament", reason="The hall is shut")
    await see(tab, "The staff cancelled it.")
    ended = await call(operator, "GetTournament", tournament_id=series.next_tournament_id)
    assert ended.tournament.cancelled == CANCELLATION_BY_STAFF

    await go(tab, "Tournaments")
    await act(tab, "New tournament", title="Lunch", scoring="SCORING_ACCURACY", rounds="5")
    await expect(tab.page.locator(".tags .tag")).to_have_text(["Rounds: 5", "By accuracy", "Free"])
