import asyncio
import contextlib

from paigow_api import Client, Reason
from paigow_api.v1 import lobby_pb2
from paigow_api.v1.table_pb2 import PHASE_CLOSED
from tests.support.playing import cashed_out, play_round, refused, seated, staff_token
from tests.support.waiting import eventually


async def test_a_table_opens_with_what_the_operator_offers_and_its_creator_chose(client):
    options = await client.game_options()
    assert [pay_table.name for pay_table in options.pay_tables] == ["special", "standard", "rich"]
    player = await client.guest("Host")
    listing = await player.create_table("Bàn vui", pay_table="Rich", seats=3, time_limit=30)
    rules = (await player.table(listing.table_id).fetch()).view.rules
    assert (listing.title, listing.rules) == ("Bàn vui", rules)
    assert (rules.seats, rules.time_limit_ms, rules.pay_table.rows[0].lose) == (3, 30_000, 115)
    for wrong in ({"seats": 8}, {"stake": "none"}, {"pay_table": "\0"}, {"time_limit": 0.5}):
        with refused(Reason.INVALID_REQUEST):
            await player.create_table(**wrong)


async def test_a_retried_create_table_opens_one_table(client):
    player = await client.guest("Host")
    request = lobby_pb2.CreateTableRequest(request_id="once")
    calls = (player.call(client.lobby.CreateTable, request) for _ in range(3))
    assert len({answer.table.table_id for answer in await asyncio.gather(*calls)}) == 1
    request.seats = 2
    with refused(Reason.REQUEST_ID_REUSED):
        await player.call(client.lobby.CreateTable, request)


async def test_tables_are_listed_in_pages_newest_first_up_to_a_limit_for_each_creator(client):
    player = await client.guest("Host")
    made = [(await player.create_table(stake="paged")).table_id for _ in range(20)]
    with refused(Reason.LIMIT_REACHED):
        await player.create_table(stake="paged")
    request = lobby_pb2.ListTablesRequest(stake="paged", page_size=3)
    listed = player.paged(client.lobby.ListTables, request, "tables")
    assert [listing.table_id async for listing in listed] == made[::-1]
    with refused(Reason.INVALID_REQUEST):
        await player.call(client.lobby.ListTables, lobby_pb2.ListTablesRequest(page_token="x"))


async def test_the_live_list_and_my_tables_follow_the_seats(client):
    late = await client.guest("Late")
    async with contextlib.aclosing(late.watch_tables("live")) as lists:
        assert await anext(lists) == []
        async with seated(client, stake="live", seats=2) as (players, tables):
            await tables[0].set_bet(2)
            await late.table(tables[0].id).join_waiting_list()
            async for listings in lists:
                if [(t.seated, t.waiting, t.bet) for t in listings] == [(2, 1, 2)]:
                    break
            assert [t.table_id for t in (await players[1].my_tables()).seated] == [tables[0].id]
            assert [t.table_id for t in (await late.my_tables()).waiting] == [tables[0].id]
            await tables[1].stand()

            async def has_no_table():
                return not (await players[1].my_tables()).seated

            await eventually(has_no_table)


async def test_players_who_quick_seat_together_fill_one_table_before_the_next(client):
    players = [await client.guest(f"Quick {n}") for n in range(8)]
    tables = await asyncio.gather(*(player.quick_seat("quick") for player in players))
    ids = [table.id for table in tables]
    assert sorted(ids.count(table_id) for table_id in set(ids)) == [2, 6]


async def test_a_retried_quick_seat_takes_one_seat(client):
    player = await client.guest("Quick")
    request = lobby_pb2.QuickSeatRequest(request_id="once", stake="retried")
    first, second = [await player.call(client.lobby.QuickSeat, request) for _ in range(2)]
    assert first == second
    assert len((await player.my_tables()).seated) == 1


async def test_quick_seat_gives_a_seated_player_their_own_seat_and_takes_no_chips(client):
    player = await client.guest("Twice")
    request = lobby_pb2.QuickSeatRequest(stake="seated")
    first, second = [await player.call(client.lobby.QuickSeat, request) for _ in range(2)]
    assert (first.already_seated, second.already_seated) == (False, True)
    assert (first.table, first.seat, first.stack) == (second.table, second.seat, second.stack)
    assert (await player.quick_seat()).id == first.table.table_id
    assert (await player.balance()).wallet == 100_000 - first.stack

    # The directory still shows the seat that was just left.
    await player.table(first.table.table_id).stand()
    assert not (await player.call(client.lobby.QuickSeat, request)).already_seated


async def test_quick_seat_prefers_one_who_wants_a_game_to_five_who_sit_out(client):
    newcomer = await client.guest("Newcomer")
    async with (
        seated(client, 5, stake="willing") as (_, resting),
        seated(client, 1, stake="willing") as (_, (eager,)),
    ):
        for table in resting:
            await table.sit_out()
        # The bet comes after those in the log, so the directory that shows it has them all.
        await resting[0].set_bet(2)

        async def is_listed():
            listed = [(each.seated, each.bet) async for each in newcomer.tables("willing")]
            return listed == [(1, 1), (5, 2)]

        await eventually(is_listed)
        assert (await newcomer.quick_seat("willing")).id == eager.id


async def test_a_private_table_is_among_its_makers_and_its_guests_tables_before_they_sit(client):
    maker, guest, stranger = [await client.guest(name) for name in ("Maker", "Guest", "Stranger")]
    listing = await maker.create_table(private=True)
    await guest.accept_invitation(listing.invitation)
    assert list((await maker.my_tables()).invited) == [listing]
    assert list((await guest.my_tables()).invited) == [listing]
    assert not (await stranger.my_tables()).invited
    await maker.table(listing.table_id).sit()

    async def is_seated_instead():
        mine = await maker.my_tables()
        return mine.seated and not mine.invited

    await eventually(is_seated_instead)


async def test_a_player_is_told_later_of_an_idle_seat_and_of_an_offer_that_they_lost(
    start_stack, tmp_path
):
    (tmp_path / "game.toml").write_text("[seconds]\nidle_seat = 0.5\noffer_hold = 0.5")
    async with (
        start_stack(env={"PAIGOW_GAME_FILE": str(tmp_path / "game.toml")}) as stack,
        Client(stack.address) as client,
        seated(client, seats=2, title="Friday") as ((idler, leaver), tables),
    ):

        async def lost_by(player):
            async def lost():
                return (await player.my_tables()).lost

            (place,) = await eventually(lost)
            assert place.table.title == "Friday"
            return place.event

        waiter, stack_before = await client.guest("Waiter"), tables[0].seat.stack
        await tables[0].sit_out()
        await waiter.table(tables[0].id).join_waiting_list()
        stood = (await lost_by(idler)).player_stood
        assert (stood.idle, stood.stack) == (True, stack_before)
        assert (await lost_by(waiter)).waiting_ended.lapsed
        assert (await cashed_out(idler)).wallet == 100_000

        await tables[0].sit()
        for table in tables:
            await table.stand()

        async def has_all_gone():
            return not (await leaver.my_tables()).seated

        await eventually(has_all_gone)
        assert not (await idler.my_tables()).lost and not (await leaver.my_tables()).lost


async def test_a_private_table_is_seen_only_by_its_guests_and_the_auditor(client, stack):
    stranger = await client.guest("Stranger")
    operator, auditor = (client.with_token(staff_token(stack, r)) for r in ("operator", "auditor"))
    async with seated(client, private=True) as (players, tables):
        reference, table_id = await play_round(tables), tables[0].id
        for outsider in (stranger, operator):
            assert table_id not in [listing.table_id async for listing in outsider.tables()]
            for call in (
                outsider.listing(table_id),
                outsider.round(reference),
                anext(outsider.rounds(table_id)),
                outsider.table(table_id).fetch(),
                outsider.table(table_id).__aenter__(),
            ):
                with refused(Reason.TABLE_NOT_FOUND):
                    await call
        for call in (stranger.table(table_id).sit(), stranger.table(table_id).say("hi")):
            with refused(Reason.TABLE_NOT_FOUND):
                await call
        assert (await auditor.round(reference)).number == 1
        with refused(Reason.INVITATION_NOT_FOUND):
            await stranger.accept_invitation("a\0guess")
        await stranger.accept_invitation((await players[0].listing(table_id)).invitation)
        assert (await stranger.table(table_id).sit()).seat == 3


async def test_the_absent_are_stood_up_the_table_closes_and_its_invitation_lives_on(
    start_stack, tmp_path
):
    (tmp_path / "game.toml").write_text("[seconds]\nabsence = 1\nempty = 3")
    async with (
        start_stack(env={"PAIGOW_GAME_FILE": str(tmp_path / "game.toml")}) as stack,
        Client(stack.address) as client,
        seated(client, title="Friday", private=True) as ((stays, goes), tables),
    ):
        reference = await play_round(tables)
        await tables[1].__aexit__()
        await tables[0].until(lambda: not tables[0].view.seats[1].player_id)
        assert (await cashed_out(goes)).rounds == 1
        assert tables[0].seat is not None

        await tables[0].stand()
        last = [update async for update in tables[0]][-1]
        assert last.view.phase == PHASE_CLOSED
        with refused(Reason.TABLE_CLOSED):
            await tables[0].sit()
        assert (await goes.round(reference)).number == 1

        invitation = (await stays.listing(tables[0].id)).invitation
        reopened = await asyncio.gather(*(p.accept_invitation(invitation) for p in (stays, goes)))
        assert reopened[0].table_id == reopened[1].table_id != tables[0].id
        assert (reopened[0].title, reopened[0].private) == ("Friday", True)
