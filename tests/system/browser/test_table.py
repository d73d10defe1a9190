"""The rules "at the table", as a player meets them."""

import base64
import itertools
import json
import re

from playwright.async_api import expect

from paigow_api.conversions import setting_of
from paigow_api.v1.events_pb2 import Event
from paigow_gateway.web.assets import load_assets
from paigow_rules import (
    Category,
    Setting,
    best_settings,
    card,
    duels,
    evaluate,
    house_way,
    legal_settings,
    review,
)
from tests.support import playing
from tests.support.playing import seated
from tests.support.waiting import eventually
from tests.system.browser.line import Line
from tests.system.browser.tabs import finish_round, play_round

CARD = re.compile(r"\b(?:[2-9TJQKA][cdhs]|Jk)\b")
VERDICTS = {1: "You win", 0: "Tie", -1: "You lose"}
CATEGORY_WORDS = {
    Category.HIGH_CARD: r"^\w+-\w+ high",
    Category.PAIR: "^Pair of",
    Category.THREE_OF_A_KIND: "^Three ",
    Category.FOUR_OF_A_KIND: "^Four ",
}


def cards_of(names):
    return [card(name) for name in names]


def signed(chips):
    return f"{chips:+,}".replace("-", "−") if chips else "0"


def strings_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in strings_in(item)]
    return [value] if isinstance(value, str) else []


def without_earlier_rounds(value, number):
    """Less the hands and showdowns before round `number`, whose cards are public."""
    if isinstance(value, list):
        return [without_earlier_rounds(item, number) for item in value]
    if not isinstance(value, dict):
        return value
    if "review" in value:
        value = value["round"]
    if "showdown" in value and value["showdown"]["round"] < number:
        return None
    if "houseWayLow" in value and value["round"] < number:
        return None
    return {key: without_earlier_rounds(item, number) for key, item in value.items()}


def assert_nothing_hidden(frames, own_cards, round):
    """Searches frames that came before the round's showdown."""
    live = without_earlier_rounds(frames, round.number)
    assert {text for text in strings_in(live) if CARD.fullmatch(text)} == set(own_cards)
    assert not re.search(r'"lowPositions": \[\d', json.dumps(live))
    for secret in (round.showdown.seed, *(share.value for share in round.showdown.entropy)):
        assert base64.b64encode(secret).decode() not in json.dumps(frames)
    for encoded in re.findall(r'"event": "([^"]+)"', json.dumps(live)):
        event = Event.FromString(base64.b64decode(encoded))
        if event.HasField("round_locked"):
            continue
        submitted = event.hand_submitted
        hand = next(h for h in round.showdown.hands if h.player_id == submitted.player_id)
        assert submitted.round < round.number or set(hand.cards) == set(own_cards)


async def assert_explains(tab, round, position):
    settings = [setting_of(hand) for hand in round.showdown.hands]
    bet, shown = round.showdown.terms.bet, tab.page.locator(".panel .duel")
    await expect(tab.page.locator(".felt .shown .card")).to_have_count(7 * len(settings))
    await expect(tab.page.locator(".side .gain")).to_have_text(signed(round.hands[position].chips))
    for at, other in enumerate(settings[:position] + settings[position + 1 :]):
        (duel,) = duels([settings[position], other], bet)
        row = shown.nth(at)
        await expect(row.locator(".verdict")).to_have_text(
            [VERDICTS[duel.high], VERDICTS[duel.low]]
        )
        await expect(row.locator(".gain")).to_have_text(signed(duel.chips))
        why = await row.locator(".why").inner_text()
        assert (f"takes {abs(duel.chips) // bet}× the bet" in why) == duel.special


async def test_three_players_and_an_observer_play_and_none_is_sent_a_hidden_card(client, browse):
    host = await client.guest("Host")
    table_id = (await host.create_table()).table_id
    tabs = [
        await browse(name, f"table/{table_id}") for name in ("Đỏ 🍒", "Xanh", "Vàng", "Watcher")
    ]
    *players, observer = tabs
    await expect(observer.prompt).to_contain_text("You are watching")
    await expect(observer.page.get_by_role("button", name="None")).to_have_count(6)
    await players[0].click("Seat 1 None")
    await expect(players[0].own_seat).to_be_visible()
    await expect(players[0].button("Deal")).to_have_count(0)
    await players[1].click("Seat 4 None")
    await expect(players[1].own_seat.locator(".seat-number")).to_have_text("Seat 4")
    await players[2].click("Sit")
    await expect(players[2].prompt).to_have_text("Anyone seated may deal.")
    await expect(observer.page.locator(".player-name")).to_have_text(["Đỏ 🍒", "Vàng", "Xanh"])
    await expect(observer.button("Deal")).to_have_count(0)

    since = [0] * len(tabs)
    for number in (1, 2, 3):
        if number == 1:
            await players[1].click("Deal")
        else:
            # The table waits after a showdown, unless all of its players want to go on.
            await players[0].click("Deal")
            await expect(players[0].page.locator(".deal")).to_contain_text("Deal in")
            await players[1].click("Deal")
            await players[2].click("Deal")
        hands = [await tab.hand() for tab in players] + [[]]
        await expect(observer.page.get_by_role("timer")).to_be_visible()
        for tab in players[:2]:
            await tab.submit_house_way()
        for tab in tabs:
            await expect(tab.page.locator(".state.done")).to_have_count(2)
        hidden = [tab.frames[start:] for tab, start in zip(tabs, since, strict=True)]
        await players[2].submit_house_way()
        for tab in tabs:
            await tab.showdown_of(f"{table_id}-{number}")
        since = [len(tab.frames) for tab in tabs]
        round = await host.round(f"{table_id}-{number}")
        for frames, own_cards in zip(hidden, hands, strict=True):
            assert_nothing_hidden(frames, own_cards, round)
        for tab, position in zip(players, (0, 2, 1), strict=True):
            await assert_explains(tab, round, position)
    # Besides the socket, a tab receives only files that are the same for everyone.
    assert {path for tab in tabs for path in tab.paths} <= load_assets().keys()

    await observer.click("Past rounds", "Round 1")
    await expect(observer.dialog).to_contain_text(f"{table_id}-1")
    await expect(observer.dialog.locator(".card")).to_have_count(21)


async def test_cards_move_by_click_drag_and_key_and_the_house_way_is_one_click(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Mover", f"table/{table.id}")
        await tab.sit()
        await tab.click("Deal")
        a, b, c, d, e, f, g = dealt = await tab.hand()
        selected = tab.page.locator(".slot[aria-pressed=true]")
        await expect(tab.button("Hint")).to_have_count(0)

        await tab.cards.nth(0).click()
        await expect(selected).to_have_attribute("data-card", a)
        await tab.cards.nth(0).click()
        await expect(selected).to_have_count(0)
        assert await tab.hand() == dealt
        await tab.cards.nth(0).click()
        await tab.cards.nth(6).click()
        assert await tab.hand() == [g, b, c, d, e, f, a]
        await tab.cards.nth(1).drag_to(tab.cards.nth(5))
        assert await tab.hand() == [g, f, c, d, e, b, a]
        await expect(selected).to_have_count(0)
        await tab.cards.nth(2).focus()
        for key in ("Space", "ArrowRight", "Enter"):
            await tab.page.keyboard.press(key)
        assert await tab.hand() == [g, f, d, c, e, b, a]
        await expect(tab.cards.nth(3)).to_be_focused()

        await tab.click("House way")
        assert set(cards_of((await tab.hand())[5:])) == set(house_way(cards_of(dealt)).low)
        await tab.click("Submit")
        await expect(tab.prompt).to_have_text("Waiting for Player 1")
        await expect(tab.cards.first).to_be_disabled()


async def test_submit_appears_for_just_the_legal_splits_and_both_hands_are_named(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Splitter", f"table/{table.id}")
        await tab.sit()
        for number in itertools.count(1):
            await tab.click("Deal")
            dealt = await tab.hand()
            legal = {
                frozenset(map(str, setting.low)) for setting in legal_settings(cards_of(dealt))
            }
            if len(legal) < 21:
                break
            await tab.submit_house_way()
            await finish_round(tab, [table], number)

        await tab.cards.first.focus()
        for low in itertools.combinations(dealt, 2):
            for key, wanted in zip("67", low, strict=True):
                await tab.page.keyboard.type(f"{(await tab.hand()).index(wanted) + 1}{key}")
            is_legal = frozenset(low) in legal
            assert await tab.button("Submit").count() == is_legal
            assert ("must beat" in await tab.prompt.inner_text()) != is_legal
            names = await tab.page.locator(".hand-name").all_inner_texts()
            for name, part in zip(names, (set(dealt) - set(low), low), strict=True):
                category = evaluate(cards_of(part)).category
                assert re.search(CATEGORY_WORDS.get(category, f"^{category.label},?"), name, re.I)


async def test_seat_one_sets_the_bet_at_the_bottom_left_within_linked_limits(client, browse):
    table_id = (await (await client.guest("Host")).create_table(no_waits=True)).table_id
    first, second = [await browse(name, f"table/{table_id}") for name in ("First", "Second")]
    await first.sit()
    await second.sit()
    box, others_box = (tab.page.get_by_role("spinbutton", name="Bet") for tab in (first, second))
    place = await box.bounding_box()
    assert place["x"] < 40 and 700 < place["y"] < 800 - place["height"]
    link = await first.button("Limits").bounding_box()
    assert 0 < link["x"] - (place["x"] + place["width"]) < 20
    await expect(others_box).not_to_be_editable()

    await box.fill("101")
    await box.press("Enter")
    await expect(first.notice).to_have_text("The bet here is from 10 to 100.")
    await expect(box).to_have_value("10")
    await first.click("Limits")
    await expect(first.dialog).to_contain_text("the bet is from 10 to 100 chips")
    await first.click("Close")

    await box.fill("40")
    await first.click("Deal")
    await expect(others_box).to_have_value("40")
    await second.hand()
    await expect(box).not_to_be_editable()


async def test_a_bet_that_is_typed_and_not_entered_gives_way_to_the_one_in_force(client, browse):
    other = await client.guest("Other")
    table_id = (await other.create_table(no_waits=True)).table_id
    tab = await browse("Typist", f"table/{table_id}")
    await tab.sit()
    box = tab.page.get_by_role("spinbutton", name="Bet")
    async with other.table(table_id) as table:
        await box.fill("37")
        await box.press("Enter")
        await table.until(lambda: table.view.bet == 37)
        await box.fill("100")
        await table.sit()
        await expect(tab.button("Deal")).to_be_visible()
        await expect(box).to_have_value("100")
        await table.deal()
        await expect(box).to_have_value("37")
        await tab.submit_house_way()
        await finish_round(tab, [table], 1)
        await expect(box).to_have_value("37")
        assert table.view.bet == 37


async def test_sitting_out_and_standing_up_in_a_round_say_at_once_what_follows(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Leaver", f"table/{table.id}")
        await tab.sit()
        await tab.click("Deal")
        await tab.hand()
        await tab.click("House way", "Your seat", "Sit out")
        await expect(tab.prompt).to_contain_text("it counts. You sit out from the next round.")
        await tab.click("Submit")
        await expect(tab.prompt).to_have_text("You sit out from the next round.")
        await tab.click("Deal me in")
        await expect(tab.prompt).to_contain_text("Waiting for Player 1")
        await tab.click("Your seat", "Stand up")
        await expect(tab.prompt).to_contain_text("You stand up after this round.")
        await finish_round(tab, [table], 1)
        await expect(tab.notice).to_contain_text("You have left your seat.")
        await expect(tab.page.locator(".away")).to_have_count(0)


async def test_the_buy_in_opens_before_a_slow_balance_and_keeps_what_is_typed(client, browse):
    async with seated(client, 1) as ((host,), (table,)):
        tab = await browse("Hurried", f"table/{table.id}")
        # That leaves less in the wallet than the form suggests at first.
        elsewhere = (await host.create_table()).table_id
        await tab.run("table/seating.js", "(m, id) => m.takeSeat(id, { buyIn: 95000 })", elsewhere)

        async def is_paid():
            return await tab.run(
                "room/wallet.js", "m => m.fetchBalance().then(b => b.wallet < 6e3)"
            )

        await eventually(is_paid, timeout=60)
        line = await Line.of(tab, holds=lambda frame: '"balance"' in frame)
        await tab.click("Buy-in…")
        chips = tab.page.get_by_label("Chips to bring")
        await chips.fill("777")
        await expect(tab.dialog).to_contain_text("Loading…")
        line.release()
        await expect(tab.dialog).to_contain_text("5,000")
        await expect(chips).to_have_value("777")


async def test_slow_answers_neither_delay_a_dialog_nor_close_or_replace_a_later_one(client, browse):
    async with seated(client) as (_, tables):
        await playing.play_round(tables)
        tab = await browse("Restless")
        slow = re.compile('"publicKey"|"qr"|"tickets"')
        line = await Line.of(tab, holds=slow.search)
        await tab.page.evaluate("id => location.hash = `#/table/${id}`", tables[0].id)
        for opener in ["Verify this round", "Invite"]:
            await tab.click(opener)
            await expect(tab.dialog).to_contain_text("Loading…")
            await tab.click("Close")
        await tab.sit()
        await tab.click("Add a bot")
        await tab.dialog.locator(".way").first.click()
        await tab.click("Close", "Your seat", "Top up")
        await tab.page.get_by_label("Chips to bring").fill("77")

        line.release()
        is_done = "m => !m.isRunning('add a bot')"
        await eventually(lambda: tab.run("ui/notices.js", is_done), timeout=60)
        await expect(tab.page.get_by_label("Chips to bring")).to_have_value("77")


async def test_at_a_full_table_one_waits_opens_a_table_or_double_clicks_another(client, browse):
    async with seated(client, 2, seats=2, title="Full one") as (players, tables):
        other = await players[0].create_table("The other one")
        tab = await browse("Late", f"table/{tables[0].id}")
        await expect(tab.prompt).to_contain_text("Every seat is taken")
        await tab.click("New table")
        await tab.page.get_by_label("Title").fill("My own")
        await tab.page.get_by_role("combobox", name="Seats").select_option("3")
        await tab.click("Open the table")
        await expect(tab.page.get_by_role("heading", level=1)).to_have_text("My own")
        await expect(tab.page.get_by_role("button", name="None")).to_have_count(3)

        for title, table_id in (("The other one", other.table_id), ("Full one", tables[0].id)):
            await tab.page.get_by_role("link", name="Other tables").click()
            await tab.page.locator(".listing-title", has_text=title).dblclick()
            await expect(tab.page).to_have_url(re.compile(f"table/{table_id}$"))

        await tab.click("Wait for a seat")
        await expect(tab.prompt).to_have_text("You are number 1 on the waiting list.")
        await tables[1].stand()
        await expect(tab.prompt).to_contain_text("Seat 2 is held for you")
        await tab.click("Sit")
        await expect(tab.own_seat.locator(".seat-number")).to_have_text("Seat 2")
        await tab.click("Deal")
        await expect(tab.page.locator(".was-cut")).to_have_text("2 of 2 cut")


async def test_a_player_buys_in_short_tops_up_sits_out_and_stands(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Careful", f"table/{table.id}")
        chips = tab.page.get_by_label("Chips to bring")
        await tab.click("Buy-in…")
        await chips.fill("200000")
        await chips.press("Enter")
        await expect(tab.notice).to_contain_text("Your wallet has only 100,000 chips.")
        await chips.fill("20")
        await chips.press("Enter")
        await expect(tab.prompt).to_contain_text("You need a stack of 30")
        await tab.click("Top up")
        await chips.fill("980")
        await chips.press("Enter")
        await expect(tab.own_seat.locator(".stack")).to_have_text("Stack 1,000")
        await tab.click("Your seat", "Sit out")
        await expect(tab.own_seat).to_contain_text("Sitting out")
        await tab.click("Deal me in", "Your seat", "Stand up")
        await expect(tab.prompt).to_contain_text("You are watching")


async def test_a_hand_that_the_clock_set_is_marked_so(client, browse):
    async with seated(client, 1, time_limit=1) as (_, (table,)):
        tab = await browse("Slow", f"table/{table.id}")
        await tab.sit()
        await tab.click("Deal")
        await expect(tab.page.locator(".side")).to_contain_text("Time ran out")


async def test_a_hint_is_the_best_setting_and_a_review_prices_a_worse_one(client, browse):
    async with seated(client, 1, hints=True) as (_, (table,)):
        tab = await browse("Student", f"table/{table.id}")
        await expect(tab.page.locator(".table-bar")).to_contain_text("Hints allowed")
        await tab.sit()
        await tab.click("Deal", "Hint")
        hand = cards_of(await tab.hand())
        assert review(Setting.of(hand, (5, 6))).gave_up == 0
        await tab.click("Submit")
        await finish_round(tab, [table], 1)
        await expect(tab.page.locator(".review")).to_have_text("Yours was the best setting.")

        await tab.click("Deal")
        worst = best_settings(cards_of(await tab.hand()))[-1].setting
        await tab.cards.first.focus()
        for key, wanted in zip("67", worst.low, strict=True):
            await tab.page.keyboard.type(f"{(await tab.hand()).index(str(wanted)) + 1}{key}")
        await tab.click("Submit")
        await finish_round(tab, [table], 2)
        await expect(tab.page.locator(".review .card")).to_have_count(7)
        shown = re.search(r"\d[\d.]*", await tab.page.locator(".review p").inner_text())
        assert abs(float(shown[0]) - review(worst).gave_up) <= 0.001


async def test_a_duel_under_the_special_rule_says_so(client, browse):
    async with seated(client, 6, seats=7) as (players, tables):
        tab = await browse("Lucky", f"table/{tables[0].id}")
        await tab.sit()
        while True:
            round = await players[0].round(await play_round(tab, tables))
            if any(
                d.special and d.second_player_id == round.hands[6].player_id for d in round.duels
            ):
                break
        await assert_explains(tab, round, 6)
