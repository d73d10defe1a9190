"""What a player is told of an operator's acts."""

import asyncio

from playwright.async_api import expect

from tests.support.playing import seated
from tests.system.browser.operators import admin
from tests.system.browser.tabs import PHONE


async def test_maintenance_and_a_closed_table_are_explained_in_both_languages(
    stack, client, browse
):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Lan", f"table/{table.id}", locale="vi-VN", device=PHONE)
        await tab.sit()
        await admin(stack, "maintenance", "on")
        try:
            await tab.click("Chia bài")
            await expect(tab.prompt).to_contain_text("Tạm ngừng chia bài để bảo trì.")
            await tab.click("English")
            await expect(tab.prompt).to_contain_text("Dealing is paused for maintenance.")
        finally:
            await admin(stack, "maintenance", "off")
        await expect(tab.prompt).not_to_contain_text("maintenance")
        told = expect(tab.notice).to_contain_text("An operator closed this table.")
        await asyncio.gather(told, admin(stack, "close", table.id))
