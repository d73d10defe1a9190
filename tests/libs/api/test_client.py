"""The Python client against a stack whose tokens are so short that every test refreshes them."""

import asyncio
import contextlib
import gc

import pytest

from paigow_api import Client, Reason, player, refusals, watch
from paigow_api.v1.settlement_pb2 import (
    ENTRY_KIND_BUY_IN,
    ENTRY_KIND_STARTING_CHIPS,
    GetStatementRequest,
)
from paigow_runtime.keys import load_keyring
from paigow_runtime.tokens import issue_token
from tests.libs.api.cable import Cable
from tests.support.playing import (
    NO_SIGN_IN_LIMITS,
    deal,
    logged_events,
    play_round,
    refused,
    seated,
    staff_token,
)
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
async def stack(start_stack):
    env = {**NO_SIGN_IN_LIMITS, "PAIGOW_TOKEN_SECONDS": "4"}
    async with start_stack(bus="direct", env=env) as stack:
        yield stack


@pytest.fixture
async def client(stack):
    async with Client(stack.address, deadline=60) as client:
        yield client


@pytest.fixture
async def cable(stack):
    async with Cable(stack.address) as cable:
        yield cable


@pytest.fixture
async def remote(cable):
    async with Client(cable.address, deadline=60) as client:
        yield client


async def updates_until(table, seq):
    updates = []
    async for update in table:
        updates.append(update)
        if update.seq >= seq:
            return updates
    raise AssertionError("the table closed")


async def expiry_of(client, token):
    async def has_expired():
        try:
            await client.with_token(token).my_tables()
        except refusals.TokenExpired:
            return True

    await eventually(has_expired)


async def test_a_refusal_has_its_own_class_and_its_values_on_the_stream_and_off_it(client):
    async with seated(client) as (_, tables):
        with pytest.raises(refusals.BetOutOfRange) as on_the_stream:
            await tables[0].set_bet(101)
    with pytest.raises(refusals.PasswordInvalid) as unary:
        await client.sign_up("Short", "1234")
    assert on_the_stream.value.metadata == {"min": "10", "max": "100"}
    assert unary.value.metadata == {"min": "8", "max": "256"}
    assert not unary.value.retryable


async def test_an_account_is_reached_by_password_or_refresh_token_until_it_signs_out(client):
    guest = await client.guest("Guest")
    await guest.upgrade("Lan", "first password")
    await guest.change_password("first password", "second password")
    assert (guest.name, guest.profile.guest) == ("Lan", False)
    assert (await client.sign_in("Lan", "second password")).id == guest.id
    assert (await client.resume(guest.refresh_token)).id == guest.id
    await guest.sign_out()
    with refused(Reason.SESSION_ENDED):
        await client.resume(guest.refresh_token)


async def test_calls_and_watches_outlive_the_token_that_they_began_with(client):
    async with seated(client) as (players, tables):
        directory = players[0].watch_tables()
        await anext(directory)
        await expiry_of(client, await players[1].access_token())
        reference = await play_round(tables)
        assert (await players[0].round(reference)).number == 1
        opened = await players[1].create_table()
        async with contextlib.aclosing(directory):
            async for listings in directory:
                if opened.table_id in [listing.table_id for listing in listings]:
                    break
            else:
                raise AssertionError("the watch of the directory ended")


async def test_a_token_that_the_client_thought_fresh_is_refreshed_when_refused(client):
    reader, talker = await client.guest("Reader"), await client.guest("Talker")
    table = talker.table((await talker.create_table()).table_id)
    reader._refresh_at = talker._refresh_at = float("inf")
    for guest in (reader, talker):
        await expiry_of(client, await guest.access_token())
    assert (await reader.balance()).wallet == 100_000
    await table.say("once")
    async with table:
        assert [line.text for line in (await anext(aiter(table))).chat] == ["once"]


async def test_signing_out_ends_the_players_watch_and_nobody_elses(client):
    async with seated(client) as (players, tables):
        await players[1].sign_out()
        with refused(Reason.SESSION_ENDED):
            await tables[1].until(lambda: False)
        await tables[0].set_bet(30)
        assert tables[0].view.bet == 30


async def test_a_token_read_from_a_file_works_and_a_garbled_one_is_refused(stack, client):
    operator = client.with_token(staff_token(stack, "operator") + "\n")
    assert (await operator.settlement_status()).ledger_total == 0
    with refused(Reason.TOKEN_INVALID):
        client.with_token("mật khẩu")


async def test_a_command_whose_answer_is_lost_is_retried_and_acts_once(
    stack, client, cable, remote
):
    async def top_ups():
        events = await logged_events(stack, table.id)
        return sum(event.buy_in_completed.top_up for event in events)

    async with seated(client, 1) as ((guest,), (table,)):
        # A long token, since no refresh could be answered meanwhile.
        keys = load_keyring(stack.keys_dir, "token")
        token = issue_token(keys, "player", guest.id, 600, session_id="test")
        afar = remote.with_token(token).table(table.id)
        before = (await afar.fetch()).view.seats[0].stack
        cable.loses_answers = True
        topping_up = asyncio.create_task(afar.top_up(7))
        await eventually(top_ups)
        assert not topping_up.done()
        cable.unplug()
        cable.plug_in()
        assert (await topping_up).stack == before + 7
        assert await top_ups() == 1


async def test_a_watch_resumes_with_no_event_or_chat_missed_or_repeated(client, cable, remote):
    async with seated(client) as (_, tables):
        watcher = await remote.guest("Watcher")
        async with watcher.table(tables[0].id) as watched:
            first = watched.view.seq
            await tables[0].say("before")
            await play_round(tables)
            updates = await updates_until(watched, tables[0].view.seq)
            cable.unplug()
            await tables[1].say("meanwhile")
            await play_round(tables)
            cable.plug_in()
            updates += await updates_until(watched, tables[0].view.seq)
            assert watched.view == tables[0].view
    seqs = [event.seq for update in updates for event in update.events]
    assert seqs == list(range(first + 1, watched.view.seq + 1))
    assert [line.text for update in updates for line in update.chat] == ["before", "meanwhile"]
    assert [round.number for update in updates for round in update.rounds] == [1, 2]


async def test_a_round_goes_on_through_a_crash_of_the_table_service(stack, client):
    async with seated(client) as (players, tables):
        await deal(tables)
        cards = list(tables[0].hand.cards)
        await stack.kill("table")
        submits = asyncio.gather(*(table.submit(table.hand.house_way_low) for table in tables))
        await stack.start("table")
        await submits
        played = await players[0].round(f"{tables[0].id}-1")
        assert played.showdown.hands[0].cards == cards
        await tables[0].until(lambda: not tables[0].hand.cards)


@pytest.mark.parametrize("fault", ["silent", "unplugged"])
async def test_every_kind_of_call_gives_up_at_the_deadline(cable, remote, fault):
    async with seated(remote, 1) as ((guest,), (table,)):
        remote.deadline = 0.2
        if fault == "silent":
            cable.loses_answers = True
        else:
            cable.unplug()
        for call in (
            remote.game_options,
            guest.balance,
            table.stand,
            lambda: table.say("hello?"),
            guest.table(table.id).__aenter__,
            lambda: anext(guest.watch_tables()),
        ):
            with refused(Reason.UNAVAILABLE):
                await call()


async def test_a_reader_that_falls_behind_gets_a_snapshot(client, monkeypatch):
    monkeypatch.setattr(watch, "UNREAD_UPDATES", 3)
    async with seated(client, 1) as (_, (table,)):
        for bet in range(11, 21):
            await table.set_bet(bet)
        updates = await updates_until(table, table.view.seq)
    assert len(updates) <= 3
    assert updates[0].snapshot
    assert updates[0].view.bet > 11
    assert updates[-1].view.bet == 20


async def test_a_table_entered_again_shows_what_happened_meanwhile(client):
    async with seated(client, 1) as ((guest,), (table,)):
        async with guest.table(table.id) as other:
            pass
        async with table:
            await table.set_bet(40)
        await table.set_bet(50)
        assert table.view.bet == 50
        async with other:
            assert other.view.bet == 50


async def test_a_watch_that_is_left_frees_its_place_at_the_service(client):
    async with seated(client, 1) as ((guest,), (table,)):
        for _ in range(70):  # A player may have 64.
            async with guest.table(table.id) as again:
                assert again.seat.number == 1


async def test_a_missing_table_is_refused_on_entering(client):
    guest = await client.guest("Lost")
    with refused(Reason.TABLE_NOT_FOUND):
        await guest.table("00000000").__aenter__()
    with pytest.raises(RuntimeError, match="enter it first"):
        await guest.table("00000000").until(lambda: False)


async def test_lists_run_over_all_their_pages(client, monkeypatch):
    monkeypatch.setattr(player, "PAGE_SIZE", 2)
    async with seated(client) as (players, tables):
        for _ in range(5):
            await play_round(tables)
        assert [round.number async for round in players[0].rounds(tables[0].id)] == [5, 4, 3, 2, 1]
        request = GetStatementRequest(page_size=1)
        lines = players[0].paged(client.settlement.GetStatement, request, "lines")
        assert [line.kind async for line in lines][-2:] == [
            ENTRY_KIND_BUY_IN,
            ENTRY_KIND_STARTING_CHIPS,
        ]
        ids = [players[0].id] * 200 + [players[1].id]
        assert (await players[0].players(ids)).keys() == set(ids)


async def test_a_player_adds_entropy_through_whichever_table_object_submits(client):
    async with seated(client) as (players, tables):
        for _ in range(2):
            await deal(tables)
            for guest, table in zip(players, tables, strict=True):
                await guest.table(table.id).submit(table.hand.house_way_low)
        second = await players[0].round(f"{tables[0].id}-2")
    assert [share.player_id for share in second.showdown.entropy] == [each.id for each in players]


async def test_an_oversized_command_is_refused_and_spares_the_shared_stream(client):
    async with seated(client) as (_, tables):
        with refused(Reason.INVALID_REQUEST):
            await tables[0].say("x" * 300_000)
        assert await play_round(tables)


async def test_more_commands_than_fit_a_message_are_all_answered(client):
    async with seated(client, 1) as (_, (table,)):
        answers = await asyncio.gather(*(table.fetch() for _ in range(1100)))
    assert {answer.view.table_id for answer in answers} == {table.id}


async def test_a_forgotten_players_identity_is_freed(client):
    async with seated(client, 1) as (_, (table,)):
        await (await client.guest("Passer-by")).table(table.id).fetch()
        assert len(client.stream._identified) == 2
        gc.collect()
        await table.fetch()
        assert len(client.stream._identified) == 1


async def test_a_closed_client_fails_at_once_and_ends_its_watches(client):
    async with seated(client, 1) as ((guest,), (table,)):
        await client.close()
        for call in (client.game_options, guest.balance, table.stand, lambda: table.until(bool)):
            with pytest.raises(RuntimeError, match="the client is closed"):
                await call()


@pytest.mark.parametrize("address", ["", "http://127.0.0.1:8700"])
async def test_the_pages_address_is_not_taken_for_grpcs(address):
    with pytest.raises(refusals.InvalidRequest, match="host:port"):
        Client(address)
