"""Two of each service. How long a handover takes is measured by scripts/failover.py."""

import asyncio
import contextlib

import psutil
import pytest

from paigow_api import Client, Reason
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import Event, PlayerStood
from paigow_api.v1.play_pb2 import Command
from paigow_runtime.clock import now_ms
from paigow_runtime.database import open_database
from paigow_runtime.shards import SHARDS, shard_of
from paigow_table.engine.chain import Logged
from paigow_table.engine.storage import Append
from paigow_table.ops import MIGRATIONS
from paigow_table.store.log import PostgresLog
from tests.support.playing import (
    cashed_out,
    deal,
    logged_events,
    play_round,
    query,
    refused,
    seated,
)
from tests.support.pure_table import kinds
from tests.support.waiting import eventually

DIED = "a replica has died"


@pytest.fixture(scope="module")
async def stack(start_stack):
    async with start_stack(replicas=2, private_servers=True) as stack:
        yield stack


async def owners(stack):
    rows = await query(stack.database_url("table"), "SELECT * FROM paigow_table.shards")
    return {row["shard"]: row["owner"] for row in rows}


@pytest.fixture(autouse=True)
async def _shards_are_shared(stack):
    async def shared():
        held = list((await owners(stack)).values())
        return min(held.count("table-0"), held.count("table-1")) > SHARDS / 4 and all(held)

    await eventually(shared)


async def owner_of(stack, table):
    return int((await owners(stack))[shard_of(table.id)].removeprefix("table-"))


async def seqs_seen(table):
    seqs = []
    async for update in table:
        seqs += [event.seq for event in update.events]
        if update.seq >= table.view.seq:
            break
    return seqs


async def test_any_replica_takes_any_call_and_any_watch(stack, client):
    async with seated(client) as (players, tables), contextlib.AsyncExitStack() as cleanup:
        through = []
        for replica, player in enumerate(players):
            direct = await cleanup.enter_async_context(Client(stack.address_of("table", replica)))
            session = direct.with_token(await player.access_token())
            through.append(await cleanup.enter_async_context(session.table(tables[0].id)))
        reference = await play_round(through)
        for table in through:
            assert (await table.fetch()).view == table.view
            with refused(Reason.STALE_ROUND):
                await table.submit(["As", "Ks"])
        assert (await players[0].round(reference)).number == 1


@pytest.mark.parametrize("ending", ["stop", "kill"])
async def test_play_goes_on_when_a_tables_owner_ends_and_when_it_returns(stack, client, ending):
    async with seated(client) as (players, tables):
        await deal(tables)
        owner = await owner_of(stack, tables[0])
        heirs_log = stack.log_path("table", 1 - owner)
        logged = len(heirs_log.read_text())
        await getattr(stack, ending)("table", owner)
        await asyncio.gather(*(table.submit(table.hand.house_way_low) for table in tables))
        assert await owner_of(stack, tables[0]) != owner
        assert (DIED in heirs_log.read_text()[logged:]) == (ending == "kill")
        returning = asyncio.create_task(stack.start("table", owner))
        while (await owners(stack))[shard_of(tables[0].id)] != f"table-{owner}":
            await play_round(tables)
        await returning
        await play_round(tables)
        for table in tables:
            await table.stand()
        assert sum([(await cashed_out(player)).wallet for player in players]) == 200_000


async def test_a_frozen_owner_that_wakes_cannot_fork_a_table(stack, client):
    async with seated(client) as ((ann, _), tables):
        owner = await owner_of(stack, tables[0])
        async with (
            Client(stack.address_of("table", owner)) as to_owner,
            Client(stack.address_of("table", 1 - owner)) as to_heir,
            to_owner.with_token(await ann.access_token()).table(tables[0].id) as old,
        ):
            stack.freeze("table", owner)
            try:
                stale = asyncio.create_task(old.set_bet(20))
                await to_heir.with_token(await ann.access_token()).table(old.id).set_bet(30)
            finally:
                stack.thaw("table", owner)
            await stale
            events = await logged_events(stack, old.id)
            assert [e.bet_set.bet for e in events if e.HasField("bet_set")] == [30, 20]
            assert await seqs_seen(old) == [event.seq for event in events[-2:]]


async def stand_behind_the_owners_back(stack, table, player):
    """Appends an event as an earlier owner's late commit would, and returns its number."""
    last = (await logged_events(stack, table.id))[-1]
    head = Logged(last, last.SerializeToString()).head
    stood = Event(table_id=table.id, seq=last.seq + 1, at_ms=last.at_ms, version=1)
    stood.player_stood.CopyFrom(PlayerStood(player_id=player.id, stack=30_000))
    database = await open_database(stack.database_url("table"), "paigow_table", MIGRATIONS)
    assert await PostgresLog(database).commit([Append(table.id, head, [Logged.chain(stood, head)])])
    await database.close()
    return stood.seq


async def test_a_replica_that_was_overtaken_unawares_refuses_nothing_wrongly(stack, client):
    async with seated(client) as ((_, bob), tables):
        await stand_behind_the_owners_back(stack, tables[0], bob)
        newcomer = await client.guest("Newcomer")
        assert (await newcomer.table(tables[0].id).sit(2)).seat == 2


async def test_a_replica_that_was_overtaken_unawares_takes_no_watcher_back(stack, client):
    async with seated(client) as ((ann, bob), tables):
        seen = await stand_behind_the_owners_back(stack, tables[0], bob)
        request = pb.WatchTableRequest(table_id=tables[0].id, after_seq=seen)

        async def first_update(request, metadata):
            call = client.tables.WatchTable(request, metadata=metadata)
            try:
                return await call.read()
            finally:
                call.cancel()

        update = await ann.call(first_update, request)
        assert (update.seq, update.snapshot, list(update.events)) == (seen, False, [])


@pytest.mark.parametrize("away", ["postgres", "gateway"])
async def test_downtime_does_not_run_out_a_clock_and_all_recovers_unaided(stack, client, away):
    async with seated(client, time_limit=8) as ((ann, _), tables):
        await deal(tables)
        deadline = tables[0].view.deadline_ms
        await stack.kill(away)
        try:
            async with Client(stack.address, deadline=9) as impatient:
                player = impatient.with_token(await ann.access_token())
                # The attempts last until after the deadline.
                while now_ms() < deadline + 500:
                    with refused(Reason.UNAVAILABLE):
                        await player.play_once(
                            Command(stand=pb.StandRequest(table_id=tables[0].id))
                        )
                    await asyncio.sleep(0.25)
        finally:
            await stack.start(away)
        await tables[0].until(lambda: tables[0].view.deadline_ms != deadline)
        assert "hand_submitted" not in kinds(await logged_events(stack, tables[0].id))
        await asyncio.gather(*(table.submit(table.hand.house_way_low) for table in tables))
        assert (await ann.balance()).total > 0


async def test_a_service_whose_background_task_dies_stops_looking_healthy(stack):
    url = stack.database_url("table")
    pids = [stack.pid("table", replica) for replica in (0, 1)]
    await query(url, "ALTER TABLE paigow_table.shards RENAME TO hidden")
    try:
        await eventually(lambda: not any(map(is_running, pids)))
    finally:
        await query(url, "ALTER TABLE paigow_table.hidden RENAME TO shards")
    assert "a background task died" in stack.log_path("table").read_text()
    await asyncio.gather(stack.start("table", 0), stack.start("table", 1))


def is_running(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
