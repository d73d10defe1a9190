"""Words and choices that were true a while ago give way to those that are true now."""

import re

from playwright.async_api import expect

from tests.support.playing import deal, seated
from tests.system.browser.page_state import change_table, go_offline

KEEP_AN_OLD_NOTE = """module => module.keepNote("wait",
    { tableId: "T", title: "Old", atMs: new Date(2020, 2, 4, 17, 5).getTime(), wait: true })"""


async def test_the_seats_dialogs_offer_nothing_once_it_is_going_or_gone(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Leaving", f"table/{table.id}")
        await tab.sit()
        twin = await browse(at=f"table/{table.id}", beside=tab)
        await deal([table])
        await twin.click("Your seat", "Top up")
        await tab.click("Your seat", "Stand up", "Your seat")
        bodies = [each.dialog.locator(".dialog-body") for each in (tab, twin)]
        for body in bodies:
            await expect(body).to_have_text("You stand up after this round.")
        await table.submit(table.hand.house_way_low)
        for body in bodies:
            await expect(body).to_have_text("You no longer have a seat at this table.")
        await expect(tab.page.locator(".review")).to_contain_text("he house way")


async def test_offline_a_hand_past_its_deadline_says_so_and_can_be_submitted(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Tunnel", f"table/{table.id}")
        await tab.sit()
        await tab.click("Deal", "House way")
        await go_offline(tab)
        await change_table(tab, "table => table.view.deadlineMs = 1")
        await expect(tab.prompt).to_contain_text("Time is up, unless the server was down")
        await expect(tab.button("Submit")).to_be_enabled()
        await tab.page.get_by_role("link", name="Rules").click()
        await expect(tab.page.locator(".way-back strong")).to_have_text("Time may be up")


async def test_an_old_note_says_when_it_happened(browse):
    tab = await browse("Returner")
    await tab.run("away/notes.js", KEEP_AN_OLD_NOTE)
    await expect(tab.page.locator(".away")).to_contain_text(re.compile(r"Old: \(Mar 4.*5:05"))


async def test_a_note_made_before_the_tables_title_came_shows_that_title(client, browse):
    async with seated(client, 1, title="Late title") as (_, (table,)):
        tab = await browse("Early", f"table/{table.id}")
        note = f'{{ tableId: "{table.id}", title: "", atMs: Date.now(), wait: true }}'
        await tab.run("away/notes.js", f'module => module.keepNote("wait", {note})')
        await expect(tab.page.locator(".away")).to_contain_text("Late title:")
