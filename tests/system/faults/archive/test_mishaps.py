"""The archive's mishaps one at a time, and what a player can and cannot do meanwhile."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from paigow_api import Client, Reason
from paigow_api.channels import bearer
from paigow_api.tree.tiles import WIDTH
from paigow_api.v1 import admin_pb2, admin_pb2_grpc, settlement_pb2, table_pb2
from paigow_runtime.archive.reader import Archive
from paigow_runtime.database import open_database
from paigow_runtime.keys import load_keyring
from paigow_table.ops import MIGRATIONS, SCHEMA, current_epoch
from paigow_table.settings import parse_witnesses
from paigow_table.tree.keeper import TreeKeeper
from paigow_tools.staff.calls import Staff
from tests.support.archiving import every_reader_has_passed
from tests.support.bare_trees import nothing_minted
from tests.support.gullible_witness import GullibleWitness
from tests.support.playing import (
    NO_SIGN_IN_LIMITS,
    logged_events,
    play_round,
    query,
    refused,
    seated,
    staff_token,
)
from tests.support.trees import tree_is_whole
from tests.support.waiting import eventually
from tests.system.faults.archive.bucket import running_bucket
from tests.system.faults.archive.history import read_history, require_whole_store
from tests.system.faults.archive.mishaps import Mishaps, report_of
from tests.system.faults.findings import PATIENCE_SECONDS, audit_findings, play_through
from tests.system.faults.pace import Pace

pytestmark = [pytest.mark.faults, pytest.mark.timeout(1200)]

_LEAVES = "SELECT FROM paigow_table.leaves WHERE table_id = $1 AND round = 1"


@pytest.fixture(scope="module")
async def bucket():
    async with running_bucket() as bucket:
        yield bucket


@pytest.fixture(scope="module")
async def witness():
    async with GullibleWitness() as witness:
        yield witness


@pytest.fixture(scope="module")
async def stack(start_stack, bucket, witness):
    env = bucket.env | witness.env | NO_SIGN_IN_LIMITS
    async with start_stack(private_servers=True, env=env) as stack:
        yield stack


@pytest.fixture
async def client(stack):
    async with Client(stack.address, deadline=PATIENCE_SECONDS) as client:
        yield client


@pytest.fixture
def mishaps(stack, bucket):
    return Mishaps(stack, bucket, [])


async def test_no_mishap_loses_anything_or_stops_play(stack, bucket, witness, tmp_path):
    async def kill_postgres_under(mishaps):
        async with mishaps.archiver_stopped("inside its transaction") as archiver:
            before = await mishaps.segments()
            await stack.kill("postgres")
            archiver.thaw()
            assert await report_of(archiver) is None
        await stack.start("postgres")
        assert await mishaps.segments() == before

    async def strike(parties):
        mishaps = Mishaps(stack, bucket, parties)
        every_one = mishaps.every_one() | {"kill postgres": lambda: kill_postgres_under(mishaps)}
        for name, deal in every_one.items():
            print(name)
            await deal()
            await mishaps.play_goes_on()
            await read_history(parties[0])
            await mishaps.archive()
            await require_whole_store(stack, bucket)
            assert not [each async for each in audit_findings(stack, tmp_path / f"{name}.jsonl")]

    options = {"tables": 2, "seed": 1, "pace": Pace(rest_seconds=1)}
    findings, _ = await play_through(strike, stack, witness, stack.address, tmp_path, **options)
    assert not findings, "\n".join(findings)


async def archive_through(stack, mishaps, table_id, round):
    async def has_gone():
        await mishaps.archive()
        events = await logged_events(stack, table_id)
        return not any(0 < event.showdown.round <= round for event in events)

    await every_reader_has_passed(stack)
    await eventually(has_gone, PATIENCE_SECONDS, poll_seconds=0.5)


async def ask_once(player, rpc, request):
    return await player.authorized(lambda token: rpc(request, metadata=bearer(token)))


async def first_update(player, table_id, after_seq=0):
    request = table_pb2.WatchTableRequest(table_id=table_id, after_seq=after_seq)

    async def read(token):
        call = player.connection.tables.WatchTable(request, metadata=bearer(token))
        try:
            return await call.read()
        finally:
            call.cancel()

    return await player.authorized(read)


async def require_refusals(reason, *calls):
    async def require(call):
        with refused(reason) as caught:
            await call
        assert "of the archive" in str(caught.value)

    await asyncio.gather(*map(require, calls))


async def test_with_the_store_silent_only_the_archived_past_waits(stack, bucket, client, mishaps):
    async with (
        seated(client) as ((ann, _), tables),
        seated(client) as ((cy, _), without_snapshot),
    ):
        table_id, other_id = tables[0].id, without_snapshot[0].id
        for _ in range(3):
            await asyncio.gather(play_round(tables), play_round(without_snapshot))
        for each in (table_id, other_id):
            await archive_through(stack, mishaps, each, 2)
        async with bucket.frozen():
            await stack.kill("table")
            forget = "DELETE FROM paigow_table.snapshots WHERE table_id = $1"
            await query(stack.admin_database_url, forget, other_id)
            await stack.start("table")
            waiting = asyncio.create_task(play_round(without_snapshot))

            await play_round(tables)
            wallet = (await ann.balance()).wallet
            await tables[0].top_up(5)
            assert (await ann.balance()).wallet == wallet - 5
            await play_round(tables)
            await every_reader_has_passed(stack)
            assert (await ann.balance()).rounds == 5
            assert await tree_is_whole(stack)
            assert (await ann.round(f"{table_id}-3")).number == 3
            assert [each.number for each in (await first_update(ann, table_id)).rounds] == [5]

            old_round = table_pb2.GetRoundRequest(reference=f"{table_id}-1")
            history = table_pb2.ListRoundsRequest(table_id=table_id)
            resumed, _ = await asyncio.gather(
                first_update(ann, table_id, after_seq=1),
                require_refusals(
                    Reason.UNAVAILABLE,
                    ask_once(ann, client.tables.GetRound, old_round),
                    ask_once(ann, client.tables.ListRounds, history),
                    ask_once(
                        ann, client.settlement.GetStatement, settlement_pb2.GetStatementRequest()
                    ),
                    first_update(cy, other_id),
                ),
            )
            assert resumed.snapshot and resumed.view.seq == tables[0].view.seq
            assert not waiting.done()
        assert await waiting == f"{other_id}-4"
        assert [each.number async for each in ann.rounds(table_id)] == [5, 4, 3, 2, 1]
        assert (await first_update(ann, table_id, after_seq=1)).events[0].seq == 2


async def test_damaged_bytes_are_never_shown(stack, bucket, client, mishaps):
    async with seated(client) as ((ann, _), tables):
        first = await play_round(tables)
        before = (await ann.round(first)).showdown
        await play_round(tables)
        await archive_through(stack, mishaps, tables[0].id, 1)
        async with bucket.damaging():
            await require_refusals(Reason.INTERNAL, ann.round(first), anext(ann.statement()))
            await play_round(tables)
        assert (await ann.round(first)).showdown == before
        assert first in [line.round_reference async for line in ann.statement()]


@asynccontextmanager
async def replica_that_falls_behind(stack, bucket, witnesses=""):
    """Yields a keeper that has signed once, as one has before its turn passes to another."""
    async with AsyncExitStack() as cleanup:
        database = await open_database(stack.database_url("table"), SCHEMA, MIGRATIONS)
        cleanup.push_async_callback(database.close)
        epoch, keys = await current_epoch(database), load_keyring(stack.keys_dir, "receipt")
        keeper = TreeKeeper(
            database,
            epoch,
            keys,
            nothing_minted,
            parse_witnesses(witnesses),
            archive=Archive(bucket.url),
        )
        cleanup.push_async_callback(keeper.close)
        await step(keeper)
        yield keeper


async def step(keeper):
    """It says that more is waiting if another writer came first."""
    while await keeper.step():
        pass


async def fill_a_tile(stack, player):
    async with Staff(stack.address, staff_token(stack, "operator")) as staff:
        grant = admin_pb2_grpc.SettlementAdminServiceStub(staff.channel).GrantChips
        for number in range(WIDTH):
            details = {"chips": 1, "reason": "a test", "request_id": f"{player.id} {number}"}
            await staff.call(grant, admin_pb2.GrantChipsRequest(player_id=player.id, **details))
    await eventually(lambda: tree_is_whole(stack), PATIENCE_SECONDS)


async def test_those_who_fall_behind_the_archived_leaves_catch_up(
    stack, bucket, client, mishaps, monkeypatch
):
    """They are an archiver, a witness, and a replica that signed long ago."""
    for name, value in bucket.env.items():
        monkeypatch.setenv(name, value)
    async with GullibleWitness() as late, seated(client) as ((ann, _), tables):
        await mishaps.archive()
        for _ in range(3):
            await play_round(tables)
        await eventually(lambda: tree_is_whole(stack), PATIENCE_SECONDS)
        async with (
            replica_that_falls_behind(stack, bucket, late.env["PAIGOW_WITNESSES"]) as keeper,
            mishaps.archiver_stopped("before it checks the tree") as slow,
        ):
            await eventually(lambda: late.seen)
            await fill_a_tile(stack, ann)
            await archive_through(stack, mishaps, tables[0].id, 2)
            assert not await query(stack.admin_database_url, _LEAVES, tables[0].id)
            slow.thaw()
            assert (await report_of(slow))["overtaken"]

            seen = set(late.seen)
            async with bucket.damaging():
                await step(keeper)
                await step(keeper)

            async def is_shown_a_checkpoint():
                await keeper.step()
                return late.seen - seen

            await eventually(is_shown_a_checkpoint, PATIENCE_SECONDS, poll_seconds=0.5)


async def test_nothing_goes_before_settlement_has_it_nor_in_the_midst_of_a_buy_in(
    stack, client, mishaps, tmp_path
):
    async with seated(client) as (_, tables):
        table_id = tables[0].id
        await play_round(tables)
        await every_reader_has_passed(stack)
        stack.freeze("settlement")
        try:
            seq = tables[0].view.seq
            topping_up = asyncio.create_task(tables[0].top_up(5))
            await tables[0].until(lambda: tables[0].view.seq > seq)
            await play_round(tables)
        finally:
            stack.thaw("settlement")
        await topping_up
        await play_round(tables)
        await archive_through(stack, mishaps, table_id, 1)
        events = await logged_events(stack, table_id)
        ends = [e.buy_in_completed.buy_in or e.buy_in_cancelled.buy_in for e in events]
        assert set(filter(None, ends)) <= {event.seq for event in events}

        await stack.stop("settlement")
        try:
            for _ in range(2):
                await play_round(tables)
            await eventually(lambda: tree_is_whole(stack), PATIENCE_SECONDS)
            await asyncio.sleep(1)  # The rounds must be old enough.
            await mishaps.archive()
            assert 4 in [event.showdown.round for event in await logged_events(stack, table_id)]
        finally:
            await stack.start("settlement")
        await archive_through(stack, mishaps, table_id, 4)
    assert not [each async for each in audit_findings(stack, tmp_path / "export.jsonl")]
