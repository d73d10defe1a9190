"""The room's lists, and its ways to a seat."""

from playwright.async_api import expect

from tests.support.playing import seated
from tests.support.waiting import eventually
from tests.system.browser.page_state import stop_time


def way(tab, name):
    return tab.page.locator(".way", has_text=name)


async def go_to_room(tab):
    await tab.page.locator(".brand").click()
    await expect(tab.page.locator(".my-tables .listing")).to_have_count(1)


async def test_a_table_against_bots_is_private_and_another_seat_is_asked_about(client, browse):
    tab = await browse("Practising")
    await way(tab, "Play against bots").click()
    await expect(tab.page.locator(".seat .bot-label")).to_have_count(3)
    practice, stranger = tab.page.url, await client.guest("Stranger")
    assert not [each async for each in stranger.tables() if each.table_id in practice]

    await go_to_room(tab)
    await way(tab, "Quick seat").click()
    await expect(tab.dialog).to_contain_text("You already have a seat")
    await tab.dialog.get_by_role("link").click()
    await expect(tab.page).to_have_url(practice)
    await go_to_room(tab)
    await way(tab, "Play against bots").click()
    await tab.click("Take another seat")
    await expect(tab.own_seat).to_be_visible()
    assert tab.page.url != practice


async def test_quick_seat_leads_back_to_a_running_hand_which_the_room_shows(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Wanderer", f"table/{table.id}")
        await tab.sit()
        await go_to_room(tab)
        await tab.page.reload()
        await table.deal()
        await expect(tab.page.locator(".my-tables .listing")).to_contain_text("Your turn")
        await way(tab, "Quick seat").click()
        await expect(tab.notice).to_contain_text("did not buy in again")
        await tab.hand()
        assert tab.page.url.endswith(table.id)


async def test_an_empty_wallet_opens_no_table_and_is_told_where_the_chips_are(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("All in", f"table/{table.id}")
        await tab.click("Buy-in…")
        await tab.dialog.get_by_label("Chips to bring").fill("100000")
        await tab.page.keyboard.press("Enter")
        await expect(tab.own_seat.locator(".stack")).to_have_text("Stack 100,000")
        await tab.click("Your seat", "Top up")
        await expect(tab.dialog).to_contain_text("has 0 chips. Another 100,000 are at tables.")
        await tab.click("Close")
        await go_to_room(tab)
        for name in ("Play against bots", "Play with friends"):
            await way(tab, name).click()
            await tab.click("Take another seat")
            await expect(tab.notice).to_contain_text("0 chips. Any others are at your tables")
        assert "LobbyService/CreateTable" not in str(tab.sent)


async def test_a_private_table_is_in_its_makers_room_before_they_sit(browse):
    tab = await browse("Maker")
    await tab.click("New table")
    await tab.page.get_by_label("Title").fill("Not yet sat at")
    await tab.page.get_by_label("Private").check()
    await tab.click("Open the table")
    await expect(tab.page.locator(".felt")).to_be_visible()
    await go_to_room(tab)
    await expect(tab.page.locator(".my-tables .listing")).to_contain_text("Not yet sat at")


async def test_a_double_click_opens_the_table_that_it_began_on_and_takes_no_seat(client, browse):
    host = await client.guest("Host")
    aimed = await host.create_table("Aimed at")
    tab = await browse("Clicker")
    row, mouse = tab.page.locator(".listing", has_text="Aimed at"), tab.page.mouse
    await row.scroll_into_view_if_needed()
    box = await row.bounding_box()
    # Time stands still between the two clicks, however long the new table takes to arrive.
    await stop_time(tab)
    await mouse.click(box["x"] + 30, box["y"] + box["height"] / 2)
    newer = await host.create_table("Pushed in")
    await eventually(lambda: newer.table_id in str(tab.frames))
    await tab.page.evaluate("() => {}")
    await mouse.down(click_count=2)
    await mouse.up(click_count=2)
    await expect(tab.page.get_by_role("heading", name="Aimed at")).to_be_visible()
    await tab.page.clock.resume()

    await tab.page.locator(".brand").click()
    await expect(tab.page.locator(".listing", has_text="Pushed in")).to_be_visible()
    await row.get_by_role("link").click()
    await tab.page.locator(".empty-seat").first.hover()
    await mouse.down(click_count=2)
    await mouse.up(click_count=2)
    await tab.say("Only watching")
    await expect(tab.page.locator(".chat-line")).to_be_visible()
    assert not any(seat.player_id for seat in (await host.table(aimed.table_id).fetch()).view.seats)
