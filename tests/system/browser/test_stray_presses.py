"""A press that was meant for one control never acts on another that has taken its place."""

import pytest
from playwright.async_api import expect

from tests.support.playing import seated
from tests.system.browser.page_state import stop_time
from tests.system.browser.tabs import DESKTOP, PHONE, finish_round

KEEP_TWO_NOTES = """module => ["A", "B"].forEach(tableId =>
    module.keepNote("wait", { tableId, title: "", atMs: Date.now(), wait: true }))"""
KEEP_TWO_REPORTS = "m => ['foreign', 'off'].forEach(why => m.reportLeftOut(why, 'T-1'))"


async def calls_made(tab, call):
    """Counts them once a later call has been answered."""
    await tab.run("room/wallet.js", "module => module.fetchBalance()")
    return sum(frame.get("call") == call for frame in tab.sent)


async def test_a_key_acts_on_a_control_only_once_the_player_can_have_seen_it(client, browse):
    async with seated(client, 1) as (_, tables):
        tab = await browse("Hasty", f"table/{tables[0].id}")
        keyboard, clock = tab.page.keyboard, tab.page.clock
        await tab.sit()
        await tab.click("Deal", "House way")
        await stop_time(tab)
        await tab.button("Submit").focus()
        await keyboard.down("Enter")
        await finish_round(tab, tables, 1)
        await expect(tab.button("Deal")).to_be_focused()
        await keyboard.press("Space")
        await clock.run_for(1000)
        # The key has been held all along.
        await keyboard.down("Enter")
        await keyboard.up("Enter")
        assert await calls_made(tab, "TableService/Deal") == 1

        await tab.click("Your seat")
        await tab.button("Top up").press("Enter")
        await expect(tab.dialog.get_by_label("Chips to bring")).to_be_focused()
        await keyboard.press("Enter")
        assert await calls_made(tab, "TableService/TopUp") == 0
        await keyboard.press("Escape")

        await clock.resume()
        await clock.fast_forward(1000)
        await tab.button("Deal").press("Enter")
        await expect(tab.cards.first).to_be_focused()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_a_double_click_acts_on_one_thing(client, browse, device):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Clicker", f"table/{table.id}", device=device)
        await tab.sit()
        await tab.run("away/notes.js", KEEP_TWO_NOTES)
        await tab.run("cut/reports.js", KEEP_TWO_REPORTS)
        for bar in (tab.page.locator(".away"), tab.report):
            for left in (1, 0):
                await bar.locator("button").last.dblclick()
                await expect(bar).to_have_count(left)
                await expect(tab.dialog).to_have_count(0)

        await tab.button("Your seat").dblclick()
        await tab.click("Close", "Deal")
        first, second, *rest = await tab.hand()
        await tab.cards.first.dblclick()
        await expect(tab.cards.first).to_have_attribute("aria-pressed", "false")
        # A phone counts quick taps on neighbours as a double-click.
        await tab.cards.first.click()
        await tab.cards.nth(1).hover()
        await tab.page.mouse.down(click_count=2)
        await tab.page.mouse.up(click_count=2)
        assert await tab.hand() == [second, first, *rest]
