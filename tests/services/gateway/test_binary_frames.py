"""A page that asks for binary frames, beside one that does not."""

import asyncio

from paigow_api.v1.play_pb2 import Command, PlayResponse
from tests.support.playing import deal, play_round, seated

MOST_BYTES_A_ROUND = 4500
ROUNDS = 2


async def ask(socket, number, call, **request):
    frame = {"id": number, "call": f"TableService/{call}", "token": socket.token, "binary": True}
    await socket.raw.send_json(frame | {"request": request})


async def next_frame(socket):
    while (frame := (await socket.raw.receive(timeout=60)).data) == "{}":
        pass
    return frame


async def test_a_round_of_six_is_brief_and_brings_only_the_watchers_own_review(client, connect):
    async with seated(client, 6) as (players, tables):
        await play_round(tables)
        page, observer = await connect(players[0]), await connect(await client.guest("Observer"))
        for socket in (page, observer):
            await ask(socket, 2**53 - 1, "WatchTable", tableId=tables[0].id)
            assert PlayResponse.FromString(await next_frame(socket)).deliveries[0].update.snapshot
        references = [await play_round(tables) for _ in range(ROUNDS)]

        async def showdowns(socket):
            size, found = 0, []
            while len(found) < ROUNDS:
                size += len(frame := await next_frame(socket))
                for delivery in PlayResponse.FromString(frame).deliveries:
                    assert delivery.tags == [2**53 - 1]
                    found += [delivery.update] * len(delivery.update.rounds)
            return size, found

        (size, own), (_, others) = await asyncio.gather(showdowns(page), showdowns(observer))
        assert size < ROUNDS * MOST_BYTES_A_ROUND
        for update, reference in zip(own, references, strict=True):
            asked = await players[0].play(Command(get_round={"reference": reference}))
            assert update.review == asked.get_round.review
        assert not any(update.HasField("review") for update in others)


async def test_an_answer_is_binary_and_a_refusal_is_json(client, connect):
    async with seated(client) as (players, tables):
        socket = await connect(players[0])
        await ask(socket, 7, "GetTable", tableId=tables[0].id)
        (answer,) = PlayResponse.FromString(await next_frame(socket)).answers
        assert (answer.tag, answer.get_table.view.table_id) == (7, tables[0].id)
        await ask(socket, 8, "SetBet", tableId=tables[0].id, bet=1)
        assert (await socket.frame(8))["error"]["reason"] == "BET_OUT_OF_RANGE"


async def test_a_brief_watch_is_sent_the_splits_only_with_the_deal(client, connect):
    async with seated(client) as (players, tables):
        socket, hands = await connect(players[0]), []
        await ask(socket, 1, "WatchTable", tableId=tables[0].id, withSplits=True)
        await next_frame(socket)
        await deal(tables)
        await tables[0].submit(tables[0].hand.house_way_low)
        while len(hands) < 2:
            updates = [
                d.update for d in PlayResponse.FromString(await next_frame(socket)).deliveries
            ]
            hands += [update.hand for update in updates if update.HasField("hand")]
        assert [(len(h.splits), len(h.submitted_low)) for h in hands] == [(21, 0), (0, 2)]
