"""The cut arrives beside the release's own clients, replicas and open tables."""

import asyncio
import json

from paigow_api import Client
from paigow_api.bot import Bot
from paigow_tools.stack import Stack
from paigow_tools.stack.data_folder import DataFolder
from tests.support.club import comes_to, outcome
from tests.support.command_line import paigow
from tests.support.playing import NO_SIGN_IN_LIMITS, logged_events, play_round, seated, staff_token
from tests.support.waiting import eventually
from tests.tools.backup.operating import done, exported, reconciled

SERVICES = ("table", "lobby", "settlement", "gateway")
NEW_KINDS = {"cut_committed", "round_locked"}


async def test_the_released_bots_play_at_one_table_with_a_player_who_cuts(
    release, start_stack, tmp_path
):
    async with (
        start_stack(env=NO_SIGN_IN_LIMITS) as stack,
        Client(stack.address) as client,
        seated(client, 1) as ((host,), (table,)),
    ):
        options = ("--count=2", "--rounds=3", "--pause=0", f"--table={table.id}")
        bots = asyncio.create_task(release.paigow("bots", "--address", stack.address, *options))
        await eventually(lambda: sum(bool(seat.stack) for seat in table.view.seats) == 3)
        today = await client.guest("Today", bot=True)
        await (seat := today.table(table.id)).sit()
        await table.stand()  # Bots deal only once no person is seated.
        await Bot(today, seat, rounds=3).play()
        assert (await bots).count("rounds played: 3") == 2
        showdowns = [round.showdown async for round in host.rounds(table.id)][::-1]
        assert [len(showdown.entropy) for showdown in showdowns] == [1, 3, 3]
        assert {showdown.entropy[-1].player_id for showdown in showdowns} == {today.id}
        assert seat.cut_reports == []
        export = await exported(stack, tmp_path / "all.jsonl")
    assert (await done("audit", "verify", export))["sound"]


async def test_no_lock_is_logged_until_the_last_released_replica_has_gone(release, start_stack):
    async def replace(name, replica, env):
        await stack.stop(name, replica)
        stack.set_environment(name, replica, env)
        await stack.start(name, replica)

    async def is_held_off_by(*names):
        _, output = await paigow("admin", "status", "--data", stack.data, "--json")
        causes = json.loads(output)["cut_held_off"]
        return [cause.rpartition(": ")[2] for cause in causes] == list(names)

    async with (
        start_stack(replicas=2, env=NO_SIGN_IN_LIMITS) as stack,
        Client(stack.address, deadline=90) as client,
    ):
        # The gateway has one replica here, and each of the others keeps one of today's.
        old = {name: int(name != "gateway") for name in SERVICES}
        await asyncio.gather(*(replace(name, old[name], release.env) for name in SERVICES))
        await eventually(lambda: is_held_off_by(", ".join(sorted(SERVICES))))
        staff = client.with_token(staff_token(stack, "operator"))
        async with seated(client) as (_, tables):
            for upgraded, name in enumerate(SERVICES, 1):
                await play_round(tables)
                events = await logged_events(stack, tables[0].id)
                assert NEW_KINDS.isdisjoint(event.WhichOneof("kind") for event in events)
                # A released lobby or gateway does not know the call, which is refused another way.
                assert await outcome(staff.tournaments.create()) != "OK"
                await replace(name, old[name], {"PYTHONPATH": ""})
                left = [", ".join(sorted(SERVICES[upgraded:]))] if upgraded < len(SERVICES) else []
                await eventually(lambda left=left: is_held_off_by(*left))
            await play_round(tables)
            await eventually(lambda: all(seat.cut_commitment for seat in tables[0].view.seats[:2]))
            await play_round(tables)
            events = await logged_events(stack, tables[0].id)
            assert (
                len([e for e in events if e.HasField("round_dealt")][-1].round_dealt.cut.shares)
                == 2
            )
            assert not any(report.accuses for table in tables for report in table.cut_reports)
        assert (await reconciled(stack))["rounds_posted"] == len(SERVICES) + 2
        await comes_to("OK", staff.tournaments.create)


async def test_a_table_that_the_release_left_mid_round_is_cut_from_its_next(
    release, shared_servers, tmp_path
):
    async with DataFolder() as scratch:
        async with release.stack(data := scratch.path / "game", {}) as running:
            game = await release.play(running["address"])
        async with Stack(data, bus="direct") as stack, Client(stack.address) as client:
            players = [
                await client.sign_in("Lotus", game["password"]),
                await client.resume(game["guest_token"]),
            ]
            first, second = tables = [player.table(game["table_id"]) for player in players]
            async with first, second:
                await second.submit(second.hand.house_way_low)
                await first.until(lambda: all(each.cut_commitment for each in first.view.seats[:2]))
                await first.until(lambda: first.may_deal)
                showdown = (await players[0].round(await play_round(tables))).showdown
            # Lotus's first value was revealed to the release, with a Submit.
            lotus, bamboo = (player.id for player in players)
            assert [each.player_id for each in showdown.entropy] == [lotus, lotus, bamboo]
            verdict = await done("audit", "verify", await exported(stack, tmp_path / "all.jsonl"))
    assert (verdict["sound"], verdict["rounds"]) == (True, 4)
