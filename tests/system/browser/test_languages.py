"""Vietnamese and English."""

import re

from playwright.async_api import expect

from paigow_api.v1 import errors_pb2, game_pb2, settlement_pb2
from paigow_gateway.web.assets import ON_DEMAND_FOLDERS
from tests.support.playing import seated

TERMS = [
    "Rác",
    "Đôi",
    "Hai đôi",
    "Xám chi",
    "Sảnh",
    "Thùng",
    "Cù lũ",
    "Tứ quý",
    "Thùng phá sảnh",
    "Năm lá Xì",
]


async def dictionaries(tab, *modules):
    return [
        await tab.run(f"text/{name}.js", "module => Object.values(module)[0]") for name in modules
    ]


def slots(texts):
    return {key: set(re.findall(r"{(\w+)}", text)) for key, text in texts.items()}


async def test_both_languages_explain_every_reason_of_the_api(browse):
    english, vietnamese = await dictionaries(await browse(), "reasons_en", "reasons_vi")
    reasons = set(errors_pb2.Reason.keys()) - {"REASON_UNSPECIFIED"}
    assert english.keys() == vietnamese.keys() == reasons
    assert slots(english) == slots(vietnamese)
    assert not set(english.values()) & set(vietnamese.values())


async def test_both_languages_have_the_same_texts_and_hands_have_the_players_terms(browse):
    english, vietnamese = await dictionaries(await browse(), "en", "vi")
    assert slots(english) == slots(vietnamese)
    categories = game_pb2.Category.keys()[1:]
    assert [vietnamese[category] for category in categories] == TERMS
    for category, term in zip(categories, TERMS, strict=True):
        assert vietnamese[f"hand.{category}"].startswith(term)
    assert set(settlement_pb2.EntryKind.keys()[1:]) <= english.keys()


async def test_both_languages_have_the_same_texts_on_demand(browse):
    tab, load = await browse(), "async (m, folder) => (await m.onDemand(folder)).TEXTS"
    assert "on_demand" in ON_DEMAND_FOLDERS
    for folder in ON_DEMAND_FOLDERS:
        texts = await tab.run("ui/on_demand.js", load, folder)
        assert slots(texts["en"]) == slots(texts["vi"])
        assert not set(texts["en"].values()) & set(texts["vi"].values())


async def test_the_wheel_is_named_and_laid_out_with_the_joker_as_its_ace(browse):
    read = "(m, { cards, value }) => [m.handName(value), m.inReadingOrder(cards, value).join(' ')]"
    value = {"category": "CATEGORY_STRAIGHT", "ranks": [14, 5, 4, 3, 2]}
    hand = {"cards": ["4h", "2c", "5s", "Jk", "3d"], "value": value}
    assert await (await browse()).run("text/hands.js", read, hand) == [
        "Straight, A to 5",
        "Jk 2c 3d 4h 5s",
    ]


async def test_the_language_follows_the_browser_and_a_switch_is_remembered(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse(at=f"table/{table.id}", locale="vi-VN")
        await expect(tab.page.locator("html")).to_have_attribute("lang", "vi")
        await tab.page.get_by_label("Tên của bạn").fill("x" * 41)
        await tab.click("Vào chơi")
        await expect(tab.notice).to_have_text("Tên cần có từ 1 đến 40 ký tự nhìn thấy được.")
        await tab.enter_as("Gió Mùa 👩‍🌾")
        await tab.click("Ngồi", "Chia bài")
        low_name = tab.page.locator(".low .hand-name")
        await expect(low_name).to_have_text(re.compile("^(Rác|Đôi) "))
        await tab.click("English")
        await expect(low_name).to_have_text(re.compile(" high$|^Pair of "))
        await tab.page.reload()
        await expect(tab.button("House way")).to_be_visible()
