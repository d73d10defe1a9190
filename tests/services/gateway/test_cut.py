"""A Deal waits for the cut, and must not stand in the way of the shares."""

import asyncio
import base64

import aiohttp

from paigow_api import Client
from paigow_api.channels import bearer
from paigow_api.v1 import table_pb2 as pb
from paigow_rules import cut_commitment
from tests.services.gateway.sockets import Socket
from tests.support.playing import NO_SIGN_IN_LIMITS


def text(value):
    return base64.b64encode(value).decode()


async def test_calls_that_wait_for_the_deal_leave_a_full_gateway_room_for_shares(start_stack):
    async with (
        start_stack(env=NO_SIGN_IN_LIMITS) as stack,
        Client(stack.address) as client,
        aiohttp.ClientSession() as http,
    ):
        players = {bytes([seat]) * 32: await client.guest(f"Player {seat}") for seat in (1, 2)}
        table_id = (await next(iter(players.values())).create_table()).table_id
        tokens = {share: await player.access_token() for share, player in players.items()}
        stack.set_environment("gateway", 0, {"PAIGOW_CALLS_AT_ONCE": "1"})
        await stack.stop("gateway")
        await stack.start("gateway")
        async with http.ws_connect(f"{stack.url}/socket", origin=stack.url) as raw:
            socket = Socket(raw, "")
            for share, socket.token in tokens.items():
                commitment = text(cut_commitment(share))
                await socket.call("TableService/Sit", tableId=table_id, cutCommitment=commitment)
            watch = await socket.start("TableService/WatchTable", tableId=table_id)
            calls = [await socket.start("TableService/Deal", tableId=table_id)]
            while "lock" not in (await socket.frame(watch))["update"]:
                pass
            for share, socket.token in tokens.items():
                request = {"tableId": table_id, "round": 1, "share": text(share)}
                calls.append(await socket.start("TableService/Cut", **request))
            assert [(await socket.frame(call)).get("error") for call in calls] == [None] * 3

        # The same goes for unary calls, which are made once here so that no retry hides a refusal.
        player, table = await client.guest("Unary"), client.tables
        table_id = (await player.create_table()).table_id
        share, headers = b"u" * 32, bearer(await player.access_token())
        sit = pb.SitRequest(table_id=table_id, cut_commitment=cut_commitment(share))
        await client.retrying(lambda: table.Sit(sit, metadata=headers))
        async with next(iter(players.values())).table(table_id, cuts=False) as other:
            await other.sit()
            dealing = table.Deal(pb.DealRequest(table_id=table_id), metadata=headers)
            await other.until(lambda: other.view.locked_round)
            cut = pb.CutRequest(table_id=table_id, round=1, share=share)
            await asyncio.gather(table.Cut(cut, metadata=headers), dealing)
