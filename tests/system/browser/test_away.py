"""What happened while a player was away stays on the screen until they have read it."""

import asyncio

import pytest
from playwright.async_api import expect

from paigow_api.v1.lobby_pb2 import ListMyTablesRequest
from tests.support.playing import NO_SIGN_IN_LIMITS, seated
from tests.support.waiting import eventually
from tests.system.browser.line import Line
from tests.system.browser.operators import admin

TIMED_OUT = "ran out of time, so your hand was set by the house way."


def note(tab):
    return tab.page.locator(".away")


async def close_page(tab):
    await tab.page.goto("about:blank")


async def let_the_clock_play(table, number):
    await table.deal()
    await table.until(lambda: table.view.round == number and not table.view.seats[0].in_round)


async def result_of(player, table, number):
    chips = (await player.round(f"{table.id}-{number}")).hands[-1].chips
    return (
        f"You won {chips}." if chips > 0 else f"You lost {-chips}." if chips else "You broke even."
    )


async def stack_after(player, table, number):
    return (await player.round(f"{table.id}-{number}")).showdown.hands[-1].stack


@pytest.mark.parametrize("page", ["open", "closed"])
async def test_two_missed_hands_and_the_seat_they_cost_are_told_until_read(
    stack, client, browse, page
):
    async with seated(client, 1, time_limit=1, title="Fast") as ((host,), (table,)):
        tab = await browse("Gone", f"table/{table.id}")
        await tab.sit()
        onlooker = await browse("Onlooker", f"table/{table.id}")
        await expect(onlooker.page.locator(".seats")).to_contain_text("Gone")
        if page == "closed":
            await close_page(tab)
        await let_the_clock_play(table, 1)
        told = expect(onlooker.notice).to_contain_text("Gone missed two rounds in a row")
        await asyncio.gather(told, let_the_clock_play(table, 2))
        if page == "open":
            await expect(note(tab)).to_contain_text("lost your seat")
            await close_page(tab)
        else:
            await eventually(lambda: is_unlisted(host, table), timeout=60)

        await tab.page.goto(stack.public_url)
        story = (
            "Fast: You missed two rounds in a row and lost your seat. "
            f"Your stack of {await stack_after(host, table, 2):,} went back to your wallet. "
            f"Round 1 {TIMED_OUT} {await result_of(host, table, 1)} "
            f"Round 2 {TIMED_OUT} {await result_of(host, table, 2)}"
        )
        await expect(note(tab).locator("p")).to_have_text(story)
        twin = await browse(at=f"table/{table.id}", beside=tab)
        await twin.click("Round 1")
        await expect(twin.dialog).to_contain_text(f"{table.id}-1")
        await tab.click("Got it")
        await expect(note(twin)).to_have_count(0)

        await tab.page.reload()
        has_heard = "m => m.myTables()?.lost.length"
        await eventually(lambda: tab.run("turn/places.js", has_heard), timeout=60)
        await expect(note(tab)).to_have_count(0)


async def is_unlisted(host, table):
    return (await host.listing(table.id)).seated < 2


async def test_a_submit_made_offline_is_told_to_have_come_too_late(client, browse):
    async with seated(client, 1, time_limit=1) as ((host,), (table,)):
        tab = await browse("Tunnel", f"table/{table.id}")
        line = await Line.of(tab, dies_after=lambda frame: "houseWayLow" in frame)
        await tab.sit()
        await let_the_clock_play(table, 1)
        await tab.submit_house_way()
        await expect(tab.prompt).to_have_text("Submitting…")
        await line.reconnect()
        await expect(note(tab)).to_contain_text("Round 1 ended before your Submit arrived")
        await tab.page.reload()
        await expect(note(tab)).to_contain_text(await result_of(host, table, 1))


async def lost_places(player):
    return (await player.call(player.connection.lobby.ListMyTables, ListMyTablesRequest())).lost


async def test_a_new_device_tells_of_a_lost_seat_only_if_it_is_recent(stack, client, browse):
    player = await client.sign_up("Two devices", "long enough")
    async with seated(client, 1) as (_, (table,)):
        await player.table(table.id).sit()
        await admin(stack, "remove", player.id, "--table", table.id)
        await eventually(lambda: lost_places(player), timeout=60)
    today, next_week = await browse(), await browse()
    await today.sign_in("Two devices", "long enough")
    await expect(note(today)).to_contain_text("An operator took you off this table.")

    await next_week.return_after(days=7)
    await next_week.sign_in("Two devices", "long enough")
    await eventually(lambda: next_week.run("turn/places.js", "m => m.myTables()?.lost.length"))
    assert await next_week.run("away/notes.js", "m => m.unreadNotes()") == []


class TestWithShortClocks:
    @pytest.fixture(scope="class")
    @classmethod
    async def stack(cls, start_page_stack, tmp_path_factory):
        game_file = tmp_path_factory.mktemp("short") / "game.toml"
        game_file.write_text("[seconds]\noffer_hold = 1\nidle_seat = 1\nabsence = 5\n")
        env = NO_SIGN_IN_LIMITS | {"PAIGOW_GAME_FILE": str(game_file)}
        async with start_page_stack(env=env) as stack:
            yield stack

    async def test_an_idle_seat_a_lapsed_offer_and_an_absence_are_each_explained(
        self, client, browse
    ):
        async with seated(client, 1, seats=2) as ((host,), (table,)):
            idler = await browse("Idler", f"table/{table.id}")
            await idler.sit()
            await idler.click("Your seat", "Sit out")
            waiter = await browse("Waiter", f"table/{table.id}")
            await waiter.click("Wait for a seat")
            await expect(note(idler)).to_contain_text("you sat out or were short of chips")
            await expect(note(idler)).to_contain_text("Your stack of 6,000 went back")
            await expect(note(waiter)).to_contain_text("Your place on the waiting list lapsed")
            await waiter.page.reload()
            await waiter.click("Got it")

            await waiter.sit()
            address = waiter.page.url
            await close_page(waiter)
            await table.until(lambda: not table.view.seats[1].player_id)
            await eventually(lambda: is_unlisted(host, table), timeout=60)
            await waiter.page.goto(address)
            await expect(note(waiter)).to_contain_text("You were away too long and lost your seat")
