"""Nothing overlaps, hides or leaves the screen: at any size, in any phase, in either language."""

from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from playwright.async_api import expect

from paigow_api.retries import new_request_id
from paigow_api.v1.admin_pb2 import GrantChipsRequest
from paigow_api.v1.admin_pb2_grpc import SettlementAdminServiceStub
from paigow_rules import LOW_POSITIONS, cards, legal_settings
from tests.support.playing import deal, seated, staff_token
from tests.system.browser.page_state import HOLD_BUBBLES, change_table, go_offline
from tests.system.browser.tabs import finish_round

PHONES = [(320, 568), (360, 640), (390, 844)]
SIDEWAYS = [(568, 320), (640, 360), (800, 360), (932, 430)]
TABLETS = [(600, 960), (720, 560), (1024, 768)]
DESKTOPS = [(1080, 720), (1280, 540), (1280, 800), (1920, 1080)]
SIZES = PHONES + SIDEWAYS + TABLETS + DESKTOPS
FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8")
IN_BOTH_LANGUAGES = f"""async () => {{
    const findFaults = {FAULTS}
    const {{ currentLanguage, switchLanguage }} = (await import("/main.js"))["text/translate.js"];
    const {{ redraw }} = (await import("/main.js"))["ui/dom.js"];
    await redraw();
    const found = {{ [currentLanguage()]: findFaults() }};
    switchLanguage();
    await redraw();
    return {{ ...found, [currentLanguage()]: findFaults() }};
}}"""
BACK_TO_ENGLISH = "module => module.currentLanguage() === 'en' || module.switchLanguage()"
LONGEST_NAME = "W" * 40

LONGEST_HAND_NAMES = """table => table.lastRound.hands.forEach((hand, at) => {
    const category = ["FULL_HOUSE", "STRAIGHT_FLUSH", "TWO_PAIR"][at % 3];
    const ranks = category === "STRAIGHT_FLUSH" ? [14, 13, 12, 11, 10] : [12, 7, 2];
    hand.highValue = { category: `CATEGORY_${category}`, ranks };
    hand.lowValue = { category: "CATEGORY_PAIR", ranks: [12] };
})"""
HOLD_THE_LOCK = """table => {
    table.view.lockedRound = table.view.round + 1;
    table.cut.moment.isSlow = true;
}"""
END_THE_LOCK = "table => [table.view.lockedRound, table.cut.moment.isSlow] = [0, false]"
KEEP_THE_LONGEST_NOTES = """module => {
    const about = { tableId: "T", title: "W".repeat(60), atMs: Date.now() };
    for (const round of [1, 2])
        module.keepNote(round, { ...about, hand: { round, chips: -8888, wasSent: true } });
    module.keepNote("seat", { ...about, seat: { idle: true, stack: 888888 } });
}"""

HOLD_A_NOTICE = """async module => {
    const { t } = (await import("/main.js"))["text/translate.js"];
    const tell = () => module.notify(t("left.idle", { name: "Nguyễn Thị Minh Khai" }));
    tell();
    setInterval(tell, 1000);
}"""


class Survey:
    """Takes one tab through every size and both languages, and collects the faults that it sees."""

    def __init__(self, tab):
        self.tab = tab
        self.faults = {}

    async def look(self, phase, sign):
        """`sign` selects what shows that the phase has come, and has not passed."""
        page = self.tab.page
        await expect(page.locator(sign).first).to_be_visible()
        for width, height in SIZES:
            await page.set_viewport_size({"width": width, "height": height})
            for language, faults in (await page.evaluate(IN_BOTH_LANGUAGES)).items():
                for fault in faults:
                    places = self.faults.setdefault(f"{phase}: {fault}", [])
                    places.append(f"{width}x{height} {language}")
        await self.tab.run("text/translate.js", BACK_TO_ENGLISH)
        await self.tab.run("ui/dom.js", "module => module.redraw()")
        await expect(page.locator(sign).first).to_be_visible()

    def assert_faultless(self):
        lines = [
            f"{fault} at {', '.join(dict.fromkeys(places))}"
            for fault, places in self.faults.items()
        ]
        assert not lines, "\n".join(lines)


@pytest.fixture
async def make_rich(stack, client):
    async def make_rich(player_id):
        request = GrantChipsRequest(
            player_id=player_id, chips=888_788_888, reason="a test", request_id=new_request_id()
        )
        operator = [("authorization", f"Bearer {staff_token(stack, 'operator')}")]
        await SettlementAdminServiceStub(client.channel).GrantChips(request, metadata=operator)

    return make_rich


@pytest.fixture
async def full_table(client, make_rich):
    """Seven players with the longest names, in seats 1 to 7. The first has nine digits of chips."""
    players = [await client.guest(LONGEST_NAME) for _ in range(7)]
    listing = await players[0].create_table(seats=7, hints=True, no_waits=True, title="W" * 60)
    await make_rich(players[0].id)
    async with AsyncExitStack() as watches:
        tables = [await watches.enter_async_context(p.table(listing.table_id)) for p in players]
        for seat, table in enumerate(tables, 1):
            await table.sit(seat, buy_in=888_000_000 if seat == 1 else 0)
        yield tables


async def grow_rich(tab, make_rich):
    await make_rich(await tab.run("net/session.js", "module => module.myId()"))
    await tab.page.reload()
    await expect(tab.page.locator(".top-bar .wallet")).to_contain_text("888,888,888")


async def lay_a_foul(tab):
    """Returns whether the hand has one: a few have none."""
    dealt = await tab.hand()
    legal = [set(map(str, setting.low)) for setting in legal_settings(cards(" ".join(dealt)))]
    lows = [[dealt[at] for at in positions] for positions in LOW_POSITIONS]
    foul = next((low for low in lows if set(low) not in legal), [])
    await tab.cards.first.focus()
    for key, wanted in zip("67", foul, strict=False):
        await tab.page.keyboard.type(f"{(await tab.hand()).index(wanted) + 1}{key}")
    return bool(foul)


# It lays the page out over 300 times, which a busy machine makes slow.
@pytest.mark.timeout(600)
async def test_the_table_fits_every_screen_in_every_phase(browse, full_table, make_rich):
    *others, last = full_table
    tab = await browse(LONGEST_NAME, f"table/{last.id}")
    await grow_rich(tab, make_rich)
    survey = Survey(tab)
    await survey.look("watching", ".plate")

    await tab.click("Wait for a seat")
    await others[1].sit_out()
    await survey.look("waiting", ".seat-note .state")
    await others[1].sit_out(False)
    await last.stand()
    await survey.look("offered a seat", ".empty-seat.offered")

    await tab.sit()
    await change_table(tab, "table => table.view.seats[1].bot = true")
    await survey.look("seated", ".felt:has(.bot-label) .deal")
    await change_table(tab, HOLD_THE_LOCK)
    await survey.look("locked", ".cutting")
    await change_table(tab, END_THE_LOCK)

    await tab.click("Deal")
    number = 1
    while not await lay_a_foul(tab):
        await tab.submit_house_way()
        await finish_round(tab, others, number)
        await tab.click("Deal")
        number += 1
    await survey.look("a foul", ".hand.foul")
    await tab.click("House way")
    await others[2].stand()
    await others[3].sit_out()
    await survey.look("setting", ".submit-place button")

    await tab.run("cut/reports.js", "m => m.reportLeftOut('foreign', 'T', 'T-1')")
    await survey.look("setting under a report", ".report")
    await tab.report.locator("button").last.click()
    await tab.run("away/notes.js", KEEP_THE_LONGEST_NOTES)
    await survey.look("setting under notes", ".away")
    await tab.page.locator(".away > button").click()

    await tab.click("Past rounds")
    await survey.look("called from a dialog", "dialog .way-back.urgent")
    await tab.page.keyboard.press("Escape")
    await tab.page.get_by_role("link", name="Rules").click()
    await survey.look("called from the rules", "#app:has(.rules) .way-back.urgent")
    await tab.page.locator(".way-back").click()

    await tab.click("Submit")
    await survey.look("submitted", ".own .state.done")

    await finish_round(tab, [table for table in others if table is not others[2]], number)
    await others[4].stand()
    await last.sit(5, buy_in=1)
    for table in (others[0], others[3]):
        await table.say("W" * 300)
    await others[5].sit_out()
    await expect(tab.page.locator(".felt .state")).to_have_text(
        ["Sitting out", "Short of chips", "Sitting out"]
    )
    await expect(tab.page.locator(".chat-line")).to_have_count(2)
    await expect(tab.page.locator(".felt .shown")).to_have_count(7)
    await change_table(tab, HOLD_BUBBLES)
    await change_table(tab, LONGEST_HAND_NAMES)
    await survey.look("showdown", ".felt:has(.bubble):has(.leaver) ~ .dock .prompt.result")
    await tab.page.set_viewport_size({"width": 360, "height": 640})
    await tab.click("See why")
    await survey.look("the review", "dialog .two-hands")
    survey.assert_faultless()


async def test_notes_notices_and_the_banner_hide_nothing_that_is_needed(client, browse):
    async with seated(client, 1) as (_, here), seated(client, 1, title="W" * 60) as (_, there):
        tab = await browse("Busy", f"table/{there[0].id}")
        survey = Survey(tab)
        await tab.run("away/notes.js", KEEP_THE_LONGEST_NOTES)
        await tab.run("ui/notices.js", HOLD_A_NOTICE)
        await survey.look("watching under notes", "#app:has(.away) .notice")
        await tab.sit()
        await tab.page.goto(tab.page.url.replace(there[0].id, here[0].id))
        await tab.sit()
        await deal(there)
        await deal(here)
        await tab.hand()
        await tab.page.get_by_role("link", name="Rules").press("Enter")
        await survey.look("called to two tables", ".more-clocks")
        await tab.page.locator(".way-back").click()
        await tab.submit_house_way()
        await tab.page.locator(".way-back").click()
        await expect(tab.page.locator(".way-back")).to_have_count(0)
        await tab.click("House way")
        await go_offline(tab)
        await change_table(tab, "table => table.view.deadlineMs = 1")
        await survey.look("offline and out of time", "#app:has(.banner p) .prompt.warning")
        await tab.click("Got it")
        await survey.look("offline with no notes", "#app:has(.banner p) .notice")
        survey.assert_faultless()


async def test_a_player_with_no_seat_sees_the_whole_of_their_notes(browse, full_table):
    sideways = {"viewport": {"width": 640, "height": 360}}
    tab = await browse("Returner", f"table/{full_table[0].id}", device=sideways)
    await expect(tab.page.locator(".plate")).to_have_count(7)
    await tab.run("away/notes.js", KEEP_THE_LONGEST_NOTES)
    await expect(tab.page.locator(".away")).to_be_in_viewport(ratio=0.99)


async def test_the_other_pages_and_the_dialogs_fit_every_screen(browse, full_table, make_rich):
    tab = await browse()
    survey = Survey(tab)
    await survey.look("welcome", ".welcome")
    await tab.enter_as(LONGEST_NAME)
    await grow_rich(tab, make_rich)
    await survey.look("room", ".listing")
    dialogs = {
        ".all-tables .section-head button": ".new-table",
        ".wallet": ".grid small",
        ".account": ".switching",
    }
    for opener, content in dialogs.items():
        await tab.page.locator(opener).click()
        await survey.look(f"the dialog of {opener}", f"dialog {content}")
        await tab.page.keyboard.press("Escape")
    own_id = await tab.run("net/session.js", "module => module.myId()")
    offer_now = "(module, id) => module.noteAbout(id, { offerAtRounds: 0 })"
    await tab.run("identity/kept_players.js", offer_now, own_id)
    await tab.run("ui/dom.js", "module => module.redraw()")
    await survey.look("offered an account", ".account-offer")
    await tab.page.locator(".account-offer .primary").click()
    await survey.look("signing up", "dialog .password")
    await tab.page.keyboard.press("Escape")
    await tab.page.get_by_role("link", name="Rules").click()
    await survey.look("rules", ".rules .grid")
    survey.assert_faultless()
