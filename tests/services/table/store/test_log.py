"""The event log and its snapshots, on real Postgres."""

import asyncio

import asyncpg
import pytest

from paigow_api.v1.events_pb2 import BetSet, Event
from paigow_api.v1.internal_pb2 import ListHeadsRequest
from paigow_runtime.database import open_database
from paigow_table.engine import snapshots
from paigow_table.engine.request_memory import RequestMemory
from paigow_table.ops import MIGRATIONS
from paigow_table.store.log import EventLog, Head, Logged, LostRace
from tests.support.pure_table import PureTable


@pytest.fixture
async def database(database_url):
    database = await open_database(database_url, "paigow_table", MIGRATIONS)
    yield database
    await database.close()


@pytest.fixture
async def writers(database):
    logs = [await EventLog.open(database) for _ in range(2)]
    tasks = [asyncio.create_task(log.write()) for log in logs]
    yield logs
    for task in tasks:
        task.cancel()


def bet(table_id, after, amount):
    event = Event(table_id=table_id, seq=after.seq + 1, version=1, bet_set=BetSet(bet=amount))
    return Logged.chain(event, after)


async def test_of_two_writers_exactly_one_wins_each_event(writers):
    head = Head()
    for _ in range(20):
        rivals = [bet("T", head, amount) for amount in (1, 2)]
        outcomes = await asyncio.gather(
            *(log.append("T", head, [rival]) for log, rival in zip(writers, rivals, strict=True)),
            return_exceptions=True,
        )
        winner = outcomes.index(None)
        assert isinstance(outcomes[1 - winner], LostRace)
        assert await writers[0].read("T", head.seq) == [rivals[winner].encoded]
        head = rivals[winner].head


async def test_a_loser_spoils_no_other_append_in_its_commit(writers):
    log = writers[0]
    first = bet("A", Head(), 1)
    await log.append("A", Head(), [first])
    right_seq_wrong_hash = Head(1, b"x" * 32)
    lost, won = await asyncio.gather(
        log.append("A", right_seq_wrong_hash, [bet("A", right_seq_wrong_hash, 2)]),
        log.append("B", Head(), [bet("B", Head(), 3)]),
        return_exceptions=True,
    )
    assert (type(lost), won) == (LostRace, None)
    assert await log.read("A", 0) == [first.encoded]
    assert len(await log.read("B", 0)) == 1


@pytest.mark.parametrize(
    "statement", ["UPDATE events SET data = ''", "DELETE FROM events", "TRUNCATE events"]
)
async def test_stored_events_cannot_be_changed(database, statement):
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        await database.execute(statement)


async def test_heads_come_in_pages_and_since_a_time(writers):
    log = writers[0]
    for table_id in "ABC":
        await log.append(table_id, Head(), [bet(table_id, Head(), 1)])
    first = await log.heads(ListHeadsRequest(page_size=2))
    rest = await log.heads(ListHeadsRequest(page_size=2, page_token=first.next_page_token))
    assert [head.table_id for head in [*first.heads, *rest.heads]] == ["A", "B", "C"]
    assert not rest.next_page_token
    assert not (await log.heads(ListHeadsRequest(changed_since_ms=first.now_ms + 1))).heads


@pytest.mark.parametrize(
    ("damage", "snapshot_used"),
    [
        ("SELECT 1", True),
        ("DELETE FROM snapshots", False),
        ("UPDATE snapshots SET data = overlay(data placing '9' from 90)", False),
        ("UPDATE snapshots SET format = 'older'", False),
        ("UPDATE snapshots SET seq = seq - 1", False),
    ],
)
async def test_a_table_loads_the_same_whatever_became_of_its_snapshot(
    database, writers, damage, snapshot_used
):
    table = PureTable(no_waits=True).seat("ann", "bob")
    table.deal("ann")
    head = table.log[-1].head
    store = snapshots.Snapshots(database, writers[0], every=1)
    await store.save(table.state.id, head.seq, snapshots.encode(table.state, head, RequestMemory()))
    table.finish()
    while len(table.log) < 1100:
        table.play("ann")
    await writers[0].append(table.state.id, Head(), table.log)
    await database.execute(damage)
    loaded = await store.load(table.state.id)
    assert (loaded.table, loaded.head) == (table.state, table.log[-1].head)
    assert bool(loaded.snapshot_seq) == snapshot_used


async def test_a_log_with_a_broken_chain_is_not_played_on(database, writers):
    table = PureTable().seat("ann")
    stranger = bet(table.state.id, Head(len(table.log), b"x" * 32), 20)
    await writers[0].append(table.state.id, Head(), [*table.log, stranger])
    with pytest.raises(snapshots.BrokenLog):
        await snapshots.Snapshots(database, writers[0], every=1).load(table.state.id)
