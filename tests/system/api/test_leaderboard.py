from paigow_api import Client
from paigow_api.v1.settlement_pb2 import GetLeaderboardRequest
from tests.support.playing import query


async def test_equal_winnings_share_a_place_across_pages_and_the_caller_gets_their_own(start_stack):
    async with start_stack() as stack, Client(stack.address) as client:
        players = [await client.guest(f"Player {n}") for n in range(6)]
        record = (
            "UPDATE paigow_settlement.players SET winnings = $2, rounds = 1 WHERE player_id = $1"
        )
        for player, winnings in zip(players, [30, 10, 10, 10, -60], strict=False):
            await player.balance()
            await query(stack.database_url("settlement"), record, player.id, winnings)

        async def page(player, token=""):
            request = GetLeaderboardRequest(size=2, page_token=token)
            return await player.call(client.settlement.GetLeaderboard, request)

        pages = [await page(players[4])]
        while pages[-1].next_page_token:
            pages.append(await page(players[4], pages[-1].next_page_token))
        assert [[each.place for each in one.leaders] for one in pages] == [[1, 2], [2, 2], [5]]
        assert len({each.player_id for one in pages for each in one.leaders}) == 5
        assert pages[0].own == pages[-1].leaders[0]
        assert (await page(players[3])).own.place == 2
        assert not (await page(players[5])).HasField("own")
