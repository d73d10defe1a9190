import contextlib

import aiohttp
import grpc
import pytest

from paigow_api import Client, Reason
from paigow_api.channels import bearer
from paigow_api.status import from_rpc_error
from paigow_api.v1 import errors_pb2, lobby_pb2
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.play_pb2 import Command, Identify, PlayRequest
from paigow_api.v1.play_pb2_grpc import PlayServiceStub
from paigow_table.rpc.public import WATCHES_PER_PLAYER
from tests.support.over_http import info_of, next_json, post, watch
from tests.support.playing import play_round, refused, seated
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
async def stack(start_stack):
    env = {
        "PAIGOW_CALLS_AT_ONCE": "40",
        "PAIGOW_CALLS_PER_SECOND": "250",
        "PAIGOW_PASSWORDS_PER_MINUTE": "3",
        "PAIGOW_PROXIES": "1",
        "PAIGOW_STREAMS_PER_ADDRESS": "5",
        "PAIGOW_TABLES_PER_PLAYER": "2",
    }
    async with start_stack(env=env) as stack:
        yield stack


async def flood(client, player, request, count):
    """Sends one command many times in one message, and returns the answers."""
    commands = [Command(tag=tag, **request) for tag in range(count)]
    headers = bearer(await player.access_token())
    call = PlayServiceStub(client.channel).Play([PlayRequest(commands=commands)], metadata=headers)
    try:
        return [answer async for response in call for answer in response.answers]
    except grpc.aio.AioRpcError as error:
        raise from_rpc_error(error) from None


@pytest.mark.parametrize(("service", "most_served"), [("table", 40), ("gateway", 200)])
async def test_a_flood_is_shed_and_then_limited_and_each_command_still_gets_its_answer(
    stack, client, service, most_served
):
    """The gateway passes on what the rate allows in five messages, and 40 of each may be served."""
    async with seated(client) as ((ann, _), tables), Client(stack.address_of(service)) as direct:
        look = {"get_table": pb.GetTableRequest(table_id=tables[0].id)}
        answers = await flood(direct, ann, look, 1000)
        refusals = [answer.error for answer in answers if answer.HasField("error")]
        assert len(answers) == 1000
        assert 40 <= len(answers) - len(refusals) <= most_served
        assert {error.reason for error in refusals} == {
            errors_pb2.OVERLOADED,
            errors_pb2.RATE_LIMITED,
        }
        assert {error.code for error in refusals} == {grpc.StatusCode.RESOURCE_EXHAUSTED.value[0]}
        with refused(Reason.INVALID_REQUEST):
            await flood(direct, ann, look, 1001)
        await play_round(tables)


async def test_passwords_are_limited_by_the_address_that_our_proxy_saw(client):
    async def attempt(forwarded_for):
        request = lobby_pb2.SignInRequest(name="Nobody", password="a guess")
        with pytest.raises(grpc.aio.AioRpcError) as caught:
            headers = (("x-forwarded-for", forwarded_for), ("paigow-client-address", "made up"))
            await client.lobby.SignIn(request, metadata=headers)
        return from_rpc_error(caught.value).reason

    # These addresses are only text in a header; every call goes to loopback.
    reasons = [await attempt(f"198.51.100.{claimed}, 192.0.2.1") for claimed in range(5)]
    assert reasons[:3] == [Reason.WRONG_PASSWORD] * 3
    assert Reason.RATE_LIMITED in reasons[3:]
    assert await attempt("192.0.2.2") is Reason.WRONG_PASSWORD


async def test_one_address_cannot_take_every_stream(client):
    async def open_stream(address):
        call = PlayServiceStub(client.channel).Play(metadata=(("x-forwarded-for", address),))
        await call.write(PlayRequest(commands=[Command(identify=Identify())]))
        await call.read()
        return call

    calls = [await open_stream(f"[2001:db8::{host}]:443") for host in range(5)]
    one_more = PlayServiceStub(client.channel).Play(metadata=(("x-forwarded-for", "2001:db8::9"),))
    assert await one_more.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    calls.append(await open_stream("2001:db8:0:1::9"))
    assert all(call.cancel() for call in calls)


async def test_streams_over_http_share_that_limit_and_free_it_when_they_hang_up(stack, client):
    token, address = await (await client.guest("Web")).access_token(), "192.0.2.7"

    async def one_more_by_grpc():
        headers = (*bearer(token), ("x-forwarded-for", address))
        call = PlayServiceStub(client.channel).Play([], metadata=headers)
        return await call.code() == grpc.StatusCode.OK

    async with aiohttp.ClientSession() as http:
        rpc, headers = "LobbyService/WatchTables", {"x_forwarded_for": f"198.51.100.1, {address}"}
        answers = [await watch(http, stack, rpc, {}, token, **headers) for _ in range(6)]
        assert info_of((await next_json(answers[5]))["error"]).reason == "LIMIT_REACHED"
        assert not await one_more_by_grpc()
        answers[0].close()
        await eventually(one_more_by_grpc)


async def test_a_call_over_http_is_rated_by_its_own_address_and_needs_no_setting(stack):
    async def reason_from(address, **headers):
        request = {"name": "Nobody", "password": "not a password"}
        rpc = "LobbyService/SignIn"
        async with post(http, stack, rpc, request, x_forwarded_for=address, **headers) as answer:
            return answer.status if answer.status == 403 else info_of(await answer.json()).reason

    async with aiohttp.ClientSession() as http:
        reasons = [await reason_from("192.0.2.8") for _ in range(4)]
        assert reasons[-1] == "RATE_LIMITED" != reasons[0]
        assert await reason_from("192.0.2.9") == reasons[0]
        assert await reason_from("192.0.2.9", origin=stack.url) == 403


async def test_a_player_sits_at_only_so_many_tables(client):
    player = await client.guest("Everywhere")
    hosts = [await client.guest("Host") for _ in range(3)]
    tables = [player.table((await host.create_table()).table_id) for host in hosts]
    for table in tables[:2]:
        await table.sit(buy_in=100)
    with refused(Reason.LIMIT_REACHED):
        await tables[2].sit(buy_in=100)
    await tables[1].top_up(1)
    await tables[0].stand()
    assert (await tables[2].sit(buy_in=100)).stack == 100


async def test_a_player_has_only_so_many_watches_and_gets_them_back(client):
    player = await client.guest("Curious")
    table_id = (await player.create_table()).table_id
    async with contextlib.AsyncExitStack() as watches:
        for _ in range(WATCHES_PER_PLAYER):
            last = await watches.enter_async_context(player.table(table_id))
        with refused(Reason.LIMIT_REACHED):
            await watches.enter_async_context(player.table(table_id))
        await last.__aexit__()
        await player.table(table_id).fetch()  # The stream has carried the Unwatch and its answer.
        assert (await watches.enter_async_context(player.table(table_id))).view.table_id == table_id


async def test_a_watcher_that_never_reads_is_told_to_resume_and_harms_no_one(stack, client):
    small_window = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    async with (
        seated(client) as ((ann, _), tables),
        grpc.aio.insecure_channel(stack.address_of("table"), small_window) as channel,
    ):
        request = pb.WatchTableRequest(table_id=tables[0].id)
        stub = type(client.tables)(channel)
        call = stub.WatchTable(request, metadata=bearer(await ann.access_token()))
        await call.read()
        for _ in range(200):
            await play_round(tables)
        with pytest.raises(grpc.aio.AioRpcError) as caught:
            while (await call.read()).seq < tables[0].view.seq:
                pass
        assert from_rpc_error(caught.value).reason is Reason.RESUME
