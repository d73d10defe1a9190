"""Signing up, in and out, and what the forms say."""

import json
import time

import pytest
from playwright.async_api import expect

from paigow_api import Refusal
from tests.support.playing import seated
from tests.support.waiting import eventually
from tests.system.browser.line import Line
from tests.system.browser.tabs import PHONE

PASSWORD = "long enough"
COVERED = """banner => {
    const [own, range] = [banner.getBoundingClientRect(), new Range()];
    return [...document.querySelectorAll(".tool .icon, .way-back")].filter(part => {
        range.selectNodeContents(part);
        const { left, top, right, bottom } = range.getBoundingClientRect();
        return left < own.right && right > own.left && top < own.bottom && bottom > own.top;
    }).map(part => part.closest("a, button").textContent);
}"""


async def refresh_token(tab):
    return await tab.page.evaluate("() => JSON.parse(localStorage['paigow/session']).refreshToken")


async def until_ended(client, token):
    async def has_ended():
        try:
            await client.resume(token)
        except Refusal as refusal:
            return refusal.reason == "SESSION_ENDED"

    await eventually(has_ended, timeout=60)


async def test_signing_out_leaves_every_seat_and_waiting_list_and_every_tab(client, browse):
    await client.sign_up("Leaver", PASSWORD)
    async with seated(client, 1) as (_, (table,)), seated(client, seats=2) as (_, (full, _)):
        tab = await browse(at=f"table/{table.id}")
        await tab.sign_in("Leaver", PASSWORD)
        await tab.sit()
        other = await browse(at=f"table/{full.id}", beside=tab)
        await other.click("Wait for a seat")
        await full.until(lambda: full.view.waiting)
        await table.until(lambda: table.view.seats[1].player_id)
        token = await refresh_token(tab)

        await other.click("Leaver", "Sign out", "Sign out")
        await expect(tab.page.locator(".welcome")).to_be_visible()
        await table.until(lambda: not table.view.seats[1].player_id)
        await full.until(lambda: not full.view.waiting)
        await until_ended(client, token)


async def test_with_the_server_down_the_header_is_in_reach_and_signing_out_is_at_once(
    stack, client, browse
):
    await client.sign_up("Hurried", PASSWORD)
    async with seated(client, 1) as (_, (table,)):
        tab = await browse(at=f"table/{table.id}", device=PHONE)
        await tab.sign_in("Hurried", PASSWORD)
        await tab.sit()
        await table.until(lambda: table.view.seats[1].player_id)
        token = await refresh_token(tab)
        await stack.kill("gateway")
        try:
            await expect(tab.banner).to_be_visible()
            assert await tab.banner.evaluate(COVERED) == []
            await tab.page.locator(".brand").click()
            await expect(tab.page.locator(".way-back")).to_be_visible()
            assert await tab.banner.evaluate(COVERED) == []
            await tab.click("Hurried", "Sign out", "Sign out")
            await expect(tab.page.locator(".welcome")).to_be_visible()
            await tab.page.goto("about:blank")
        finally:
            await stack.start("gateway")

        # The next visit tells the server.
        later = await browse(beside=tab)
        await expect(later.page.locator(".welcome")).to_be_visible()
        await table.until(lambda: not table.view.seats[1].player_id)
        await until_ended(client, token)


async def test_a_sign_out_that_is_told_late_leaves_alone_a_seat_that_another_device_plays(
    client, browse
):
    await client.sign_up("Roamer", PASSWORD)
    async with seated(client, 1) as (_, (taken_up,)), seated(client, 1) as (_, (forgotten,)):
        laptop = await browse(at=f"table/{forgotten.id}")
        await laptop.sign_in("Roamer", PASSWORD)
        await laptop.sit()
        await laptop.page.evaluate("id => location.hash = `#/table/${id}`", taken_up.id)
        await expect(laptop.own_seat).to_have_count(0)
        await laptop.sit()
        await taken_up.until(lambda: taken_up.view.seats[1].cut_commitment)
        token = await refresh_token(laptop)
        line = await Line.of(laptop, dies_after=lambda frame: "seats" in frame)
        await expect(laptop.page.locator(".account")).to_have_text("Roamer")
        await eventually(lambda: line.is_dead)
        await laptop.click("Roamer", "Sign out", "Sign out")

        laptops = taken_up.view.seats[1].cut_commitment
        phone = await browse(at=f"table/{taken_up.id}", device=PHONE)
        await phone.sign_in("Roamer", PASSWORD)
        await taken_up.until(lambda: taken_up.view.seats[1].cut_commitment != laptops)
        await laptop.page.clock.set_system_time(time.time() + 60)
        await line.reconnect()
        await until_ended(client, token)
        await forgotten.until(lambda: not forgotten.view.seats[1].player_id)
        await taken_up.deal()
        await phone.hand()


async def test_a_sign_up_shows_in_other_tabs_and_to_other_players(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Nobody yet", f"table/{table.id}")
        await tab.sit()
        twin = await browse(at=f"table/{table.id}", beside=tab)
        await expect(twin.own_seat.locator(".guest-mark")).to_be_visible()
        watcher = await browse("Watcher", f"table/{table.id}")
        await expect(watcher.page.locator(".seat", has_text="Nobody yet")).to_be_visible()

        await tab.click("Nobody yet", "Sign up")
        await tab.dialog.get_by_label("Your name").fill("Somebody")
        await tab.dialog.get_by_label("New password").fill(PASSWORD)
        await tab.page.keyboard.press("Enter")
        await expect(twin.own_seat).to_contain_text("Somebody")
        await expect(twin.own_seat.locator(".guest-mark")).to_have_count(0)
        await twin.click("Somebody")
        await expect(twin.button("Change password")).to_be_visible()

        seat = watcher.page.locator(".seat", has_text="Somebody")
        await expect(seat).to_be_visible()
        await expect(seat.locator(".guest-mark")).to_have_count(0)


async def test_whoever_types_an_accounts_name_may_sign_in_or_be_a_guest(client, browse):
    await client.sign_up("Hoa Sen", PASSWORD)
    tab = await browse(device={"viewport": {"width": 640, "height": 360}})
    await tab.page.get_by_label("Your name").fill("hoa sen")
    await tab.page.keyboard.press("Enter")
    await expect(tab.button("Play as a guest")).to_be_in_viewport()
    await expect(tab.text("An account has this name.")).to_be_visible()
    await tab.page.get_by_label("Your name").fill("hoa sen 2")
    await expect(tab.text("An account has this name.")).to_have_count(0)
    await tab.page.get_by_label("Your name").fill("hoa sen")
    await tab.click("Play", "Play as a guest", "hoa sen", "Be someone else in this tab")

    await tab.page.get_by_label("Your name").fill("hoa sen")
    await tab.click("Play", "Sign in to this account")
    await expect(tab.dialog.get_by_label("Password")).to_be_focused()
    await tab.page.keyboard.type(f"{PASSWORD}\n")
    await expect(tab.page.locator(".account")).to_have_text("Hoa Sen")


async def test_a_password_can_be_shown_and_a_refusal_names_the_forms_own_field(client, browse):
    await client.sign_up("Forgetful", PASSWORD)
    tab = await browse()
    await tab.sign_in("Forgetful", PASSWORD)
    await tab.click("Forgetful", "Change password")
    old, new = (tab.dialog.get_by_label(f"{age} password") for age in ("Current", "New"))
    await old.fill("not this one")
    await new.fill("longer still")
    await tab.dialog.get_by_role("button", name="Show").first.click()
    await expect(old).to_have_attribute("type", "text")
    await expect(old).to_have_value("not this one")
    await expect(new).to_have_attribute("type", "password")
    await tab.dialog.get_by_role("button", name="Hide").click()
    await expect(old).to_have_attribute("type", "password")
    await tab.click("Change password")
    await expect(tab.notice).to_have_text("The current password is wrong.")

    await tab.click("Close")
    await tab.page.locator(".all-tables .section-head button").click()
    await tab.dialog.locator("[name=title]").fill("x" * 200)
    await tab.page.keyboard.press("Enter")
    await expect(tab.notice).to_contain_text("A title can have up to 60 characters")


@pytest.mark.parametrize("link", ["How to play", "Rules"])
async def test_reading_the_rules_keeps_a_newcomers_invitation(client, browse, link):
    listing = await (await client.guest("Host")).create_table("Fridays", private=True)
    tab = await browse(at=f"join/{listing.invitation}")
    await tab.page.get_by_role("link", name=link).click()
    await expect(tab.page.locator("main.rules")).to_be_visible()
    await tab.page.reload()
    await tab.page.get_by_role("link", name="Back to your invitation").click()
    await tab.enter_as("Invited")
    await expect(tab.page.get_by_role("heading", level=1)).to_have_text("Fridays")


async def test_a_new_password_ends_a_copied_token_in_every_tab_though_its_answer_is_lost(
    client, browse
):
    await client.sign_up("Wary", PASSWORD)
    tab = await browse()
    await tab.sign_in("Wary", PASSWORD)
    # This tab hears nothing from the other, like one that the browser has frozen.
    twin = await browse(beside=tab)
    await twin.page.add_init_script(
        "addEventListener('storage', e => e.stopImmediatePropagation())"
    )
    await twin.page.reload()
    copy = await refresh_token(tab)

    def is_the_answer(frame):
        changes = [sent for sent in requests if sent.get("call") == "LobbyService/ChangePassword"]
        return changes and json.loads(frame).get("id") == changes[0]["id"]

    requests = []
    line = await Line.of(tab, holds=is_the_answer, on_request=requests.append)
    await tab.click("Wary", "Change password")
    await tab.dialog.get_by_label("Current password").fill(PASSWORD)
    await tab.dialog.get_by_label("New password").fill("longer still")
    await tab.page.keyboard.press("Enter")
    await eventually(line.is_holding)
    await line.reconnect()
    await expect(tab.notice).to_contain_text("Your password has changed.")
    await until_ended(client, copy)
    assert (await client.sign_in("Wary", "longer still")).name == "Wary"

    async def twins_new_token():
        # The gateway learns of an ended session a moment after the lobby.
        await twin.run("net/calls.js", "m => m.call('LobbyService/ListMyTables').then(() => true)")
        script = "() => JSON.parse(sessionStorage['paigow/session']).refreshToken"
        return (token := await twin.page.evaluate(script)) != copy and token

    own = await eventually(twins_new_token)
    await expect(twin.page.locator(".account")).to_have_text("Wary")
    assert (await client.resume(own)).refresh_token == await refresh_token(tab)


async def test_players_whose_names_only_look_alike_are_tagged(client, browse):
    first, second = [await client.guest(name) for name in ("Đỗ Hòa", "\u00d0ỗ Ho\u0430\u0300")]
    listing = await first.create_table(private=True)
    for player in (first, second):
        await player.accept_invitation(listing.invitation)
        await player.table(listing.table_id, cuts=False).sit()
    tab = await browse("Onlooker", at=f"join/{listing.invitation}")
    for player in (first, second):
        await expect(tab.page.locator(".seat", has_text=f"#{player.id[-2:]}")).to_have_count(1)
