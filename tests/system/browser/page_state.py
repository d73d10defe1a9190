"""Changes a table in the page's own state, to hold still what is brief or rare."""

HOLD_BUBBLES = "table => table.chat.forEach(line => line.atMs += 600_000)"


async def change_table(tab, change):
    """Calls `change(table)` in the page. It lasts until the server next sends that part."""
    await tab.run("table/visit.js", f"module => ({change})(module.currentTable())")
    await tab.run("ui/dom.js", "module => module.redraw()")
