"""Changes the page's own state, to hold still what is brief or rare."""

from playwright.async_api import expect

HOLD_BUBBLES = "table => table.chat.forEach(line => line.atMs += 600_000)"


async def change_table(tab, change):
    """Calls `change(table)` in the page. It lasts until the server next sends that part."""
    await tab.run("table/visit.js", f"module => ({change})(module.currentTable())")
    await tab.run("ui/dom.js", "module => module.redraw()")


async def stop_time(tab):
    """Pauses the page's clock. It is fixed first, since it cannot pause at a moment now past."""
    clock, now = tab.page.clock, await tab.page.evaluate("() => Math.ceil(Date.now() / 1000)")
    await clock.set_fixed_time(now)
    await clock.pause_at(now)
    await clock.set_system_time(now)


async def go_offline(tab):
    """Closes the tab's socket at its next call, and lets no other connect."""
    break_sockets = """module => {
        WebSocket.prototype.send = function () { this.close() };
        window.WebSocket = class extends WebSocket {
            constructor(url) { super(`${url}/nowhere`) }
        };
        module.followBalance();
    }"""
    await tab.run("room/wallet.js", break_sockets)
    await expect(tab.banner).to_be_visible()
