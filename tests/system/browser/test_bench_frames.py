"""Holds what `paigow bench --clients page` sends to what a real page sends at the same table."""

import asyncio
import contextlib
import json
from collections import Counter
from types import SimpleNamespace

from paigow_tools.bench.pages import socket
from paigow_tools.bench.pages.page import Page, PlayedTable
from paigow_tools.bench.tally import MoveCounter, Score
from tests.system.browser.line import Line

NEVER = 3600
# It submits at once, and clicks Deal only when the test says so.
PACE = SimpleNamespace(seconds_to_submit=lambda *_: 0, seconds_to_deal=lambda *_: NEVER)
PATIENCE_SECONDS = 60
TWO_DRAWS = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def shape(frame):
    """Keeps a frame's keys, and the types of its request's fields."""
    fields = sorted((name, type(value).__name__) for name, value in frame["request"].items())
    return frame["call"], *sorted(frame), *fields


async def until(holds):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not holds():
            await asyncio.sleep(0.02)


async def test_the_bench_sends_what_a_page_sends(stack, client, browse, monkeypatch):
    real, imitated, tasks = [], [], []

    def encode(frame):
        imitated.append(frame)
        return json.dumps(frame)

    async def require_same(counted):
        def is_done():
            answered = {frame.get("id") for frame in tab.frames}
            return set(map(shape, imitated)) <= set(map(shape, real)) and all(
                frame["id"] in answered for frame in real
            )

        with contextlib.suppress(TimeoutError):
            await until(is_done)
        await tab.page.evaluate(TWO_DRAWS)
        assert counted(map(shape, real)) == counted(map(shape, imitated))
        for frames in (real, imitated, tab.frames):
            frames.clear()

    def has_sent(frames, call):
        return any(frame["call"].endswith(call) for frame in frames)

    monkeypatch.setattr(socket, "_encode", encode)
    table_id = (await (await client.guest("Host")).create_table(seats=2)).table_id
    tab = await browse("Ann", f"table/{table_id}")
    await tab.sit()
    # A page that loads before the directory has its seat would ask for its tables again later.
    await until(lambda: any(frame.get("response", {}).get("seated") for frame in tab.frames))
    async with socket.Site(stack.url) as site, asyncio.TaskGroup() as group:
        page, score = Page(site, lambda work: tasks.append(group.create_task(work))), Score()
        await page.sign_in()
        await page.sit(PlayedTable(table_id, PACE, MoveCounter(1, score), score), 2)
        imitated.clear()
        tab.frames.clear()

        # How often a page asks for names while it connects depends on which answer comes first.
        line = await Line.of(tab, on_request=real.append)
        await page.load()
        await require_same(set)

        await line.reconnect()
        await page.socket._socket.close()
        await until(lambda: has_sent(imitated, "GetPlayers") and has_sent(imitated, "WatchTable"))
        await require_same(set)

        # Each deals once, is once the first to be ready, and plays two hands.
        await tab.page.locator(".deal").click()
        await tab.submit_house_way()
        await tab.showdown_of(f"{table_id}-1")
        await tab.page.locator(".deal").click()
        await until(lambda: page._view.seats[0].ready and page._last_showdown == 1)
        await page.click_deal(0, 1)
        await tab.submit_house_way()
        await tab.showdown_of(f"{table_id}-2")
        await until(lambda: page._last_showdown == 2)
        tasks.append(group.create_task(page.click_deal(0, 2)))
        await until(lambda: has_sent(imitated, "Ready"))
        await require_same(Counter)
        assert (score.tally.moves, score.tally.shares_taken) == (3, 2)
        for task in tasks:
            task.cancel()
