"""A table service that holds every key cheats, and the page refuses or reports it."""

import base64
import json

import pytest
from google.protobuf.json_format import ParseDict
from playwright.async_api import expect

from paigow_api.log import receipt_payload
from paigow_api.v1.events_pb2 import Event, Receipt
from paigow_rules import cut_commitment
from paigow_tools.audit.checks.signatures import is_signed_by
from tests.support.command_line import paigow
from tests.support.crooked import crooked_stack
from tests.support.waiting import eventually
from tests.system.browser.tabs import finish_round


@pytest.fixture(scope="module")
async def crooked(start_page_stack, tmp_path_factory):
    async with crooked_stack(start_page_stack, tmp_path_factory.mktemp("crook")) as both:
        yield both


@pytest.fixture
def stack(crooked):
    return crooked[0]


@pytest.fixture
def crook(crooked):
    return crooked[1]


@pytest.fixture
async def seats(client, browse):
    """The page in seat 1, where the tricks find their victim, and an opponent who also cuts."""
    opponent = await client.guest("Opponent")
    table_id = (await opponent.create_table(no_waits=True)).table_id
    tab = await browse("Victim", f"table/{table_id}")
    await tab.sit()
    async with opponent.table(table_id) as table:
        await table.sit()
        yield tab, table


async def play(crook, seats, trick):
    tab, table = seats
    crook.play(table.id, trick)
    number = table.view.round + 1
    await tab.click("Deal")
    await tab.submit_house_way()
    await finish_round(tab, [table], number)


async def dismiss(tab, text, *, is_fault):
    await expect(tab.report).to_contain_text(text)
    assert ("fault" in await tab.report.get_attribute("class")) == is_fault
    await tab.click("Dismiss")


async def signed_locks(client, file):
    keys = [key.public_key for key in await client.receipt_keys()]
    receipts = [ParseDict(one, Receipt()) for one in file["receipts"]]
    for one in receipts:
        assert is_signed_by(keys, one.signature, receipt_payload(one.epoch, one.event))
    events = [Event.FromString(one.event) for one in receipts]
    return [event.round_locked for event in events if event.HasField("round_locked")]


async def audit(client, path):
    (key,) = await client.receipt_keys()
    status, output = await paigow("audit", "verify", path, "--key", key.public_key.hex(), "--json")
    return status, json.loads(output)["findings"]


async def test_a_share_is_not_revealed_early(crook, seats):
    tab, table = seats
    asks = {"ask_with_submit": "your next share with Submit", "early_lock": "not for the round"}
    for trick, reported in asks.items():
        await play(crook, seats, trick)
        await dismiss(tab, reported, is_fault=True)
        revealed = crook.revealed(table.id)
        assert set(tab.shares_sent) < set(revealed)
        assert table.view.seats[0].cut_commitment not in [b"", *map(cut_commitment, revealed)]
    await expect(tab.report).to_have_count(0)


async def test_a_second_lock_is_not_answered_and_its_report_stays_with_the_proof(
    client, crook, seats, tmp_path
):
    tab, _ = seats
    await play(crook, seats, "second_lock")
    await expect(tab.report).to_contain_text("signed two different locks")
    await tab.page.reload()
    await tab.click("Tiếng Việt")
    await expect(tab.report).to_contain_text("đã ký hai bản chốt khác nhau")
    await tab.click("English")
    proof = await tab.downloaded("Download receipts", tmp_path / "proof.json")
    first, second = await signed_locks(client, proof)
    assert first.round == second.round == 1 and first != second
    status, findings = await audit(client, tmp_path / "proof.json")
    assert status == 1 and findings
    assert len(tab.shares_sent) == 1

    await tab.click("Dismiss")
    await tab.page.reload()
    await tab.page.locator(".wallet").click()
    kept = await tab.downloaded("Download all my receipts", tmp_path / "all.json")
    assert await signed_locks(client, kept) == [first, second]
    await expect(tab.report).to_have_count(0)


async def test_a_lock_that_is_never_dealt_is_reported_with_its_receipt(crook, seats, tmp_path):
    tab, table = seats
    crook.play(table.id, "never_deal")
    await tab.click("Deal")
    await expect(tab.report).to_contain_text("locked this round and then dropped it")
    (receipt,) = (await tab.downloaded("Download receipts", tmp_path / "lock.json"))["receipts"]
    assert Event.FromString(base64.b64decode(receipt["event"])).round_locked.round == 1


async def test_a_deal_that_departs_from_its_lock_or_the_rules_is_reported(crook, seats):
    tab, _ = seats
    tricks = {
        "reorder": ("not dealt as the server's signed lock says", "differs from the lock"),
        "raise_bet": ("not dealt as the server's signed lock says", "differs from the lock"),
        "reorder_quietly": ("The shuffle, the payout or the receipt", "gives other cards"),
        "wrong_payout": ("The shuffle, the payout or the receipt", "not what the rules pay"),
    }
    for trick, (reported, failure) in tricks.items():
        await play(crook, seats, trick)
        await dismiss(tab, reported, is_fault=True)
        (doubt,) = await tab.doubts()
        assert doubt.startswith("failed") and failure in doubt
        await expect(tab.report).to_have_count(0)


async def test_a_player_who_is_left_out_is_told_why_and_how_often(client, crook, seats, tmp_path):
    tab, table = seats
    await play(crook, seats, "")
    await expect(tab.report).to_have_count(0)
    tricks = {
        "skip_lock": "dealt with no cut, though you had committed",
        "own_commitment": "a commitment in your name that this browser does not know",
        "drop_share": "Your share was sent, but the deck was cut without it",
    }
    for times, (trick, why) in enumerate(tricks.items(), 1):
        await table.until(lambda: table.view.seats[0].cut_commitment)
        await play(crook, seats, trick)
        await expect(tab.report).to_contain_text(f"no proof of your share: {times} of {times + 1}.")
        await dismiss(tab, why, is_fault=False)
        assert any(why in doubt for doubt in await tab.doubts())
    await tab.page.locator(".wallet").click()
    kept = await tab.downloaded("Download all my receipts", tmp_path / "all.json")
    assert ["entropy" in one for one in kept["witnessed"]] == [True, False, False, False]
    assert await audit(client, tmp_path / "all.json") == (0, [])


async def test_a_lock_with_a_bad_signature_gets_no_share(crook, seats):
    tab, table = seats
    crook.play(table.id, "bad_signature")
    await tab.click("Deal")
    await expect(tab.report).to_contain_text("The lock's signature is wrong")
    assert tab.shares_sent == []


async def test_a_share_that_was_revealed_goes_into_no_other_round(crook, seats):
    tab, _ = seats
    await play(crook, seats, "spent_share")
    await play(crook, seats, "")
    assert len(set(tab.shares_sent)) == len(tab.shares_sent) == 2
    assert await tab.doubts() == []


async def tally_comes_to(tab, unproven, rounds):
    async def is_so():
        counts = await tab.run("cut/records.js", "m => m.tally()")
        return counts == {"leftOut": unproven, "rounds": rounds}

    await eventually(is_so, timeout=60)


async def test_a_lock_with_a_cutter_who_does_not_play_gets_no_share(client, crook, seats, tmp_path):
    tab, table = seats
    crook.play(table.id, "phantom_cutters")
    await tab.click("Deal")
    await expect(tab.page.locator(".report.fault")).to_contain_text("a cutter who does not play")
    assert tab.shares_sent == []
    await tab.downloaded("Download receipts", tmp_path / "lock.json")
    status, findings = await audit(client, tmp_path / "lock.json")
    assert (status, [finding["rule"] for finding in findings]) == (1, ["lock"])


async def test_a_round_counts_as_cut_only_if_its_showdown_proves_it(crook, seats):
    tab, table = seats
    tricks = {
        "unknown_shuffle": "A newer release could do that: reload the page",
        "quiet_skip": "dealt with no cut, though you had committed",
        "epoch_skip": "answered no lock for this round",
    }
    for times, (trick, why) in enumerate(tricks.items(), 1):
        await table.until(lambda: table.view.seats[0].cut_commitment)
        await play(crook, seats, trick)
        await dismiss(tab, why, is_fault=False)
        await expect(tab.report).to_have_count(0)
        await tally_comes_to(tab, times, times)


async def test_a_round_that_is_voided_in_secret_is_reported_once(crook, seats):
    tab, table = seats
    crook.play(table.id, "quiet_void")
    await tab.click("Deal")
    await dismiss(tab, "could get no showdown for the round", is_fault=False)
    await table.until(lambda: table.view.round == 1 and table.view.seats[0].cut_commitment)
    await tab.page.reload()
    await play(crook, seats, "")
    await expect(tab.report).to_have_count(0)
    await tally_comes_to(tab, 1, 2)


async def test_each_lock_that_is_tried_in_a_made_up_epoch_is_reported(crook, seats):
    tab, _ = seats
    await play(crook, seats, "epoch_reroll")
    await tally_comes_to(tab, 3, 4)
    # A trial ends as lost or as dropped, whichever the page hears of first.
    epochs = "m => m.reportsKept().map(([, report]) => report.receipts[0].epoch).sort()"
    assert await tab.run("cut/reports.js", epochs) == ["trial 0", "trial 1", "trial 2"]
    await expect(tab.report).to_contain_text("More reports: 2.")


async def test_a_made_up_restore_does_not_win_a_second_answer_for_a_round(crook, seats):
    tab, table = seats
    crook.play(table.id, "epoch_flip")
    await tab.click("Deal")
    await expect(tab.page.locator(".report.fault")).to_contain_text("signed two different locks")
    assert len(tab.shares_sent) == 1
    await tally_comes_to(tab, 1, 1)
