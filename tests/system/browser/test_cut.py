"""The page cuts by itself, whatever befalls it, and never accuses an honest server."""

import re

import pytest
from playwright.async_api import expect

from tests.support.by_hand import cut_by_hand, sit_by_hand
from tests.support.patient_table import open_patient_table, seated_at_patient_table
from tests.support.playing import logged_events, seated
from tests.support.waiting import eventually
from tests.system.browser.tabs import PHONE, finish_round, play_round

# The share leaves the page and never arrives, so the round stays locked.
LOSE_SHARES = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) {
        if (!frame.includes('"share"')) return send.call(this, frame);
        WebSocket.prototype.send = send;
        window.lost = { socket: this, frame };
    };
}"""
FILL_STORAGE = """() => {
    for (let size = 1 << 22, at = 0; size; at++) {
        try {
            localStorage.setItem(at, "x".repeat(size));
        } catch {
            size >>= 1;
        }
    }
}"""
REFUSE_STORAGE = """for (const place of ["localStorage", "sessionStorage", "indexedDB"]) {
    Object.defineProperty(window, place, { get() { throw new Error("refused"); } });
}"""


async def deal_and_lose_the_share(tab):
    await tab.page.evaluate(LOSE_SHARES)
    await tab.click("Deal")
    await tab.page.wait_for_function("() => window.lost")


async def assert_all_is_well(tab, opponents, number):
    await tab.submit_house_way()
    await finish_round(tab, opponents, number)
    assert await tab.doubts() == []
    await expect(tab.report).to_have_count(0)


async def test_a_slow_cut_says_whom_it_waits_for_and_offers_no_deal_or_bet(stack, client, browse):
    table_id = (await open_patient_table(stack, await client.guest("Host"))).table_id
    tab = await browse("Quick", f"table/{table_id}", device=PHONE, reduced_motion="no-preference")
    await tab.sit()
    slow = await sit_by_hand(client, table_id, "Slowcoach")
    await expect(tab.page.get_by_label("Bet")).to_be_editable()
    await tab.click("Deal")
    spoken, half = tab.page.locator("#app > .spoken"), tab.page.locator(".deck .card-back").first
    await expect(tab.prompt).to_have_text(re.compile(r"Waiting up to \d+ s for Slowcoach to cut"))
    await expect(spoken).to_contain_text("cutting the deck")
    await expect(tab.page.locator(".cutting p")).to_be_visible()
    await expect(tab.button("Deal")).to_have_count(0)
    await expect(tab.page.get_by_label("Bet")).not_to_be_editable()
    await expect(half).to_have_css("animation-name", "part")
    await tab.page.emulate_media(reduced_motion="reduce")
    await expect(half).to_have_css("animation-name", "none")
    await cut_by_hand(slow, table_id)
    await expect(tab.page.locator(".was-cut")).to_have_text("2 of 2 cut")
    await expect(spoken).to_contain_text("The deck is cut. Your cards: ")


async def test_a_cut_outlives_a_reload_a_lost_line_a_crash_and_standing_up(stack, client, browse):
    async with seated_at_patient_table(stack, client, 1) as (_, tables):
        tab = await browse("Unlucky", f"table/{tables[0].id}")
        await tab.sit()

        async def crash():
            await stack.kill("table")
            await stack.start("table")

        mishaps = (tab.page.reload, lambda: tab.page.evaluate("() => lost.socket.close()"), crash)
        for number, mishap in enumerate(mishaps, 1):
            await tab.page.evaluate("() => delete window.lost")
            await deal_and_lose_the_share(tab)
            await mishap()
            await assert_all_is_well(tab, tables, number)

        await tab.page.evaluate("() => delete window.lost")
        await deal_and_lose_the_share(tab)
        await tab.click("Your seat", "Stand up")
        await expect(tab.dialog).to_have_count(0)
        await tab.page.reload()
        await finish_round(tab, tables, 4)
        await expect(tab.own_seat).to_have_count(0)
        assert "went into the shuffle" in " ".join(await tab.verdicts())
        await expect(tab.report).to_have_count(0)


@pytest.mark.parametrize("storage", ["full", "refused"])
async def test_the_page_cuts_without_local_storage(stack, client, browse, storage):
    async with seated_at_patient_table(stack, client, 1) as (_, tables):
        tab = await browse(at=f"table/{tables[0].id}")
        if storage == "refused":
            await tab.page.add_init_script(REFUSE_STORAGE)
            await tab.page.reload()
        await tab.enter_as("Hoarder")
        await tab.sit()
        if storage == "full":
            await tab.page.evaluate(FILL_STORAGE)
        await play_round(tab, tables)
        await deal_and_lose_the_share(tab)
        if storage == "full":
            await tab.page.reload()
        else:
            await tab.page.evaluate("() => lost.socket.close()")
        await assert_all_is_well(tab, tables, 2)


async def test_a_tab_cuts_from_the_room_with_its_timers_and_frames_stopped(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Hidden", f"table/{table.id}")
        await tab.sit()
        await tab.page.get_by_role("link", name="Other tables").click()
        await tab.page.evaluate("() => { setTimeout = requestAnimationFrame = () => 0; }")
        await table.deal()
        await expect(tab.page.locator(".way-back")).to_contain_text("Your turn")
        assert len(tab.shares_sent) == 1
        assert await tab.run("cut/reports.js", "m => m.reportsKept()") == []


async def test_two_tabs_of_one_player_send_one_share_and_another_player_their_own(
    stack, client, browse
):
    host = await client.guest("Host")
    at = f"table/{(table_id := (await host.create_table(no_waits=True)).table_id)}"
    first = await browse("Twin", at)
    await first.sit()
    twin, other = await browse(at=at, beside=first), await browse(at=at, beside=first)
    await other.click("Twin", "Be someone else in this tab")
    await other.enter_as("Other")
    await other.sit()
    for number, tab in enumerate((first, twin), 1):
        await tab.click("Deal")
        await tab.submit_house_way()
        await other.submit_house_way()
        for each in (first, twin, other):
            await each.showdown_of(f"{table_id}-{number}")
        shuffled = (await host.round(f"{table_id}-{number}")).showdown.entropy
        assert first.shares_sent == twin.shares_sent
        assert [one.value for one in shuffled] == [first.shares_sent[-1], other.shares_sent[-1]]
    for tab in (first, twin, other):
        assert await tab.doubts() == []
        await expect(tab.report).to_have_count(0)
    # Those of the two Sits: the tabs did not fight.
    assert sum(e.HasField("cut_committed") for e in await logged_events(stack, table_id)) == 2


async def test_a_player_whose_page_is_closed_misses_a_cut_and_nobody_is_blamed(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Wanderer", f"table/{table.id}")
        await tab.sit()
        address = tab.page.url
        await tab.page.goto("about:blank")
        await table.deal()
        await tab.page.goto(address)
        await expect(tab.report).to_contain_text("was away from the table during the cut")
        await expect(tab.page.locator(".report.fault")).to_have_count(0)
        await tab.click("Dismiss")
        await tab.submit_house_way()
        await finish_round(tab, [table], 1)
        assert "failed" not in (await tab.verdicts()).values()

        await table.until(lambda: table.view.seats[1].cut_commitment)
        # After a miss the page gets only a brief wait, so another cutter keeps the lock open.
        slow = await sit_by_hand(client, table.id)
        async with slow.table(table.id, cuts=False) as slows_table:
            await tab.click("Deal")
            await eventually(lambda: tab.shares_sent)
            # A round trip on the same socket lets the page's share arrive first.
            await tab.run("net/calls.js", "m => m.call('TableService/GetMaintenance')")
            await cut_by_hand(slow, table.id, round=2)
            await assert_all_is_well(tab, [table, slows_table], 2)
        await tab.click("Verify this round")
        await expect(tab.dialog).to_contain_text("Rounds with no proof of your share: 1 of 2.")


async def test_a_showdown_that_the_tab_missed_is_fetched_and_counts_as_cut(client, browse):
    async with seated(client, 2) as (_, tables):
        tab = await browse("Absent", f"table/{tables[0].id}")
        await tab.sit()
        await tables[0].ready()
        await tables[1].ready()
        await tab.click("Deal", "Your seat", "Stand up")
        await expect(tab.dialog).to_have_count(0)
        await tables[0].until(lambda: tables[0].view.round == 1 and tables[0].view.seats[2].leaving)
        address = tab.page.url
        await tab.page.goto("about:blank")
        for number in (1, 2):
            if number == 2:
                await tables[1].ready()
                await tables[0].deal()
            for table in tables:
                await table.until(lambda table=table, number=number: table.view.round == number)
                await table.submit(table.hand.house_way_low)
        await tab.page.goto(address)

        async def is_counted():
            return await tab.run("cut/records.js", "m => m.tally()") == {"rounds": 1, "leftOut": 0}

        await eventually(is_counted, timeout=60)
        await expect(tab.report).to_have_count(0)


async def test_a_second_device_takes_over_when_the_player_acts_there(client, browse):
    async with seated(client, 1) as (_, (table,)):
        laptop = await browse("Traveller", f"table/{table.id}")
        await laptop.sit()
        await table.until(lambda: table.view.seats[1].cut_commitment)
        laptops = table.view.seats[1].cut_commitment
        phone = await browse(at=f"table/{table.id}")
        session = await laptop.page.evaluate("() => localStorage['paigow/session']")
        await phone.page.evaluate("kept => localStorage['paigow/session'] = kept", session)
        await phone.page.reload()
        await table.until(lambda: table.view.seats[1].cut_commitment != laptops)
        await table.set_bet(11)
        await expect(laptop.page.get_by_label("Bet")).to_have_value("11")
        await laptop.click("Deal")
        await assert_all_is_well(laptop, [table], 1)
        await expect(phone.report).to_contain_text("normal if you also play on another device")


async def test_where_the_cut_is_off_the_page_says_so_once_and_cuts_when_it_is_on(
    stack, client, browse
):
    async def restart(cut):
        stack.set_environment("table", 0, {"PAIGOW_CUT": cut})
        await stack.stop("table")
        await stack.start("table")

    await restart("false")
    async with seated(client, 1) as (_, tables):
        try:
            tab = await browse("Patient", f"table/{tables[0].id}")
            await tab.sit()
            await play_round(tab, tables)
            await expect(tab.report).to_contain_text("The cut is switched off")
            await tab.click("Dismiss")
            await play_round(tab, tables)
            verdicts = await tab.verdicts()
            assert verdicts["The random value that you sent went into the shuffle."] == "passed"
        finally:
            await restart("true")

        async def has_committed():
            return (await tables[0].fetch()).view.seats[1].cut_commitment

        await eventually(has_committed, timeout=60)
        await tab.click("Deal")
        await assert_all_is_well(tab, tables, 3)


async def test_a_gateway_that_does_not_know_the_commitment_still_seats_the_player(client, browse):
    misname = """() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (frame) {
            send.call(this, frame.replace("cutCommitment", "unknownField"));
        };
    }"""
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Early", f"table/{table.id}")
        await tab.page.evaluate(misname)
        await tab.sit()
        await table.until(lambda: table.view.seats[1].cut_commitment)
        assert sum(frame.get("call") == "TableService/Sit" for frame in tab.sent) == 2
