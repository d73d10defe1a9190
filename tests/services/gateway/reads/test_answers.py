"""Reads that the gateway answers from batches say what their services say."""

import asyncio
import json

import pytest

from paigow_api.v1 import lobby_pb2, settlement_pb2, table_pb2
from paigow_gateway.web.frames import message_json
from paigow_runtime.keys import load_keyring
from paigow_runtime.tokens import issue_token
from tests.support.playing import seated, staff_token
from tests.support.waiting import eventually

BALANCE, MINE = "SettlementService/GetBalance", "LobbyService/ListMyTables"
PLAYERS = "LobbyService/GetPlayers"


async def as_json(player, rpc, request):
    return json.loads(message_json(await player.call(rpc, request)))


async def test_players_who_ask_together_each_get_their_own_answers(client, connect):
    async with seated(client, 2, seats=2, private=True) as (players, tables):
        waits, invited, stranger = others = [await client.guest(name) for name in "WIS"]
        invitation = (await players[0].listing(tables[0].id)).invitation
        for player in (waits, invited):
            await player.accept_invitation(invitation)
        await waits.table(tables[0].id, cuts=False).join_waiting_list()
        await tables[1].top_up(70)

        async def has_settled():
            is_listed = (await waits.my_tables()).waiting and (await invited.my_tables()).invited
            balances = [await player.balance() for player in players]
            return is_listed and [one.stacks for one in balances] == [
                seat.stack for seat in tables[1].view.seats
            ]

        await tables[1].until(lambda: tables[1].view.seats[1].stack % 100 == 70)
        await eventually(has_settled)
        everyone = [*players, *others]
        sockets = [await connect(player) for player in everyone]
        lobby, settlement = waits.connection.lobby, waits.connection.settlement
        for call, rpc, request in (
            (BALANCE, settlement.GetBalance, settlement_pb2.GetBalanceRequest()),
            (MINE, lobby.ListMyTables, lobby_pb2.ListMyTablesRequest()),
            (
                "LobbyService/GetGameOptions",
                lobby.GetGameOptions,
                lobby_pb2.GetGameOptionsRequest(),
            ),
            (
                "TableService/ListReceiptKeys",
                waits.connection.tables.ListReceiptKeys,
                table_pb2.ListReceiptKeysRequest(),
            ),
        ):
            answers = await asyncio.gather(*(socket.call(call) for socket in sockets))
            assert answers == [await as_json(player, rpc, request) for player in everyone]
        assert (await sockets[-1].call(BALANCE))["balance"]["wallet"] == 100_000

        asked = [[waits.id, waits.id[::-1], waits.id], [stranger.id, invited.id], ["nobody"]]
        answers = await asyncio.gather(
            *(sockets[n].call(PLAYERS, playerIds=ids) for n, ids in enumerate(asked))
        )
        names = [[player["name"] for player in answer["players"]] for answer in answers]
        assert names == [["W"], ["S", "I"], []]
        request = lobby_pb2.GetPlayersRequest(player_ids=asked[0])
        assert answers[0] == await as_json(waits, lobby.GetPlayers, request)


@pytest.mark.parametrize("call", [BALANCE, MINE, PLAYERS, "Gateway/WatchNews", "Gateway/WatchRoom"])
async def test_a_read_needs_a_current_token(stack, client, connect, call):
    player, keys = await client.guest("Lapsed"), load_keyring(stack.keys_dir, "token")
    await player.balance()
    socket = await connect()
    for token, reason in (
        ("", "TOKEN_MISSING"),
        ("forged", "TOKEN_INVALID"),
        (issue_token(keys, "player", player.id, -5, session_id="old"), "TOKEN_EXPIRED"),
    ):
        socket.token = token
        request = {"playerIds": [player.id]} if call == PLAYERS else {}
        assert (await socket.refusal(call, **request))["reason"] == reason


async def test_staff_and_unusual_requests_are_left_to_the_services(stack, client, connect):
    player, other = await client.guest("Asks"), await client.guest("Other")
    await other.balance()
    socket = await connect(player)
    assert (await socket.refusal(BALANCE, playerId=other.id))["reason"] == "NOT_ALLOWED"
    too_many = await socket.refusal(PLAYERS, playerIds=[other.id] * 201)
    assert too_many["metadata"] == {"field": "player_ids"}
    socket.token = staff_token(stack, "operator")
    assert (await socket.call(BALANCE, playerId=other.id))["balance"]["total"] == 100_000
    assert len((await socket.call(PLAYERS, playerIds=[other.id]))["players"]) == 1
    assert (await socket.refusal(MINE))["reason"] == "NOT_ALLOWED"


async def test_a_socket_has_one_news_watch_and_can_replace_it_at_once(client, connect):
    socket = await connect(await client.guest("Newsy"))
    first = await socket.start("Gateway/WatchNews")
    assert (await socket.frame(first))["update"] == {"maintenance": False}
    assert (await socket.refusal("Gateway/WatchNews"))["reason"] == "LIMIT_REACHED"
    await socket.raw.send_json({"id": first, "cancel": True})
    assert "update" in await socket.frame(await socket.start("Gateway/WatchNews"))
