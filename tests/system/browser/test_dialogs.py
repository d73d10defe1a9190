"""Dialogs open at once, keep up with the game, and leave alone what the player is typing."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from paigow_api import Client
from tests.support import playing
from tests.support.playing import NO_SIGN_IN_LIMITS, query, seated
from tests.support.waiting import eventually
from tests.system.browser.club import require_usable, see

HOLD_CALLS = """calls => {
    const [send, held] = [WebSocket.prototype.send, []];
    WebSocket.prototype.send = function (frame) {
        if (calls.includes(JSON.parse(frame).call)) held.push(() => send.call(this, frame));
        else send.call(this, frame);
    };
    window.release = () => {
        WebSocket.prototype.send = send;
        held.forEach(go => go());
    };
}"""
LEADERS = """rows => rows.map(row => [".place", ".gain"].map(part =>
    Number(row.querySelector(part).textContent.replace("−", "-").replaceAll(",", ""))))"""


async def answered(tab, call):
    def is_answered():
        ids = [frame["id"] for frame in tab.sent if frame.get("call") == call]
        return any(frame.get("id") in ids[-1:] for frame in tab.frames)

    await eventually(is_answered)


async def test_an_open_statement_and_an_open_list_of_rounds_keep_up(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Bookkeeper", f"table/{table.id}")
        books, history = [await browse(at=f"table/{table.id}", beside=tab) for _ in range(2)]
        await books.click("Your chips 100,000")
        await expect(books.dialog.locator("tbody tr")).to_have_count(1)
        await history.click("Past rounds")
        await expect(history.dialog.locator(".dialog-body > p")).to_be_visible()

        await tab.sit()
        await expect(books.dialog).to_contain_text("Chips to the table")
        figures = ["Total100,000", "Wallet70,000", "At tables30,000", "Winnings0", "Rounds0"]
        await expect(books.dialog.locator(".figures > div")).to_have_text(figures)
        await expect(books.page.locator(".wallet")).to_have_text("Your chips 100,000")

        await tab.click("Deal")
        await tab.submit_house_way()
        await table.until(lambda: table.must_submit)
        await table.submit(table.hand.house_way_low)
        await expect(books.dialog.locator("tbody tr").first).to_contain_text(f"{table.id}-1")
        await expect(books.dialog.get_by_text("Starting chips")).to_have_count(1)
        await expect(history.dialog.get_by_role("button", name="Round 1")).to_be_visible()


async def test_a_slow_answer_shows_at_once_and_never_replaces_a_form(client, browse):
    async with seated(client) as (_, tables):
        await playing.play_round(tables)
        tab = await browse("Typist", f"table/{tables[0].id}")
        await tab.click("Past rounds")
        slow = {
            "Round 1": "TableService/GetRound",
            "Past rounds": "TableService/ListRounds",
            "Your chips 100,000": "SettlementService/GetStatement",
            "Leaderboard": "SettlementService/GetLeaderboard",
        }
        await expect(tab.button("Round 1")).to_be_visible()
        await tab.page.evaluate(HOLD_CALLS, list(slow.values()))
        for opener in slow:
            await tab.click(opener)
            await expect(tab.dialog).to_contain_text("Loading…")
            await tab.click("Close")

        await tab.click("Typist", "Sign up")
        await tab.dialog.get_by_label("New password").fill("half a pass")
        await tab.page.evaluate("() => release()")
        for call in slow.values():
            await answered(tab, call)
        await tab.page.keyboard.type("word")
        await expect(tab.dialog.get_by_label("New password")).to_have_value("half a password")

        await tab.page.evaluate(HOLD_CALLS, ["LobbyService/UpgradeGuest"])
        await tab.page.keyboard.press("Enter")
        await expect(tab.dialog.locator("[type=submit]")).to_have_attribute("aria-busy", "true")
        await tab.click("Close", "Leaderboard")
        await tab.page.evaluate("() => release()")
        await expect(tab.dialog.locator(".notice")).to_have_text("Your account is ready.")


async def test_a_table_that_opens_late_is_listed_and_leaves_a_form_alone(browse):
    tab = await browse("Impatient")
    await tab.page.evaluate(HOLD_CALLS, ["LobbyService/CreateTable"])
    await tab.click("New table")
    await tab.dialog.get_by_label("Title").fill("Latecomer")
    await tab.dialog.get_by_label("Private").check()
    await tab.click("Open the table", "Close", "Impatient", "Sign up")
    await tab.dialog.get_by_label("New password").fill("half a pass")
    await tab.page.evaluate("() => release()")
    await expect(tab.page.locator(".listing", has_text="Latecomer")).to_be_visible()
    await expect(tab.dialog.get_by_label("New password")).to_have_value("half a pass")


@pytest.fixture
async def quiet_stack(start_page_stack):
    """A stack on which no other test's round ends, and so reorders the leaderboard."""
    async with start_page_stack(env=NO_SIGN_IN_LIMITS) as stack, Client(stack.address) as client:
        yield stack, client


async def test_the_leaderboards_have_ones_own_row_more_pages_and_shared_places(quiet_stack, browse):
    stack, client = quiet_stack

    async def duel():
        async with seated(client) as (players, tables):
            await playing.play_round(tables)

        async def is_settled():
            return (await players[0].balance()).rounds

        await eventually(is_settled, timeout=60)
        return players

    # A duel has so few outcomes that some of these 24 must be level.
    duels = await asyncio.gather(*(duel() for _ in range(12)))
    players = [player for two in duels for player in two]
    first_page = {leader.player_id for leader in await players[0].leaderboard()}
    unlisted = next(player for player in players if player.id not in first_page)
    await unlisted.upgrade("Far down", "long enough")

    tab = await browse(at=stack.public_url)
    await tab.sign_in("Far down", "long enough")
    await tab.click("Leaderboard")
    rows = tab.dialog.locator("tbody tr")
    await expect(rows).to_have_count(21)
    await expect(rows.last).to_contain_text("Far down")
    await expect(rows.last.locator("th")).to_be_in_viewport(ratio=0.9)

    await tab.click("Show more")
    await expect(rows).to_have_count(24)
    await expect(tab.button("Show more")).to_have_count(0)
    await expect(rows.filter(has_text="Far down")).to_have_count(1)
    places, shown = zip(*await rows.evaluate_all(LEADERS), strict=True)
    assert len(set(shown)) < len(shown)
    assert list(places) == [1 + sum(other > score for other in shown) for score in shown]

    async def all_are_counted():
        return (await unlisted.board("all")).players == 24

    await eventually(all_are_counted, timeout=120)
    await tab.dialog.get_by_role("link").click()
    await tab.click("All time")
    await see(tab, f"Your place: {(await unlisted.board('all')).own.place} of 24.")
    await tab.click("Show more")
    rows = tab.page.locator("main tbody tr")
    await expect(rows).to_have_count(24)
    assert await rows.evaluate_all(LEADERS) == [
        list(row) for row in zip(places, shown, strict=True)
    ]
    await tab.click("Accuracy")
    await see(tab, "Anyone can top this board by asking a solver")
    await see(tab, "Hands that you still need for a place")
    await tab.click("Winnings")
    await tab.page.get_by_label("Rounds that count").select_option("with_bots")
    await tab.page.reload()
    await expect(tab.button("All time")).to_have_attribute("aria-pressed", "true")
    await see(tab, "Nobody has a place on this board.")

    # The week of the rounds becomes one that ended long ago.
    for table in ("season_standings", "season_counts"):
        table = f"paigow_settlement.{table}"
        week = f"(SELECT max(season) FROM {table} WHERE season LIKE '%-W%')"
        statement = f"UPDATE {table} SET season = '2020-W53' WHERE season = {week}"
        await query(stack.database_url("settlement"), statement)
    await tab.page.get_by_label("Rounds that count").select_option("public")
    await tab.click("Week")
    await tab.page.get_by_role("button", name=re.compile(r"Dec 28, 2020\W+Jan 3, 2021")).click()
    await expect(rows.first.locator(".place")).to_have_text("1")
    await require_usable(tab)
    await tab.click("Later")
    await see(tab, re.compile(r"Jan 4\W+10, 2021"))
    await see(tab, "You have no place on this board.")
