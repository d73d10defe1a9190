"""When two hands have one name and one of them wins, the page says why."""

import json
import random
from collections import defaultdict

from playwright.async_api import expect

from paigow_rules import JOKER, Category, cards, evaluate
from tests.support.playing import seated
from tests.system.browser.page_state import change_table
from tests.system.browser.tabs import play_round
from tests.system.browser.test_payouts import DECKS

LETTERS = {rank: str(rank) for rank in range(2, 11)} | {11: "J", 12: "Q", 13: "K", 14: "A"}
WHEEL = (14, 5, 4, 3, 2)
WHEEL_TEXT = "A-2-3-4-5 is the second-best straight: only 10-J-Q-K-A is higher."
EXPLAIN = """(m, pairs) => JSON.stringify(JSON.parse(pairs).map(([one, other]) =>
    [m.handName(one[1]), m.handName(other[1]), m.closeCallText(one, other)]))"""


async def explained(tab, pairs):
    """Returns each pair's two names, and what the page says of it."""

    def as_sent(hand):
        value = evaluate(hand)
        sent = {"category": f"CATEGORY_{value.category.name}", "ranks": list(value.ranks)}
        return [list(map(str, hand)), sent]

    sent = json.dumps([list(map(as_sent, pair)) for pair in pairs])
    return json.loads(await tab.run("text/hands.js", EXPLAIN, sent))


def close_pairs(chance):
    """Yields pairs of hands that share their category and first rank, or are both straights."""
    alike = defaultdict(list)
    for deck in DECKS:
        for size in (5,) * 1500 + (2,) * 100:
            value = evaluate(hand := chance.sample(deck, size))
            lead = 0 if "STRAIGHT" in value.category.name else value.ranks[0]
            if earlier := alike[size, value.category, lead]:
                yield hand, chance.choice(earlier[-30:])
            earlier.append(hand)


def deciding_card(hand, rival):
    """Names the card of `hand` at the first place where it differs from `rival`."""
    places = zip(evaluate(hand).ranks, evaluate(rival).ranks, strict=True)
    rank = next(own for own, other in places if own != other)
    is_held = any(card is not JOKER and card.rank == rank for card in hand)
    return LETTERS[rank] if is_held else f"the joker as {LETTERS[rank]}"


async def test_the_card_that_is_named_is_the_one_that_decides_by_the_rules(browse):
    pairs = list(close_pairs(random.Random(15)))
    answers = await explained(await browse(), pairs)
    seen = set()
    for pair, (name, other_name, says) in zip(pairs, answers, strict=True):
        loser, winner = sorted(pair, key=evaluate)
        values = [evaluate(hand) for hand in pair]
        if values[0] == values[1]:
            kind, expected = "tie", ""
        elif any(tuple(value.ranks) == WHEEL for value in values):
            kind, expected = "wheel", WHEEL_TEXT
        elif name != other_name:
            kind, expected = "named apart", ""
        else:
            higher, lower = deciding_card(winner, loser), deciding_card(loser, winner)
            expected = f"{name} on both sides, so a kicker decides: {higher} beats {lower}."
            kind = (values[0].category, "joker" in expected)
            # The review explains only the five cards, since two cards' name leaves nothing out.
            assert len(winner) == 5
        assert says == expected, pair
        seen.add(kind)
    with_kickers = (Category.PAIR, Category.TWO_PAIR, Category.THREE_OF_A_KIND, Category.FLUSH)
    assert seen >= {"tie", "wheel", "named apart", (Category.HIGH_CARD, False)}
    assert seen >= {(category, joker) for category in with_kickers for joker in (False, True)}


async def test_kickers_are_explained_in_vietnamese(browse):
    examples = {
        "3s 3h Kd 9c 4s | 3d 3c Kh 8s 7d": "Cùng là Đôi 3 nên so lá lẻ: 9 lớn hơn 8.",
        "Ah Kh Jk 4h 2h | As Ks Js 9s 8s": (
            "Cùng là Thùng A-K nên so lá lẻ: Joker (thay Q) lớn hơn J."
        ),
        "As 5h | Ad 4c": "",
    }
    pairs = [list(map(cards, written.split(" | "))) for written in examples]
    answers = await explained(await browse(locale="vi"), pairs)
    assert [says for _, _, says in answers] == list(examples.values())


async def test_the_review_names_the_kicker_from_either_side(client, browse):
    async with seated(client, 1) as (_, tables):
        tab = await browse("Puzzled", f"table/{tables[0].id}")
        await tab.sit()
        await play_round(tab, tables)
        # No deal can be chosen, so these hands take the place of the ones that came.
        await change_table(
            tab,
            """table => [["3s 3h Kd 9c 4s", 9, 4], ["3d 3c Kh 8s 7d", 8, 7]].forEach(
                ([high, ...kickers], at) => Object.assign(table.lastRound.hands[at], {
                    high: high.split(" "),
                    highValue: { category: "CATEGORY_PAIR", ranks: [3, 13, ...kickers] },
                }))""",
        )
        says = "Pair of threes on both sides, so a kicker decides: 9 beats 8."
        await expect(tab.page.locator(".duel .kicker")).to_have_text(says)
        await tab.page.locator(".duel .link").click()
        await expect(tab.page.locator(".side")).to_contain_text("Player 1")
        await expect(tab.page.locator(".duel .kicker")).to_have_text(says)


async def test_the_rules_picture_of_kickers_is_true(browse):
    tab = await browse(at="rules")
    section = tab.page.locator("section", has=tab.page.get_by_role("heading", name="Kickers"))
    await expect(section.locator(".marked")).to_have_count(2)
    winner, loser = cards("3s 3h Kd 9c 4s"), cards("3d 3c Kh 8s 7d")
    for hand, row in zip((winner, loser), await section.get_by_role("img").all(), strict=True):
        names = "(module, cards) => cards.map(module.cardName).join(', ')"
        spoken = await tab.run("text/hands.js", names, list(map(str, hand)))
        await expect(row).to_have_accessible_name(spoken)
    assert evaluate(winner) > evaluate(loser)
    decided = f"{deciding_card(winner, loser)} beats {deciding_card(loser, winner)}"
    await expect(section.locator("figcaption").last).to_contain_text(decided)
