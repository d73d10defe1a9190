"""What two replicas of the lobby, and of settlement, must agree on."""

import asyncio
from contextlib import AsyncExitStack
from itertools import cycle

import grpc
import pytest

from paigow_api import Client, Reason
from paigow_api.status import from_rpc_error
from paigow_api.v1 import admin_pb2, lobby_pb2
from paigow_api.v1.admin_pb2_grpc import LobbyAdminServiceStub, SettlementAdminServiceStub
from paigow_api.v1.settlement_pb2 import ClaimRefillRequest, GetBalanceRequest
from paigow_runtime.database import connected
from paigow_runtime.guard import CLIENT_ADDRESS, CREDENTIAL
from paigow_runtime.keys import load_keyring
from tests.support.command_line import paigow
from tests.support.playing import NO_SIGN_IN_LIMITS, query, refused, staff_token
from tests.support.waiting import eventually

GAME = """
[stakes]
regular = { min_bet = 10, max_bet = 100 }
copied = { min_bet = 1, max_bet = 2 }
clicked = { min_bet = 1, max_bet = 2 }
dear = { min_bet = 10000, max_bet = 20000 }
"""
COPIES = 8
PASSWORD = "long enough"


@pytest.fixture(scope="module")
async def stack(start_stack, tmp_path_factory):
    (game_file := tmp_path_factory.mktemp("game") / "game.toml").write_text(GAME)
    env = {
        **NO_SIGN_IN_LIMITS,
        "PAIGOW_GAME_FILE": str(game_file),
        "PAIGOW_WRONG_PASSWORDS_PER_HOUR": "1",
        "PAIGOW_REFILL_BELOW": "200000",
        "PAIGOW_REFILL_TO": "200000",
    }
    async with start_stack(replicas=2, env=env) as stack:
        yield stack


@pytest.fixture
async def replicas(stack):
    """A client of each replica by itself, for each service."""
    async with AsyncExitStack() as clients:
        yield {
            service: [
                await clients.enter_async_context(Client(stack.address_of(service, replica)))
                for replica in range(2)
            ]
            for service in ("lobby", "settlement")
        }


@pytest.mark.parametrize(("stake", "ids"), [("copied", ["once"]), ("clicked", ["one", "two", ""])])
async def test_overlapping_quick_seats_take_one_seat_though_the_best_table_changes(
    stack, client, replicas, stake, ids
):
    player, *others = [await client.guest(f"Player {n}") for n in range(4)]
    first, second = [(await player.create_table(stake=stake)).table_id for _ in range(2)]
    before = (await player.balance()).wallet
    lobbies, request_ids = cycle(replicas["lobby"]), cycle(ids)

    def quick_seat():
        request = lobby_pb2.QuickSeatRequest(request_id=next(request_ids), stake=stake)
        return asyncio.create_task(player.call(next(lobbies).lobby.QuickSeat, request))

    async def is_held_up():
        return await query(url, "SELECT FROM pg_locks WHERE relation = $1 AND NOT granted", oid)

    async def second_is_best():
        return (await player.listing(second)).seated == len(others)

    url = stack.database_url("lobby")
    async with connected(url) as connection, connection.transaction():
        # A call stops at this lock once it has chosen its table, and before it sits.
        await connection.execute("LOCK paigow_lobby.quick_seats IN EXCLUSIVE MODE")
        oid = await connection.fetchval("SELECT 'paigow_lobby.quick_seats'::regclass::oid")
        calls = [quick_seat()]
        await eventually(is_held_up)
        for other in others:
            await other.table(second).sit()
        await eventually(second_is_best)
        calls += [quick_seat() for _ in range(COPIES - 1)]
        # These follow the copies through each replica, which so have time to choose.
        for _ in range(10):
            await player.call(next(lobbies).lobby.ListMyTables, lobby_pb2.ListMyTablesRequest())
    answers = await asyncio.gather(*calls)
    ((table_id, _, chips),) = {(each.table.table_id, each.seat, each.stack) for each in answers}
    assert table_id in (first, second)
    assert (await player.balance()).wallet == before - chips


async def test_a_quick_seat_goes_on_after_one_whose_replica_died(stack, client):
    player = await client.guest("Orphan")
    left = "INSERT INTO paigow_lobby.quick_seat_turns VALUES ($1, 'dead', now() + interval '0.2s')"
    await query(stack.database_url("lobby"), left, player.id)
    table = await player.quick_seat()
    assert [each.table_id for each in (await player.my_tables()).seated] == [table.id]


async def test_overlapping_copies_of_the_other_calls_with_request_ids_act_once(
    stack, client, replicas
):
    player = await client.guest("Eager")
    own, operator = await player.access_token(), staff_token(stack, "operator")

    async def copies(service, rpc_of, request, token):
        rpcs = [rpc_of(replica) for replica in replicas[service]] * (COPIES // 2)
        # A copy that finds the first still under way may be told to try again.
        return await asyncio.gather(*(client.with_token(token).call(rpc, request) for rpc in rpcs))

    create = lobby_pb2.CreateTableRequest(request_id="once")
    made = await copies("lobby", lambda at: at.lobby.CreateTable, create, own)
    assert len({answer.table.table_id for answer in made}) == 1

    refill = ClaimRefillRequest(request_id="once")
    refilled = await copies("settlement", lambda at: at.settlement.ClaimRefill, refill, own)
    assert {answer.balance.wallet for answer in refilled} == {200_000}

    grant = admin_pb2.GrantChipsRequest(player_id=player.id, chips=7, reason="r", request_id="once")
    granted = await copies(
        "settlement", lambda at: SettlementAdminServiceStub(at.channel).GrantChips, grant, operator
    )
    assert {answer.balance.wallet for answer in granted} == {200_007}

    ban = lobby_pb2.SetBanRequest(player_id=player.id, banned=True, request_id="once")
    await copies("lobby", lambda at: at.lobby.SetBan, ban, operator)
    acts = "SELECT FROM paigow_lobby.acts WHERE subject = $1"
    assert len(await query(stack.database_url("lobby"), acts, player.id)) == 1


@pytest.fixture
def sign_in_from(stack, replicas):
    """Signs in at each replica by turns, as a gateway would. Returns the refusal's reason, if any.

    The address is only text in a header; every call goes to loopback.
    """
    lobbies = cycle(replicas["lobby"])
    credential = CREDENTIAL, load_keyring(stack.keys_dir, "service").current.hex()

    async def sign_in_from(host, name, password, **proof):
        request = lobby_pb2.SignInRequest(name=name, password=password, **proof)
        headers = credential, (CLIENT_ADDRESS, f"192.0.2.{host}")
        try:
            await next(lobbies).lobby.SignIn(request, metadata=headers)
        except grpc.aio.AioRpcError as error:
            return from_rpc_error(error).reason
        return None

    return sign_in_from


async def test_guesses_from_many_addresses_are_limited_and_the_owner_still_signs_in(
    stack, client, sign_in_from
):
    owner, stranger = [await client.sign_up(name, PASSWORD) for name in ("Target", "Stranger")]
    assert await sign_in_from(200, "Target", PASSWORD) is None
    foreign = {"device": "the stranger's own device", "refresh_token": stranger.refresh_token}
    assert await sign_in_from(201, "Stranger", PASSWORD, **foreign) is None

    reasons = await asyncio.gather(*(sign_in_from(host, "Target", "guess") for host in range(12)))
    assert sorted(reasons) == [Reason.RATE_LIMITED] * 2 + [Reason.WRONG_PASSWORD] * 10
    assert await sign_in_from(201, "Target", PASSWORD, **foreign) is Reason.RATE_LIMITED
    assert await sign_in_from(202, "Stranger", PASSWORD) is None

    assert await sign_in_from(200, "Target", PASSWORD) is None
    assert await sign_in_from(203, "Target", PASSWORD, device=client.device) is None
    assert await sign_in_from(204, "Target", PASSWORD, refresh_token=owner.refresh_token) is None

    reset = admin_pb2.ResetPasswordRequest(player_id=owner.id, password="from the operator")
    operator = client.with_token(staff_token(stack, "operator"))
    await operator.call(LobbyAdminServiceStub(client.channel).ResetPassword, reset)
    assert await sign_in_from(205, "Target", reset.password) is None


async def test_one_address_keeps_out_neither_another_nor_the_owners_device_behind_it(
    client, sign_in_from
):
    await (await client.guest("Shared")).upgrade("Shared", PASSWORD)
    reasons = await asyncio.gather(*(sign_in_from(1, "Shared", "guess") for _ in range(3)))
    assert sorted(reasons) == [Reason.RATE_LIMITED] * 2 + [Reason.WRONG_PASSWORD]
    assert await sign_in_from(1, "Shared", PASSWORD) is Reason.RATE_LIMITED
    assert await sign_in_from(1, "Shared", PASSWORD, device=client.device) is None
    at_once = await asyncio.gather(*(sign_in_from(2, "Shared", PASSWORD) for _ in range(3)))
    assert at_once == [None] * 3
    assert await sign_in_from(2, "Shared", PASSWORD, device="short") is Reason.INVALID_REQUEST


async def test_a_stolen_session_gets_few_guesses_and_cannot_keep_its_owner_from_ending_it(client):
    owner = await client.sign_up("Robbed", PASSWORD)
    thief = await client.resume(owner.refresh_token)
    guess = lobby_pb2.ChangePasswordRequest(old_password="guess", new_password="the thief's")
    for reason in (Reason.WRONG_PASSWORD, Reason.RATE_LIMITED):
        with refused(reason):
            await thief.call(client.lobby.ChangePassword, guess)
    await owner.change_password(PASSWORD, "a new password")
    with refused(Reason.SESSION_ENDED):
        await client.resume(thief.refresh_token)


async def test_the_lobby_logs_a_stake_that_starting_chips_do_not_cover(stack):
    said = "stake dear takes 150,000 chips at a table of 6, but a new player has 100,000"
    await eventually(lambda: said in stack.log_path("lobby").read_text())


async def test_a_player_gets_the_starting_chips_that_were_on_offer_when_they_joined(
    stack, client, replicas
):
    asks, sits = await client.sign_up("Early", PASSWORD), await client.guest("Early too")
    await stack.stop("settlement", 1)
    stack.set_environment("settlement", 1, {"PAIGOW_STARTING_CHIPS": "500"})
    await stack.start("settlement", 1)
    late = await client.guest("Late")

    unchanged, changed = (replica.settlement.GetBalance for replica in replicas["settlement"])
    assert (await asks.call(changed, GetBalanceRequest())).balance.wallet == 100_000
    assert (await late.call(unchanged, GetBalanceRequest())).balance.wallet == 500
    await sits.table((await sits.create_table()).table_id, cuts=False).sit()
    assert (await sits.balance()).total == 100_000
    status, said = await paigow("audit", "reconcile", "--data", stack.data)
    assert status == 0, said
