"""Practice, and a player's progress."""

import re
from functools import partial

from playwright.async_api import expect

from paigow_rules import best_settings, cards, review
from paigow_rules.mistakes import Mistake, mistake_of
from tests.support.club import PASSWORD
from tests.support.playing import deal, seated
from tests.support.waiting import eventually
from tests.system.browser.club import require_usable, see
from tests.system.browser.tabs import PHONE

# The gateway refuses a call that it does not know, as an older one would these.
MISNAME_CALLS = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) {
        send.call(this, frame.replace(/(Practice|Season)Service/, "NoService"));
    };
    window.mend = () => (WebSocket.prototype.send = send);
}"""


def scripts_of(tab):
    return [path for path in tab.paths if path.endswith(".js")]


async def lay_out(tab, setting, swap):
    """Moves the setting's two cards to the last two places."""
    for place, card in enumerate(map(str, setting.low), 5):
        if (position := (await tab.hand()).index(card)) != place:
            await swap(position, place)
            await expect(tab.cards.nth(place)).to_have_attribute("data-card", card)


async def swap_by_taps(tab, first, second):
    await tab.cards.nth(first).tap()
    await tab.cards.nth(second).tap()


async def ranked_settings(tab):
    return best_settings(cards(" ".join(await tab.hand())))


async def test_practice_is_played_by_keyboard_alone_and_keeps_nothing(browse):
    tab = await browse("Student")
    keys = tab.page.keyboard

    async def swap(first, second):
        await keys.type(f"{first + 1}{second + 1}")

    async def check():
        await keys.press("ArrowLeft")
        await keys.press("Tab")
        await expect(tab.button("Check")).to_be_focused()
        await keys.press("Enter")

    await tab.page.get_by_role("link", name="Practice").press("Enter")
    await expect(tab.cards.first).to_be_focused()
    assert scripts_of(tab) == ["/main.js", "/practice.js"]
    await keys.press("h")  # At a table this gives the house way.
    await lay_out(tab, (await ranked_settings(tab))[0].setting, swap)
    await check()
    await expect(tab.page.locator(".says")).to_have_text("Yours was the best setting.")
    await expect(tab.button("Next hand")).to_be_focused()

    # The page takes a key that comes just after the focus has moved for a slip.
    async def has_moved_on():
        if await tab.page.evaluate("() => document.activeElement.textContent === 'Next hand'"):
            await keys.press("Enter")
        return await tab.cards.first.is_enabled()

    await eventually(has_moved_on, timeout=120)
    await expect(tab.cards.first).to_be_focused()
    await see(tab, "Best settings so far: 1 of 1")

    await tab.page.get_by_label("Pay table").select_option("standard")
    await see(tab, "Pay table: Standard")
    assert "arrangement" not in await tab.page.evaluate("() => Object.keys(localStorage).join()")


async def test_the_hand_of_the_day_is_explained_on_a_phone_in_vietnamese(browse):
    tab = await browse("Học trò", "practice/today", device=PHONE, locale="vi")
    best, *_, worst = await ranked_settings(tab)
    await lay_out(tab, worst.setting, partial(swap_by_taps, tab))
    await require_usable(tab)
    await tab.button("Kiểm tra").tap()
    gave_up = f"{best.expected - worst.expected:.3f}".rstrip("0").rstrip(".").replace(".", ",")
    await expect(tab.page.locator(".says")).to_contain_text(f"mất {gave_up} lần cược")
    await expect(tab.page.locator(".setting.best")).to_be_in_viewport(ratio=0.9)
    texts = await tab.run("ui/on_demand.js", "async m => (await m.onDemand('practice')).TEXTS.vi")
    kinds = {key.removeprefix("why.") for key in texts if key.startswith("why.")}
    assert kinds == {*Mistake, "other"}
    lesson = texts[f"why.{mistake_of(review(worst.setting))}"]
    await expect(tab.page.locator(".box")).to_contain_text(lesson)
    await expect(tab.page.locator("#app > .spoken")).to_contain_text(lesson)
    await see(tab, "Với bài này, kiểu sòng bài mất")
    await require_usable(tab)


async def test_a_mistake_at_a_table_is_charted_reopened_and_practised(client, browse):
    tab = await browse("Newcomer", "progress", device=PHONE)
    await see(tab, "You have not played a round yet.")
    assert scripts_of(tab) == ["/main.js", "/progress.js"]
    await tab.page.evaluate("() => location.hash = '#/practice/mine'")
    await see(tab, "You have no mistakes to go over.")

    async with seated(client, private=True) as ([player, _], tables):
        reference = f"{tables[0].id}-{await deal(tables)}"
        seven = list(tables[0].hand.cards)
        worst = best_settings(cards(" ".join(seven)))[-1].setting
        await tables[0].submit(worst.low)
        await tables[1].submit(tables[1].hand.house_way_low)
        await tables[0].stand()
    await player.upgrade(name := f"Careless {reference}", PASSWORD)
    (hand,) = await eventually(player.practice.own_mistakes, timeout=120)
    assert hand.cards == seven
    total = (await player.progress()).progress.total

    tab = await browse(at="progress", device=PHONE)
    await tab.sign_in(name, PASSWORD)
    winnings, luck = (
        f"{n:+,}".replace("-", "−") if n else "0" for n in (total.winnings, total.luck)
    )
    said = re.compile(re.escape(f"Winnings end at {winnings}, and luck at {luck}."))
    await expect(tab.page.locator(".chart").first).to_have_accessible_name(said)
    await expect(tab.page.locator(".chart polyline")).to_have_count(3)
    await tab.text("The figures as a table").first.tap()
    await expect(tab.page.locator("tbody").first.locator("td")).to_have_text(["1", winnings, luck])
    await tab.text("The figures as a table").last.tap()
    await require_usable(tab)

    await tab.click(f"Round {reference}")
    await expect(tab.dialog).to_contain_text("On average yours gave up")
    await tab.click("Close")
    await tab.page.get_by_role("link", name="Practise: ").tap()
    await see(tab, "You set this hand wrongly")
    assert tab.page.url.endswith(f"#/practice/{mistake_of(review(worst))}")
    assert sorted(await tab.hand()) == sorted(seven)
    await lay_out(tab, worst, partial(swap_by_taps, tab))
    await tab.click("Check", "Next hand")
    await see(tab, "a hand like this is not always set the same way")
    await see(tab, "Best settings so far: 0 of 1")


async def test_a_screen_whose_call_is_refused_says_so_and_tries_again(browse):
    tab = await browse("Unlucky")
    await tab.page.evaluate(MISNAME_CALLS)
    for place, screen in {
        "practice": "practice",
        "progress": "progress",
        "leaders/all": "boards",
    }.items():
        await tab.page.evaluate("place => location.hash = `#/${place}`", place)
        await expect(tab.page.locator(f"main.{screen}").get_by_text("Try again")).to_be_visible()
    await tab.page.evaluate("() => mend()")
    await tab.click("Try again")
    await see(tab, "Hands that you still need for a place: 1.")
