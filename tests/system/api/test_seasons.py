"""The boards and progress through the gateway, the Python client and the commands."""

from paigow_api import Reason
from paigow_runtime.clock import now_ms
from tests.support.club import call
from tests.support.playing import play_round, refused, seated
from tests.support.waiting import eventually
from tests.tools.backup.operating import done, run


async def test_a_round_reaches_the_boards_and_its_players_own_data(
    stack, client, operator, change_club
):
    await change_club(time_zone="pacific/auckland")
    async with seated(client) as ([ann, bob], tables):
        await play_round(tables)

    async def counted():
        board = await ann.board("all", rounds="all")
        return board.own.place and board.season.time_zone == "Pacific/Auckland" and board

    own = (await eventually(counted)).own
    assert (own.hands, own.winnings) == (1, (await ann.balance()).winnings)
    began = now_ms()
    week = (await ann.board()).season
    assert week.start_ms <= now_ms() and began < week.end_ms
    assert week.name not in [podium.season.name async for podium in ann.winners()]

    progress = (await ann.progress()).progress
    assert (progress.total.rated_hands, progress.total.winnings) == (1, own.winnings)
    assert (await call(ann, "GetMyData")).progress == progress
    assert (await operator.progress(ann.id)).progress == progress
    with refused(Reason.NOT_ALLOWED):
        await bob.progress(ann.id)

    leaders = "leaders", "--data", stack.data, "--rounds", "all"
    listed = (await done(*leaders, "all", "--limit", 100_000))["leaders"]
    assert (ann.name, own.winnings) in [(each["name"], each["winnings"]) for each in listed]
    shown = (await run(*leaders, "ALL", "--limit", 1)).output.splitlines()
    assert shown[0].startswith("All time, by winnings: ")
    assert shown[3] == "There are more: raise --limit."
    assert (await done(*leaders, "month", "--winners"))["more"] is False
    wrong = await run(*leaders, "2026-W60")
    assert wrong.exit_code and "a week that 2026 lacks" in wrong.output

    await call(operator, "ErasePlayer", player_id=bob.id)

    async def without_bob():
        return bob.id not in str(await done(*leaders, "all", "--limit", 100_000))

    await eventually(without_bob)
