"""Rounds through the gateway, by unary calls and over the Play stream."""

import asyncio

import grpc
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from google.rpc import error_details_pb2, status_pb2

from paigow_api import Reason
from paigow_api.channels import bearer
from paigow_api.log import event_hash, receipt_payload
from paigow_api.v1 import errors_pb2, settlement_pb2
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import SET_BY_TIME_LIMIT, Event
from paigow_api.v1.play_pb2 import Command, Identify, PlayRequest
from paigow_api.v1.play_pb2_grpc import PlayServiceStub
from paigow_rules import best_settings, cards
from paigow_runtime.rpc import snake_case
from tests.support.playing import cashed_out, deal, logged_events, play_round, refused, seated


@pytest.fixture(params=["unary", "stream"])
def send(request, client):
    """Sends a table request as a player, one way or the other."""

    async def send(player, message):
        name = message.DESCRIPTOR.name.removesuffix("Request")
        if request.param == "unary":
            return await player.call(getattr(client.tables, name), message)
        return getattr(await player.play(Command(**{snake_case(name): message})), snake_case(name))

    return send


async def test_every_command_works_both_ways(client, send):
    ann, bob, cat = [await client.guest(name) for name in ("Ann", "Bob", "Cat")]
    at = {"table_id": (await ann.create_table(seats=2)).table_id}
    assert (await send(ann, pb.SitRequest(**at))).stack == 6000
    assert (await send(bob, pb.SitRequest(**at, seat=2, buy_in=500))).seat == 2
    assert (await send(bob, pb.TopUpRequest(**at, amount=100))).stack == 600
    await send(cat, pb.JoinWaitingListRequest(**at))
    await send(cat, pb.LeaveWaitingListRequest(**at))
    await send(cat, pb.SayRequest(**at, text="good luck"))
    await send(ann, pb.SetBetRequest(**at, bet=10))
    assert (await send(bob, pb.DealRequest(**at))).round == 1
    for player in (ann, bob):
        hand = (await send(player, pb.GetTableRequest(**at))).hand
        await send(player, pb.SubmitRequest(**at, round=1, low=hand.house_way_low))
    await send(ann, pb.ReadyRequest(**at, round=1))
    await send(ann, pb.SitOutRequest(**at, sitting_out=True))
    await send(bob, pb.StandRequest(**at))
    (round,) = (await send(cat, pb.ListRoundsRequest(**at))).rounds
    typed = f" #{round.reference.lower()} "
    assert (await send(cat, pb.GetRoundRequest(reference=typed))).round == round
    first, second = (await send(cat, pb.GetTableRequest(**at))).view.seats
    assert (first.ready, first.sitting_out, second.player_id) == (True, True, "")
    assert (await cashed_out(bob)).wallet == 100_000 + round.hands[1].chips


async def deal_a_possible_foul(player, tables):
    """A few hands, such as some with three pair, are legal however they are set."""
    while True:
        number = await deal(tables)
        hand = (await player.table(tables[0].id, with_splits=True).fetch()).hand
        if fouls := [split.low for split in hand.splits if not split.legal]:
            return number, fouls[0]
        for table in tables:
            await table.submit(table.hand.house_way_low)


async def logged_moves(stack, table_id):
    """On a busy machine, a stall may restart the clocks at any time."""
    return [e for e in await logged_events(stack, table_id) if not e.HasField("clocks_restarted")]


async def test_a_refused_command_gives_its_reason_and_changes_nothing(client, stack, send):
    async with seated(client) as ((ann, bob), tables):
        stranger, at = await client.guest("Stranger"), {"table_id": tables[0].id}
        number, foul = await deal_a_possible_foul(ann, tables)
        low = tables[0].hand.house_way_low
        before = await logged_moves(stack, tables[0].id)
        for player, request, reason in [
            (ann, pb.SubmitRequest(**at, round=number, low=foul), Reason.FOUL),
            (bob, pb.SubmitRequest(**at, round=number, low=low), Reason.NOT_YOUR_CARDS),
            (ann, pb.SubmitRequest(**at, round=number + 1, low=low), Reason.STALE_ROUND),
            (ann, pb.SubmitRequest(**at, round=number, low=["Zz", "As"]), Reason.INVALID_REQUEST),
            (
                ann,
                pb.SubmitRequest(**at, round=number, low=low, entropy=b"x"),
                Reason.INVALID_REQUEST,
            ),
            (stranger, pb.SubmitRequest(**at, round=number, low=low), Reason.NOT_SEATED),
            (stranger, pb.SitRequest(**at, seat=1), Reason.SEAT_TAKEN),
            (stranger, pb.SitRequest(**at, request_id="x" * 129), Reason.INVALID_REQUEST),
            (bob, pb.SetBetRequest(**at, bet=20), Reason.NOT_SEAT_ONE),
            (ann, pb.SayRequest(**at, text="x" * 301), Reason.INVALID_REQUEST),
            (ann, pb.DealRequest(table_id="00000000"), Reason.TABLE_NOT_FOUND),
            (ann, pb.DealRequest(table_id="\0'"), Reason.TABLE_NOT_FOUND),
            (ann, pb.GetRoundRequest(reference=f"{tables[0].id}-{number}"), Reason.ROUND_NOT_FOUND),
        ]:
            with refused(reason):
                await send(player, request)
        assert await logged_moves(stack, tables[0].id) == before


async def test_a_refusal_is_a_grpc_status_with_error_info(client):
    async with seated(client, 1) as ((ann,), (table,)):
        request = pb.SetBetRequest(table_id=table.id, bet=101)
        with pytest.raises(grpc.aio.AioRpcError) as caught:
            await client.tables.SetBet(request, metadata=bearer(await ann.access_token()))
    error, info = caught.value, error_details_pb2.ErrorInfo()
    status = status_pb2.Status.FromString(error.trailing_metadata()["grpc-status-details-bin"])
    assert status.details[0].Unpack(info)
    assert error.code() == grpc.StatusCode.OUT_OF_RANGE
    assert error.details() == "the bet here is from 10 to 100"
    assert (info.domain, info.reason) == ("paigow", "BET_OUT_OF_RANGE")
    assert dict(info.metadata) == {"min": "10", "max": "100"}


async def test_of_players_racing_for_a_seat_one_gets_it_and_the_others_keep_their_chips(client):
    players = [await client.guest(f"Racer {n}") for n in range(5)]
    table_id = (await players[0].create_table()).table_id
    outcomes = await asyncio.gather(
        *(player.table(table_id).sit(4) for player in players), return_exceptions=True
    )
    losers = {p: o for p, o in zip(players, outcomes, strict=True) if isinstance(o, Exception)}
    assert [refusal.reason for refusal in losers.values()] == [Reason.SEAT_TAKEN] * 4
    assert [(await loser.balance()).wallet for loser in losers] == [100_000] * 4


async def test_a_buy_in_is_the_whole_wallet_if_that_is_less_and_then_there_is_none(client):
    player = await client.guest("Spender")
    first, second, third = [player.table((await player.create_table()).table_id) for _ in range(3)]
    with refused(Reason.NOT_ENOUGH_CHIPS):
        await first.sit(buy_in=100_001)
    await first.sit(buy_in=99_000)
    assert (await second.sit()).stack == 1000
    with refused(Reason.NOT_ENOUGH_CHIPS):
        await third.sit()
    assert not any(seat.player_id for seat in (await third.fetch()).view.seats)


async def test_a_retry_acts_once_and_its_id_serves_no_other_command(client, stack, send):
    async with seated(client) as ((ann, _), tables):
        at = {"table_id": tables[0].id}
        top_up = pb.TopUpRequest(**at, request_id="more", amount=5)
        answers = await asyncio.gather(*(send(ann, top_up) for _ in range(3)))
        assert [answer.stack for answer in answers] == [30_005] * 3
        dealt = pb.DealRequest(**at, request_id="deal")
        await send(ann, dealt)
        hand = (await send(ann, pb.GetTableRequest(**at, with_splits=True))).hand
        one, another = [split.low for split in hand.splits if split.legal][:2]
        submit = pb.SubmitRequest(**at, request_id="mine", round=1, low=one, with_receipt=True)
        receipt = (await send(ann, submit)).receipt
        await tables[1].until(lambda: tables[1].must_submit)
        await tables[1].submit(tables[1].hand.house_way_low)

        before = await logged_moves(stack, tables[0].id)
        assert (await send(ann, submit)).receipt == receipt
        assert (await send(ann, dealt)).round == 1
        for other in (
            pb.SubmitRequest(**at, request_id="mine", round=1, low=another),
            pb.TopUpRequest(**at, request_id="more", amount=6),
            pb.StandRequest(**at, request_id="deal"),
        ):
            with refused(Reason.REQUEST_ID_REUSED):
                await send(ann, other)
        assert await logged_moves(stack, tables[0].id) == before


async def test_watchers_see_no_card_but_their_own_before_the_showdown(client):
    async with seated(client, 3) as (_, tables):
        observer = (await client.guest("Observer")).table(tables[0].id, with_splits=True)
        async with observer:
            await play_round(tables)
            dealt = {}
            for table in (*tables, observer):
                seen = b""
                async for update in table:
                    if update.rounds:
                        dealt = {h.seat: set(h.cards) for h in update.rounds[0].showdown.hands}
                        break
                    seen += update.SerializeToString()
                    assert not any(e.hand_submitted.low_positions for e in update.events)
                    assert not any(e.hand_submitted.entropy for e in update.events)
                for seat, hand in dealt.items():
                    own = table.seat is not None and table.seat.number == seat
                    # Field 2 of a Hand, of two bytes. Four bytes do not occur by chance.
                    assert {b"\x12\x02" + card.encode() in seen for card in hand} == {own}


async def test_a_watch_resumes_from_any_event_with_no_gap_or_repeat(client):
    async with seated(client) as ((ann, _), tables):
        for _ in range(2):
            await play_round(tables)
        last, token = tables[0].view.seq, bearer(await ann.access_token())
        for after, seqs, rounds in [
            (3, list(range(4, last + 1)), [1, 2]),
            (last, [], []),
            (0, [], [2]),
            (2**64 - 1, [], [2]),
        ]:
            request = pb.WatchTableRequest(table_id=tables[0].id, after_seq=after)
            call = client.tables.WatchTable(request, metadata=token)
            update = await call.read()
            call.cancel()
            assert [event.seq for event in update.events] == seqs
            assert [round.number for round in update.rounds] == rounds
            assert (update.snapshot, update.view) == (not 0 < after <= last, tables[0].view)


async def test_the_log_is_a_chain_with_everyones_entropy_and_receipts_verify(client, stack):
    async with seated(client) as ((ann, _), tables):
        await play_round(tables)
        round = await ann.round(await play_round(tables))
    assert len(round.showdown.entropy) == 2
    (key,) = await client.receipt_keys()
    receipt = round.receipt
    payload = receipt_payload(receipt.epoch, receipt.event)
    Ed25519PublicKey.from_public_bytes(key.public_key).verify(receipt.signature, payload)
    events = await logged_events(stack, round.table_id)
    assert Event.FromString(receipt.event) == events[-1]
    hashes = [event_hash(event.SerializeToString()) for event in events]
    assert [event.previous_hash for event in events] == [b"", *hashes[:-1]]


async def test_the_time_limit_sets_hands_and_stands_players_up_with_no_call_made(client):
    async with seated(client, time_limit=1) as (players, tables):
        for _ in range(2):
            await deal(tables)
            await tables[0].until(lambda: tables[0].view.phase != pb.PHASE_SETTING)
        rounds = [round async for round in players[0].rounds(tables[0].id)]
        assert [hand.set_by for r in rounds for hand in r.hands] == [SET_BY_TIME_LIMIT] * 4
        assert sum([(await cashed_out(player)).wallet for player in players]) == 200_000


async def test_hints_come_only_where_allowed_and_a_review_after_any_round(client):
    for hints in (False, True):
        async with seated(client, hints=hints) as ((ann, _), tables):
            await deal(tables)
            hand = tables[0].hand
            rated = best_settings(cards(" ".join(hand.cards)))
            best_low = [str(card) for card in rated[0].setting.low]
            assert (tables[0].view.rules.hints, hand.hint_low) == (hints, best_low if hints else [])
            await tables[0].submit(rated[-1].setting.low)
            await tables[1].submit(tables[1].hand.house_way_low)
            request = pb.GetRoundRequest(reference=f"{tables[0].id}-1")
            review = (await ann.call(client.tables.GetRound, request)).review
            assert review.gave_up == pytest.approx(rated[0].expected - rated[-1].expected)


async def test_the_statement_explains_every_chip_and_the_leaderboard_has_no_bots(client):
    bot = await client.guest("Bot", bot=True)
    async with seated(client, 1) as ((ann,), (table,)), bot.table(table.id) as bot_table:
        await bot_table.sit()
        references = [await play_round([table, bot_table]) for _ in range(3)]
        await table.stand()
    balance = await cashed_out(ann)
    request = settlement_pb2.GetStatementRequest(page_size=2)
    lines = [line async for line in ann.paged(client.settlement.GetStatement, request, "lines")]
    assert [settlement_pb2.EntryKind.Name(line.kind)[11:] for line in reversed(lines)] == [
        "STARTING_CHIPS",
        "BUY_IN",
        "TO_STACK",
        "ROUND",
        "ROUND",
        "ROUND",
        "CASH_OUT",
    ]
    assert [line.round_reference for line in lines if line.round_reference] == references[::-1]
    assert sum(line.wallet_change for line in lines) == balance.wallet
    assert sum(line.stack_change for line in lines) == 0
    leaders = {leader.player_id: leader.winnings for leader in await ann.leaderboard(100)}
    assert (leaders[ann.id], bot.id in leaders) == (balance.wallet - 100_000, False)
    assert list(leaders.values()) == sorted(leaders.values(), reverse=True)
    with refused(Reason.NOT_ALLOWED):
        await bot.balance(ann.id)


async def test_chat_reaches_watchers_is_rate_limited_and_stays_out_of_the_log(client, stack):
    async with seated(client) as (_, tables):
        with refused(Reason.RATE_LIMITED):
            for _ in range(100):
                await tables[0].say("<b>chào</b>")
        async for update in tables[1]:
            if update.chat:
                break
        assert update.chat[0].text == "<b>chào</b>"
        assert "chào" not in str(await logged_events(stack, tables[0].id))


async def test_on_one_stream_each_player_proves_their_own_token(client):
    async with seated(client) as ((ann, bob), tables):
        bet = pb.SetBetRequest(table_id=tables[0].id, bet=20)
        tokens = {1: await ann.access_token(), 2: await bob.access_token(), 3: "forged"}
        commands = [
            Command(identity=n, identify=Identify(access_token=token))
            for n, token in tokens.items()
        ]
        commands += [Command(tag=10 + n, identity=n, set_bet=bet) for n in range(5)]
        call = PlayServiceStub(client.channel).Play([PlayRequest(commands=commands)])
        answers = {a.tag: a async for response in call for a in response.answers}
    assert answers[11].HasField("set_bet")
    reasons = [errors_pb2.Reason.Name(answers[10 + n].error.reason) for n in (0, 2, 3, 4)]
    assert reasons == ["TOKEN_MISSING", "NOT_SEAT_ONE", "TOKEN_INVALID", "TOKEN_MISSING"]
