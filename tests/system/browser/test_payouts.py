"""The page's own ranking of hands and its payouts, held to the server's rules."""

import base64
import json
import random

from paigow_api.conversions import pay_table_message
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.table_pb2 import Hand
from paigow_gateway.web.frames import message_json
from paigow_rules import (
    DECK,
    JOKER,
    LOW_POSITIONS,
    MAX_AMOUNT,
    SPECIAL,
    SPECIAL_CATEGORIES,
    STANDARD,
    Category,
    PayTable,
    Setting,
    cards,
    evaluate,
    settle,
)
from paigow_rules.versions import RULES
from paigow_table.engine.watching.splits import encoded_splits

# A full deck seldom deals wheels, flushes, five aces or ties. These deal little else.
DECKS = [
    list(DECK),
    [card for card in DECK if card is JOKER or card.name[0] in "A23456"],
    [card for card in DECK if card is JOKER or card.name[0] in "9TJQKA"],
    [card for card in DECK if card is JOKER or card.name[1] in "hs"],
    [card for card in DECK if card is JOKER or card.name[1] == "h"],
    [card for card in DECK if card is JOKER or card.name[0] in "AKQ2"],
]


def random_pay_table(chance):
    rows = {c: [chance.randint(0, MAX_AMOUNT) for _ in range(3)] for c in SPECIAL_CATEGORIES}
    return chance.choice([SPECIAL, STANDARD, PayTable("odd", rows)])


def parts(seven, low):
    return [card for at, card in enumerate(seven) if at not in low], [seven[at] for at in low]


def is_legal(seven, low):
    high_value, low_value = map(evaluate, parts(seven, low))
    return high_value > low_value


def random_showdown(chance):
    deck, event = chance.choice(DECKS), Event()
    dealt = chance.sample(deck, 7 * chance.randint(2, len(deck) // 7))
    hands = [dealt[at : at + 7] for at in range(0, len(dealt), 7)]
    lows = [chance.choice([low for low in LOW_POSITIONS if is_legal(h, low)]) for h in hands]
    bet, pay_table = chance.choice([1, 7, 33, 10**9 + 7]), random_pay_table(chance)
    settings = [Setting(*parts(hand, low)) for hand, low in zip(hands, lows, strict=True)]
    terms = event.showdown.terms
    terms.bet, terms.rules_version = bet, 1
    terms.pay_table.CopyFrom(pay_table_message(pay_table))
    for hand, low, chips in zip(hands, lows, settle(settings, bet, pay_table), strict=True):
        event.showdown.hands.add(cards=map(str, hand), low_positions=low, chips=chips)
    return event


async def verdicts_on(tab, events):
    check = """({ checkPayout }, events) =>
        events.split(" ").map((event) => checkPayout({ receipt: { event } }).verdict).join(" ")"""
    encoded = " ".join(base64.b64encode(event.SerializeToString()).decode() for event in events)
    return (await tab.run("fairness/round_checks.js", check, encoded)).split()


async def test_the_page_values_hands_as_the_server_does(browse):
    chance = random.Random(1)
    hands = [chance.sample(deck, size) for deck in DECKS for size in [5] * 4000 + [2] * 200]
    hands += [cards("Ac Ad Ah As Jk"), cards("2c 3d 4h 5s Jk"), cards("Qs Ks Ad 2c 3h")]
    values = [evaluate(hand) for hand in hands]
    assert {value.category for value in values} == set(Category)
    value_all = "({ evaluate }, hands) => JSON.stringify(JSON.parse(hands).map(evaluate))"
    names = json.dumps([[card.name for card in hand] for hand in hands])
    found = json.loads(await (await browse()).run("rules/ranking.js", value_all, names))
    assert found == [[value.category + 1, *value.ranks] for value in values]


async def test_the_page_judges_each_split_as_the_server_does(browse):
    chance = random.Random(3)
    hands = [chance.sample(deck, 7) for deck in DECKS for _ in range(15)]
    served = [Hand.FromString(encoded_splits(hand, RULES[1], brief=True)).splits for hand in hands]
    asked = [
        [[card.name for card in hand], split.low[:]]
        for hand, splits in zip(hands, served, strict=True)
        for split in splits
    ]
    judge = "({ splitOf }, all) => JSON.stringify(JSON.parse(all).map((one) => splitOf(...one)))"
    found = json.loads(await (await browse()).run("rules/split.js", judge, json.dumps(asked)))
    assert found == [json.loads(message_json(split)) for splits in served for split in splits]
    legal = [low for hand in hands for low in LOW_POSITIONS if is_legal(hand, low)]
    assert sum(split["legal"] for split in found) == len(legal) < len(found)


async def test_the_page_pays_as_the_server_does_and_passes_nothing_else(browse):
    chance, tab = random.Random(2), await browse()
    events = [random_showdown(chance) for _ in range(1500)]
    assert await verdicts_on(tab, events) == ["passed"] * len(events)

    overpaid, foul, one_low_card, newer = (event.showdown for event in events[:4])
    overpaid.hands[0].chips += 1
    overpaid.hands[1].chips -= 1
    del foul.hands[:]
    # One hand each would be a draw, were the first set legally.
    foul.hands.add(cards=["2c", "4d", "6h", "8s", "9c", "As", "Ad"], low_positions=[5, 6])
    foul.hands.add(cards=["Kc", "Kd", "6d", "8h", "9d", "3s", "2d"], low_positions=[5, 6])
    one_low_card.hands[0].low_positions[:] = [1, 1]
    newer.terms.rules_version = 2
    assert await verdicts_on(tab, events[:4]) == ["failed"] * 3 + ["unchecked"]
