"""What the page is told unasked, and how it asks a gateway that cannot tell it."""

from playwright.async_api import expect

from tests.support.playing import seated
from tests.support.waiting import eventually
from tests.system.browser.line import Line
from tests.system.browser.tabs import play_round

# The gateway refuses a name that it does not know, as an older one refuses these.
WITHOUT_WATCHES = """
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) {
        send.call(this, frame.replace("Gateway/Watch", "Gateway/Unknown"));
    };
"""


async def until_ledger_shows(tab):
    # The idle look, after half a minute, must not be what finds it.
    await eventually(lambda: tab.run("room/wallet.js", "m => m.knownBalance()?.rounds"), timeout=20)


async def test_a_seated_page_asks_for_nothing_and_misses_nothing_while_away(client, browse):
    async with seated(client, 1) as ((other,), tables):
        tab = await browse("Told", f"table/{tables[0].id}")
        await tab.sit()
        line = await Line.of(tab)
        await expect(tab.page.locator(".seat", has_text="Player 1")).to_be_visible()
        await expect(tab.page.locator(".wallet")).to_contain_text("100,000")
        tab.sent.clear()
        await play_round(tab, tables)
        await until_ledger_shows(tab)
        calls = {frame.get("call", "").partition("/")[2] for frame in tab.sent}
        assert calls.isdisjoint({"GetBalance", "GetPlayers", "GetMaintenance", "GetRound"})

        line.is_dead = True
        await other.upgrade("Signed up unseen", "long enough")
        await line.reconnect()
        await expect(tab.page.locator(".seat", has_text="Signed up unseen")).to_be_visible()


async def test_the_page_asks_for_itself_at_an_older_gateway(client, browse):
    async with seated(client, 1, title="Of old") as (_, tables):
        tab = await browse()
        await tab.page.add_init_script(WITHOUT_WATCHES)
        await tab.page.reload()
        await tab.enter_as("Asks")
        await tab.page.get_by_role("link", name="Of old").click()
        await tab.sit()
        await play_round(tab, tables)
        await until_ledger_shows(tab)
        assert "LobbyService/WatchTables" in {frame.get("call") for frame in tab.sent}
