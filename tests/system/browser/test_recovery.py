"""Coming back to the same seat, cards and arrangement."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.support.playing import seated
from tests.system.browser.tabs import finish_round


async def rearranged(tab):
    await tab.cards.nth(1).click()
    await tab.cards.nth(4).click()
    return await tab.hand()


async def test_a_reload_returns_to_the_same_seat_cards_and_arrangement(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Reloader", f"table/{table.id}")
        await tab.click("Seat 5 None", "Deal")
        arrangement = await rearranged(tab)
        await tab.page.reload()
        assert await tab.hand() == arrangement
        await expect(tab.own_seat.locator(".seat-number")).to_have_text("Seat 5")

        await tab.page.get_by_role("link", name="Rules").click()
        await expect(tab.page.get_by_role("row", name="Full house 3× 2× 1×")).to_be_visible()
        await tab.page.get_by_role("link", name="Your turn").click()
        assert await tab.hand() == arrangement


async def test_play_with_bots_goes_on_after_every_service_is_killed(stack, browse):
    services = ("gateway", "table", "lobby", "settlement")
    tab = await browse("Survivor")
    await tab.page.get_by_role("button", name="Play against bots").click()
    await expect(tab.page.locator(".seat .stack", has_text="30,000")).to_have_count(4)
    await tab.click("Deal")
    arrangement = await rearranged(tab)
    for service in services:
        await stack.kill(service)
    try:
        await expect(tab.banner).to_contain_text("Reconnecting")
    finally:
        await asyncio.gather(*map(stack.start, services))
    await expect(tab.banner).to_have_count(0)
    assert await tab.hand() == arrangement

    table_id = tab.page.url.rpartition("/")[2]
    await tab.submit_house_way()
    await tab.showdown_of(f"{table_id}-1")
    await tab.click("Deal")
    await expect(tab.page.locator(".state.done")).to_have_count(3)


async def test_a_submit_while_the_table_service_is_down_lands_when_it_is_back(
    stack, client, browse
):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Hasty", f"table/{table.id}")
        await tab.sit()
        await tab.click("Deal", "House way")
        await stack.kill("table")
        try:
            await expect(tab.banner).to_be_visible()
            await tab.click("Submit")
            await expect(tab.prompt).to_have_text("Submitting…")
        finally:
            await stack.start("table")
        await finish_round(tab, [table], 1)
        await expect(tab.banner).to_have_count(0)


async def test_a_phone_that_slept_drops_its_silent_socket_and_catches_up(stack, client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse(at=f"table/{table.id}")
        await tab.page.clock.install()
        await tab.page.reload()
        await tab.enter_as("Sleeper")
        await tab.sit()
        await tab.click("Deal")
        arrangement = await rearranged(tab)
        # To the page this is a waking phone: time has jumped, and the socket is open but dead.
        stack.freeze("gateway")
        try:
            await tab.page.clock.fast_forward("02:00")
            await expect(tab.banner).to_be_visible()
        finally:
            stack.thaw("gateway")
        await table.submit(table.hand.house_way_low)
        await expect(tab.page.locator(".state.done")).to_have_count(1)
        await expect(tab.banner).to_have_count(0)
        assert await tab.hand() == arrangement
        # The countdown follows the server's clock, not this device's.
        assert int(await tab.page.get_by_role("timer").inner_text()) > 300 - 120


@pytest.mark.timeout(600)
async def test_seven_tabs_of_one_browser_are_one_player_or_seven(client, browse):
    table_id = (await (await client.guest("Host")).create_table(seats=7)).table_id
    tabs = [await browse("Tab 1", f"table/{table_id}")]
    await tabs[0].sit()
    tabs += [await browse(at=f"table/{table_id}", beside=tabs[0]) for _ in range(6)]
    for number, tab in enumerate(tabs[1:], 2):
        await expect(tab.own_seat).to_contain_text("Tab 1")
        await tab.click("Tab 1", "Be someone else in this tab")
        await tab.enter_as(f"Tab {number}")
        await tab.sit()
    await tabs[6].page.reload()
    await tabs[0].page.reload()
    await tabs[6].click("Deal")
    hands = [await tab.hand() for tab in tabs]
    assert len({card for hand in hands for card in hand}) == 49
    for tab in tabs:
        await tab.submit_house_way()
    for number, tab in enumerate(tabs, 1):
        await tab.showdown_of(f"{table_id}-1")
        await expect(tab.own_seat).to_contain_text(f"Tab {number}")
