"""Clients' Play streams share the gateway's streams, which lead to each table's own replica."""

import asyncio
import contextlib
from collections import deque

import grpc
import pytest

from paigow_api import Client
from paigow_api.channels import bearer
from paigow_api.v1 import errors_pb2
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.play_pb2 import Command, Identify, PlayRequest, Unwatch
from paigow_api.v1.play_pb2_grpc import PlayServiceStub
from paigow_runtime.guard import CREDENTIAL
from paigow_runtime.keys import load_keyring
from paigow_runtime.play.stream import MAX_IDENTITIES
from paigow_runtime.shards import SHARDS, shard_of
from paigow_runtime.tokens import issue_token
from paigow_table.cluster.shards import share_of
from paigow_table.rpc.public import WATCHES_PER_PLAYER
from paigow_tools.stack.ports import free_port
from tests.support.metrics import ANY_METRICS_PORT, scraped
from tests.support.playing import NO_SIGN_IN_LIMITS, deal, play_round, query, seated
from tests.support.waiting import eventually

REPLICAS = frozenset({"table-0", "table-1"})


@pytest.fixture(scope="module")
async def stack(start_stack):
    env = NO_SIGN_IN_LIMITS | ANY_METRICS_PORT
    async with start_stack(bus="direct", replicas=2, env=env) as stack:
        yield stack


@pytest.fixture(autouse=True)
async def _shards_are_shared(stack):
    async def shared():
        statement = "SELECT shard, owner FROM paigow_table.shards"
        rows = await query(stack.database_url("table"), statement)
        return (
            sum(owner in REPLICAS and n in share_of(owner, REPLICAS) for n, owner in rows) == SHARDS
        )

    await eventually(shared)


def owner_of(table_id):
    return int(shard_of(table_id) in share_of("table-1", REPLICAS))


class Raw:
    """A Play stream as a client in any language has it."""

    def __init__(self, channel, headers=()):
        self.call = PlayServiceStub(channel).Play(metadata=headers)
        self._answers, self._updates = {}, deque()

    async def send(self, *commands):
        await self.call.write(PlayRequest(commands=commands))

    async def _read(self):
        response = await self.call.read()
        self._answers |= {answer.tag: answer for answer in response.answers}
        self._updates += [(tag, d.update) for d in response.deliveries for tag in d.tags]

    async def answer(self, tag):
        while tag not in self._answers:
            await self._read()
        return self._answers.pop(tag)

    async def refusal(self, tag):
        return errors_pb2.Reason.Name((await self.answer(tag)).error.reason)

    async def update(self, holds=lambda update: True):
        while True:
            while not self._updates:
                await self._read()
            tag, update = self._updates.popleft()
            if holds(update):
                return tag, update


@pytest.fixture
async def raw(client):
    streams = []

    async def open_for(player=None, channel=None):
        headers = bearer(await player.access_token()) if player else ()
        streams.append(Raw(channel or client.channel, headers))
        return streams[-1]

    yield open_for
    for stream in streams:
        stream.call.cancel()


def watching(table_id, tag=1, identity=0):
    return Command(tag=tag, identity=identity, watch_table=pb.WatchTableRequest(table_id=table_id))


def looking(table_id, tag=2):
    return Command(tag=tag, get_table=pb.GetTableRequest(table_id=table_id))


async def test_clients_with_the_same_tags_and_identities_see_only_their_own_cards(client, raw):
    async with seated(client) as (players, tables):
        streams = [await raw() for _ in players]
        for stream, player in zip(streams, players, strict=True):
            identify = Identify(access_token=await player.access_token())
            await stream.send(Command(identity=7, identify=identify), watching(tables[0].id, 1, 7))
            await stream.update()
        await deal(tables)
        for stream in streams:
            look = looking(tables[0].id)
            look.identity = 7
            await stream.send(look)
        for stream, table in zip(streams, tables, strict=True):
            tag, update = await stream.update(lambda update: update.HasField("hand"))
            assert (tag, update.hand.cards) == (1, table.hand.cards)
            assert (await stream.answer(2)).get_table.hand.cards == table.hand.cards


async def test_a_new_token_keeps_a_watch_going_and_anothers_ends_it(stack, client, raw):
    async with seated(client) as ((ann, bob), tables):
        keys = load_keyring(stack.keys_dir, "token")

        def identify(token):
            return Command(tag=9, identity=1, identify=Identify(access_token=token))

        brief, stream, canary = (
            issue_token(keys, "player", ann.id, 4, session_id="s"),
            await raw(),
            await raw(),
        )
        for each in (stream, canary):
            await each.send(identify(brief), watching(tables[0].id, identity=1))
            await each.update()
        await stream.send(identify(await ann.access_token()))
        assert await canary.refusal(1) == "TOKEN_EXPIRED"
        await tables[0].set_bet(20)
        await stream.update(lambda update: update.view.bet == 20)
        await stream.send(identify(await bob.access_token()))
        await tables[0].set_bet(30)
        assert await stream.refusal(1) == "NOT_ALLOWED"


@pytest.mark.parametrize("leaving", ["unwatch", "hang up"])
async def test_watches_that_a_client_leaves_are_freed_at_the_table(client, raw, leaving):
    player = await client.guest("Curious")
    table_id, tags = (await player.create_table()).table_id, range(1, WATCHES_PER_PLAYER + 1)
    first, second = await raw(player), await raw(player)
    await first.send(*(watching(table_id, tag) for tag in tags))
    for _ in tags:
        await first.update(lambda update: update.snapshot)
    if leaving == "unwatch":
        await first.send(*(Command(unwatch=Unwatch(tag=tag)) for tag in tags))
    else:
        first.call.cancel()

    async def has_room():
        await second.send(watching(table_id))
        response = await second.call.read()
        return response.deliveries and not response.answers

    await eventually(has_room)


async def test_a_client_that_never_reads_is_told_to_resume_and_holds_up_no_one(stack, client, raw):
    small_window = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    async with (
        seated(client) as ((ann, _), tables),
        grpc.aio.insecure_channel(stack.address, small_window) as channel,
    ):
        deaf = await raw(ann, channel)
        await deaf.send(watching(tables[0].id))
        await deaf.update()
        for _ in range(200):
            await play_round(tables)
        assert await deaf.refusal(1) == "RESUME"


async def test_a_command_too_large_for_the_shared_stream_is_refused_alone(client, raw):
    async with seated(client) as ((ann, _), tables):
        stream = await raw(ann)
        await stream.send(watching(tables[0].id))
        essay = pb.SayRequest(table_id=tables[0].id, text="x" * 200_000)
        for tag in (3, 4):
            await stream.send(Command(tag=tag, say=essay))
        assert [await stream.refusal(tag) for tag in (3, 4)] == ["INVALID_REQUEST"] * 2
        await tables[0].set_bet(20)
        await stream.update(lambda update: update.view.bet == 20)


async def test_a_client_has_only_so_many_identities_and_a_gateway_any_number(stack, client):
    identify = Identify(access_token=await (await client.guest("Legion")).access_token())
    commands = [Command(identity=n, identify=identify) for n in range(1, MAX_IDENTITIES + 2)]
    requests = [
        PlayRequest(commands=commands[at : at + 400]) for at in range(0, len(commands), 400)
    ]
    credential = ((CREDENTIAL, load_keyring(stack.keys_dir, "service").current.hex()),)
    for address, headers, reasons in [
        (stack.address, (), {errors_pb2.LIMIT_REACHED}),
        (stack.address_of("table"), (), {errors_pb2.LIMIT_REACHED}),
        (stack.address_of("table"), credential, set()),
    ]:
        async with grpc.aio.insecure_channel(address) as channel:
            call = PlayServiceStub(channel).Play(requests, metadata=headers)
            answers = [answer async for response in call for answer in response.answers]
        assert len(answers) == len(commands)
        assert {answer.error.reason for answer in answers if answer.HasField("error")} == reasons


async def test_an_answer_shares_a_message_with_its_update(client, raw):
    player = await client.guest("Host")
    ids = [(await player.create_table()).table_id for _ in range(12)]
    streams = [await raw(player) for _ in ids]
    for table_id, stream in zip(ids, streams, strict=True):
        await player.table(table_id).sit(1, buy_in=1000)
        await stream.send(watching(table_id))
        await stream.update()
    shared = 0
    for bet in range(11, 21):
        await asyncio.gather(
            *(
                stream.send(Command(tag=2, set_bet=pb.SetBetRequest(table_id=table_id, bet=bet)))
                for table_id, stream in zip(ids, streams, strict=True)
            )
        )
        for stream in streams:
            while not (response := await stream.call.read()).answers:
                pass
            shared += any(delivery.update.view.bet == bet for delivery in response.deliveries)
    assert shared >= 0.9 * 10 * len(ids)


async def test_a_heartbeat_comes_only_after_a_silence(client, raw):
    async with seated(client) as ((ann, _), tables):
        stream = await raw(ann)
        await stream.send(watching(tables[0].id))
        _, last = await stream.update()
        began = last.now_ms
        while last.now_ms < began + 1000:
            await tables[0].set_bet(bet := 30 - tables[0].view.bet)
            _, last = await stream.update(lambda update, bet=bet: update.view.bet == bet)
            await tables[0].until(lambda bet=bet: tables[0].view.bet == bet)
        _, heartbeat = await stream.update(lambda update: not update.HasField("view"))
        assert heartbeat.now_ms - last.now_ms > 4500


async def looks_taken(stack):
    """By each table replica, whether or not it forwarded them."""
    sample = 'paigow_call_seconds_count{method="GetTable"}'
    return [await scraped(stack, sample, replica=replica) for replica in (0, 1)]


@pytest.mark.parametrize("way", ["stream", "unary", "browser"])
async def test_a_call_goes_straight_to_the_replica_that_has_its_table(stack, client, connect, way):
    player = await client.guest("Traveller")
    socket, table_at = await connect(player), {}
    while len(table_at) < 2:
        host = await client.guest("Host")
        table_id = (await host.create_table()).table_id
        table_at[owner_of(table_id)] = table_id

    async def look(table_id):
        if way == "stream":
            await player.table(table_id).fetch()
        elif way == "unary":
            await player.call(client.tables.GetTable, pb.GetTableRequest(table_id=table_id))
        else:
            await socket.call("TableService/GetTable", tableId=table_id)

    async def none_is_forwarded():
        before = await looks_taken(stack)
        for table_id in [table_at[0]] * 10 + [table_at[1]] * 20:
            await look(table_id)
        after = await looks_taken(stack)
        return (after[0] - before[0], after[1] - before[1]) == (10, 20)

    await eventually(none_is_forwarded)


@pytest.mark.parametrize("fault", ["kill", "freeze"])
async def test_a_stream_outlives_a_replica_and_its_watch_is_told_to_resume(
    stack, client, raw, fault
):
    async with seated(client) as ((ann, _), tables):
        stream, owner = await raw(ann), owner_of(tables[0].id)
        await stream.send(watching(tables[0].id))
        await stream.update()

        async def is_answered():
            await stream.send(looking(tables[0].id))
            return (await stream.answer(2)).HasField("get_table")

        async with contextlib.AsyncExitStack() as mending:
            if fault == "kill":
                await stack.kill("table", owner)
                mending.push_async_callback(stack.start, "table", owner)
            else:
                stack.freeze("table", owner)
                mending.callback(stack.thaw, "table", owner)
            assert await stream.refusal(1) == "UNAVAILABLE"
            await eventually(is_answered)


async def test_a_replica_whose_own_address_is_wrong_is_still_reached(start_stack):
    env = {"PAIGOW_ADVERTISE": f"127.0.0.1:{free_port()}"}
    async with (
        start_stack(bus="direct", env=env) as stack,
        Client(stack.address) as client,
        seated(client) as ((ann, _), tables),
    ):
        # A watch's heartbeat shows that the gateway has long since been told the address.
        stream = Raw(client.channel, bearer(await ann.access_token()))
        await stream.send(watching(tables[0].id))
        await stream.update(lambda update: not update.HasField("view"))
        assert (await ann.round(await play_round(tables))).number == 1
        stream.call.cancel()
