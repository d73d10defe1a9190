"""That the page can be used by all, and is light."""

import re

import pytest
from playwright.async_api import expect

from tests.support.needs import need
from tests.support.playing import seated
from tests.system.browser.club import AXE
from tests.system.browser.tabs import DESKTOP, PHONE, play_round

FIRST_LOAD_BYTES = 120_000
FIRST_LOAD_UNPACKED_BYTES = 350_000


@pytest.mark.parametrize(
    ("device", "locale"), [(PHONE, "vi"), (DESKTOP, "en")], ids=["phone", "desktop"]
)
async def test_axe_finds_nothing_serious_on_any_screen(client, browse, device, locale):
    if not AXE.exists():
        need("axe-core is not installed: run `npm ci`")
    findings = []

    async def check(screen):
        await expect(tab.page.locator(screen).first).to_be_visible()
        options = "{ resultTypes: ['violations'] }"
        violations = await tab.page.evaluate(f"async () => (await axe.run({options})).violations")
        serious = [v for v in violations if v["impact"] in ("serious", "critical")]
        findings.extend((screen, v["id"], node["html"]) for v in serious for node in v["nodes"])

    async with seated(client, 1, hints=True) as (_, tables):
        tab = await browse(device=device, locale=locale)
        await tab.page.evaluate(AXE.read_text("utf-8"))
        await check(".welcome")
        await tab.page.locator(".links a").click()
        await check(".rules .grid")
        await tab.page.locator(".brand").click()
        await tab.enter_as("Reader")
        await check(".listing")
        await tab.page.locator(".all-tables .section-head button").click()
        await check(".new-table")
        await tab.page.evaluate("id => location.hash = `#/table/${id}`", tables[0].id)
        await tables[0].say("Hello")
        await check(".chat-line")
        await tab.sit()
        await play_round(tab, tables)
        await check(".review")
        dialogs = {
            ".showdown .buttons button": ".checks",
            ".wallet": ".grid small",
            ".table-tools :nth-child(2):is(button)": ".qr",
        }
        for opener, content in dialogs.items():
            await tab.page.locator(opener).first.click()
            await check(f"dialog {content}")
            await tab.page.keyboard.press("Escape")
        await tab.page.locator(".deal").click()
        await check("button.slot")
        await tab.run("cut/reports.js", "m => m.reportFault('vanished', { reference: 'T-1' }, [])")
        await check(".report")
    assert findings == []


async def test_focus_shows_moves_are_spoken_and_motion_and_sound_are_optional(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Listener", f"table/{table.id}", reduced_motion="no-preference")
        count_effects = """() => {
            window.effects = { slides: 0, notes: 0 };
            const count = (owner, method, effect) => {
                const real = owner[method];
                owner[method] = function (...rest) {
                    effects[effect]++;
                    return real.apply(this, rest);
                };
            };
            count(Element.prototype, "animate", "slides");
            count(OscillatorNode.prototype, "start", "notes");
        }"""
        await tab.page.evaluate(count_effects)
        await tab.sit()
        await tab.button("Deal").press("Enter")
        spoken = tab.page.locator("#app > .spoken")
        await expect(spoken).to_contain_text("Your cards: ")
        # The button is gone, so the focus goes to where the keyboard is needed next.
        await expect(tab.cards.first).to_be_focused()
        await expect(tab.cards.first).to_have_css("outline-style", "solid")
        await expect(tab.cards.last).to_have_accessible_name(re.compile(r"^\w+ of \w+$"))
        await tab.page.keyboard.type("12")
        await expect(spoken).to_contain_text("ive cards")
        assert await tab.page.evaluate("() => effects") == {"slides": 2, "notes": 0}

        await tab.page.emulate_media(reduced_motion="reduce")
        await tab.click("Sound")
        await tab.cards.first.press("1")
        await tab.page.keyboard.press("2")
        effects = await tab.page.evaluate("() => effects")
        assert effects["slides"] == 2 and effects["notes"] > 0
        await expect(tab.cards.first).to_have_css("animation-name", "none")


async def test_the_first_load_is_light_and_the_room_fetches_no_other_script(browse):
    tab = await browse()
    await expect(tab.page.locator(".welcome")).to_be_visible()
    sizes = await tab.page.evaluate("""() => ["navigation", "resource"]
        .flatMap(type => performance.getEntriesByType(type))
        .map(entry => [entry.transferSize, entry.decodedBodySize])""")
    sent, unpacked = map(sum, zip(*sizes, strict=True))
    print(f"{len(sizes)} files, {sent:,} bytes sent, {unpacked:,} unpacked")
    await tab.enter_as("Traveller")
    await expect(tab.page.get_by_role("link", name="Leaderboards")).to_be_visible()
    assert [path for path in tab.paths if path.endswith(".js")] == ["/main.js"]
    assert 0 < sent < FIRST_LOAD_BYTES and sent < unpacked < FIRST_LOAD_UNPACKED_BYTES
