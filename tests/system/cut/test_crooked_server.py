"""A table service that holds every key cheats, and the Python client refuses or reports it."""

import asyncio
import json
from itertools import permutations

import pytest

from paigow_api import Client, CutProblem
from paigow_rules import cut_commitment, deal, round_seed
from paigow_runtime.keys import load_keyring
from tests.support.command_line import paigow
from tests.support.crooked import crooked_stack
from tests.support.playing import deal as deal_to
from tests.support.playing import logged_events, play_round, seated
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
async def crooked(start_stack, tmp_path_factory):
    async with crooked_stack(start_stack, tmp_path_factory.mktemp("crook")) as both:
        yield both


@pytest.fixture
def crook(crooked):
    return crooked[1]


@pytest.fixture
async def client(crooked):
    async with Client(crooked[0].address) as client:
        yield client


@pytest.fixture
async def tables(client):
    async with seated(client, 3) as (_, tables):
        yield tables


def problems(table):
    return [report.problem for report in table.cut_reports]


async def decks_foreseen(stack, table_id, players):
    """Lists the first hand of each deal that the dealer key and the log's values can make."""
    events = await logged_events(stack, table_id)
    opened, dealt = events[0].table_opened, [e for e in events if e.HasField("round_dealt")]
    promised = (dealt[-1].round_dealt if dealt else opened).next_seed
    key = load_keyring(stack.keys_dir, "dealer").keys[promised.key_id]
    seed = round_seed(key, table_id, promised.round, promised.nonce)
    since = events[dealt[-1].seq - 1 :] if dealt else events
    values = [event.hand_submitted.entropy for event in since]
    values += [event.cut_committed.commitment for event in since]
    for share in since[0].round_dealt.cut.shares:
        values += [share.value, share.next_commitment]
    values = [value for value in values if value]
    guesses = (order for size in range(players + 1) for order in permutations(values, size))
    return [[card.name for card in deal(seed, guess, players)[0]] for guess in guesses]


@pytest.mark.parametrize(("cuts", "rounds_named"), [(True, 0), (False, 5)])
async def test_all_that_is_stored_names_the_cards_only_if_nobody_cuts(
    crooked, client, cuts, rounds_named
):
    players = [await client.guest(name) for name in ("Lotus", "Bamboo", "Plum")]
    table_id = (await players[0].create_table(no_waits=True)).table_id
    tables = [player.table(table_id, cuts=cuts) for player in players]
    for table in tables:
        await table.sit()
    named = 0
    for _ in range(5):
        foreseen = await decks_foreseen(crooked[0], table_id, 3)
        await tables[0].deal()
        hands = [(await table.fetch()).hand for table in tables]
        named += list(hands[0].cards) in foreseen
        for table, hand in zip(tables, hands, strict=True):
            await table.submit(hand.house_way_low)
    assert named == rounds_named


async def test_an_honest_table_at_the_same_server_draws_no_report(tables):
    for _ in range(3):
        await play_round(tables)
    assert [table.cut_reports for table in tables] == [[], [], []]


@pytest.mark.parametrize(
    ("trick", "reported"), [("ask_with_submit", []), ("early_lock", [CutProblem.BAD_LOCK])]
)
async def test_a_share_is_not_revealed_early(crook, tables, trick, reported):
    crook.play(tables[0].id, trick)
    await play_round(tables)
    in_force = {table.seat.cut_commitment for table in tables}
    revealed = crook.revealed(tables[0].id)
    assert len(revealed) == len(in_force) == 3
    assert in_force.isdisjoint(map(cut_commitment, revealed))
    assert problems(tables[0]) == reported


async def test_a_second_lock_is_not_answered_and_is_proof_for_an_auditor(
    client, crook, tables, tmp_path, caplog
):
    crook.play(tables[0].id, "second_lock")
    await play_round(tables)
    assert len(crook.revealed(tables[0].id)) == 3
    assert [problems(table) for table in tables] == [[CutProblem.SECOND_LOCK]] * 3
    assert f"round {tables[0].id}-1 was locked twice" in caplog.text
    (evidence := tmp_path / "receipts.json").write_text(tables[0].cut_reports[0].receipts_file())
    (key,) = await client.receipt_keys()
    status, output = await paigow(
        "audit", "verify", evidence, "--key", key.public_key.hex(), "--json"
    )
    assert (status, len(json.loads(output)["findings"])) == (1, 1)


async def test_a_lock_that_is_never_dealt_is_reported_with_its_receipt(crook, tables):
    crook.play(tables[0].id, "never_deal")
    dealing = asyncio.create_task(tables[0].deal())
    await tables[1].until(lambda: tables[1].cut_reports)
    dealing.cancel()
    (report,) = tables[1].cut_reports
    assert (report.problem, report.accuses, len(report.receipts)) == (
        CutProblem.NEVER_DEALT,
        True,
        1,
    )


@pytest.mark.parametrize("trick", ["reorder", "reorder_quietly", "raise_bet", "wrong_payout"])
async def test_a_deal_that_departs_from_its_lock_is_reported_by_all(crook, tables, trick):
    crook.play(tables[0].id, trick)
    await play_round(tables)
    assert [problems(table) for table in tables] == [[CutProblem.WRONG_DEAL]] * 3


@pytest.mark.parametrize(
    ("trick", "why"),
    [
        ("skip_lock", "shown no lock"),
        ("quiet_skip", "shown no lock"),
        ("drop_share", "came too late, or was dropped"),
        ("own_commitment", "a commitment that this client did not make"),
    ],
)
async def test_a_player_who_is_dealt_in_without_their_share_says_so_at_once(
    crook, tables, trick, why
):
    crook.play(tables[0].id, trick)
    await deal_to(tables)
    (report,) = tables[0].cut_reports
    assert (report.problem, report.accuses) == (CutProblem.LEFT_OUT, False)
    assert why in str(report)


async def test_a_skipped_lock_is_reported_at_a_table_that_is_not_watched(client, crook):
    players = [await client.guest(name) for name in ("Lotus", "Bamboo")]
    table_id = (await players[0].create_table(no_waits=True)).table_id
    crook.play(table_id, "skip_lock")
    first, second = (player.table(table_id) for player in players)
    await first.sit()
    await second.sit()
    await second.deal()

    async def reports():
        return second.cut_reports

    assert [report.problem for report in await eventually(reports)] == [CutProblem.LEFT_OUT]


@pytest.mark.parametrize(
    ("trick", "reported"),
    [
        ("unknown_shuffle", [CutProblem.UNCHECKED]),
        ("epoch_skip", [CutProblem.RESTORED, CutProblem.LEFT_OUT]),
    ],
)
async def test_what_the_server_says_unsigned_silences_no_report(crook, tables, trick, reported):
    crook.play(tables[0].id, trick)
    await play_round(tables)
    assert problems(tables[0]) == reported


async def test_each_lock_of_a_made_up_epoch_is_reported_with_its_receipt(crook, tables):
    crook.play(tables[0].id, "epoch_reroll")
    await play_round(tables)
    epochs = {receipt.epoch for report in tables[0].cut_reports for receipt in report.receipts}
    assert epochs >= {"trial 0", "trial 1", "trial 2"}


async def test_a_claimed_restore_does_not_make_the_client_forget_a_lock(crook, tables):
    crook.play(tables[0].id, "epoch_flip")
    await deal_to(tables)
    assert len(crook.revealed(tables[0].id)) == 3
    assert CutProblem.SECOND_LOCK in problems(tables[0])


async def test_a_locked_round_whose_showdown_cannot_be_had_is_reported(crook, tables):
    crook.play(tables[0].id, "quiet_void")
    await tables[0].deal()
    await eventually(lambda: CutProblem.UNCHECKED in problems(tables[0]))


@pytest.mark.parametrize("trick", ["bad_signature", "phantom_cutters"])
async def test_a_lock_that_is_not_in_order_gets_no_share(crook, tables, trick):
    crook.play(tables[0].id, trick)
    await deal_to(tables)
    assert crook.revealed(tables[0].id) == []
    assert problems(tables[0]) == [CutProblem.BAD_LOCK, CutProblem.LEFT_OUT]


async def test_a_share_that_was_revealed_goes_into_no_other_round(crook, tables):
    crook.play(tables[0].id, "spent_share")
    await deal_to(tables)
    crook.play(tables[0].id, "")
    (spent,) = {tables[0].seat.cut_commitment} & set(
        map(cut_commitment, crook.revealed(tables[0].id))
    )
    await asyncio.gather(*(table.submit(table.hand.house_way_low) for table in tables))
    await tables[0].until(lambda: tables[0].seat.cut_commitment != spent)
    await play_round(tables)
    revealed = crook.revealed(tables[0].id)
    assert len(set(revealed)) == len(revealed) == 6
