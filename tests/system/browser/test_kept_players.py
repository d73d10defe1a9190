"""A guest's token is the only way to their chips, so the browser never drops one unasked."""

from playwright.async_api import expect

from tests.support.playing import seated
from tests.system.browser.operators import admin
from tests.system.browser.tabs import play_round

ANOTHER = "Be someone else in this tab"
COUNT_REQUESTS_TO_PERSIST = """navigator.storage.persist = async () => {
    localStorage.requests = Number(localStorage.requests ?? 0) + 1;
    return false;
}"""
FILL_STORAGE = "() => { Storage.prototype.setItem = () => { throw new Error('Full'); }; }"


async def player_id(tab):
    return await tab.run("net/session.js", "m => m.myId()")


async def switch(tab, name):
    await tab.page.locator(".kept-players button", has_text=name).click()
    await expect(tab.page.locator(".account")).to_have_text(name)


async def test_every_guest_of_a_closed_tab_is_kept_with_their_own_mutes(client, browse):
    async with seated(client, 1) as (_, (table,)):
        await table.say("Hello")
        first = await browse("An", f"table/{table.id}")
        second = await browse(at=f"table/{table.id}", beside=first)
        await second.click("An", ANOTHER)
        await second.enter_as("Bình")
        binh = await player_id(second)
        await second.click("Mute Player 1")
        await expect(second.page.locator(".chat-line")).to_have_count(0)
        await second.click("Bình", ANOTHER)
        await second.enter_as("Chi")
        await expect(second.page.locator(".chat-line")).to_have_count(1)
        await second.page.close()

        await first.page.reload()
        await expect(first.page.locator(".chat-line")).to_have_count(1)
        await first.click("An")
        await expect(first.dialog.locator(".kept-players bdi")).to_have_text(["Bình", "Chi"])
        await switch(first, "Bình")
        assert await player_id(first) == binh
        await expect(first.button("Unmute Player 1")).to_be_visible()
        third = await browse(beside=first)
        await expect(third.page.locator(".account")).to_have_text("Bình")


async def test_a_guest_is_warned_before_signing_out_and_the_others_stay(browse):
    tab = await browse("Stays")
    await tab.click("Stays", ANOTHER)
    await tab.enter_as("Goes")
    await tab.click("Goes", "Sign out")
    await expect(tab.dialog).to_contain_text("can never come back to these chips")
    await tab.click("Sign out and lose the chips")
    await expect(tab.page.locator(".welcome .kept-players bdi")).to_have_text(["Stays"])
    await switch(tab, "Stays")


async def test_a_player_whose_storage_was_cleared_under_the_tab_is_kept_again(browse):
    tab = await browse("Wiped")
    await expect(tab.page.locator(".wallet")).to_contain_text("100,000")
    await tab.page.evaluate("() => localStorage.clear()")
    await tab.click("Wiped", ANOTHER)
    await switch(tab, "Wiped")


async def test_a_banned_guest_is_told_why_and_comes_back_when_the_ban_is_lifted(stack, browse):
    tab = await browse("Outlaw")
    outlaw = await player_id(tab)
    await admin(stack, "ban", outlaw)
    await expect(tab.page.locator(".welcome")).to_contain_text("An operator has banned Outlaw.")
    later = await browse(beside=tab)
    await tab.page.close()
    await later.page.get_by_role("button", name="Banned · try again").click()
    await expect(later.notice).to_have_text("An operator has banned this player.")

    await admin(stack, "ban", outlaw, "--lift")
    await switch(later, "Outlaw")
    assert await player_id(later) == outlaw
    await expect(later.page.locator(".wallet")).to_contain_text("100,000")


async def test_a_guest_who_has_played_is_offered_an_account_and_storage_is_asked_to_last(
    stack, client, browse
):
    async with seated(client, 1) as (_, tables):
        # Only a secure origin can ask, and this machine's own address is one.
        tab = await browse(at=f"{stack.url}/#/table/{tables[0].id}")
        await tab.page.add_init_script(COUNT_REQUESTS_TO_PERSIST)
        await tab.page.reload()
        await tab.enter_as("Keen")
        await tab.sit()
        assert await tab.page.evaluate("() => localStorage.requests") is None
        for _ in range(3):
            await play_round(tab, tables)
        await expect(tab.page.locator(".account.at-risk")).to_be_visible()
        assert await tab.page.evaluate("() => localStorage.requests") == "1"

        await tab.page.locator(".brand").click()
        offer = tab.page.locator(".account-offer")
        await expect(offer).to_contain_text("may clear them after a week")
        await tab.click("Not now")
        await tab.page.reload()
        await expect(tab.page.locator(".wallet")).not_to_contain_text("…")
        await expect(offer).to_have_count(0)


async def test_a_guest_whom_the_browser_cannot_keep_is_told_at_once_and_may_decline(browse):
    tab = await browse()
    await tab.page.evaluate(FILL_STORAGE)
    await tab.enter_as("Fleeting")
    offer = tab.page.locator(".account-offer")
    await expect(offer).to_contain_text("chips are lost when the tab closes")
    await tab.click("Not now")
    await expect(offer).to_have_count(0)
