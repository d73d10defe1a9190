"""What the store does in Postgres beyond its contract, and loading a table from it."""

import asyncpg
import pytest

from paigow_api.v1.internal_pb2 import ListHeadsRequest
from paigow_table.engine import snapshots
from paigow_table.engine.chain import Head
from paigow_table.engine.loading import BrokenLog, load_table
from paigow_table.engine.request_memory import RequestMemory
from paigow_table.engine.storage import Append
from tests.support.bare_events import bet
from tests.support.pure_table import PureTable


@pytest.mark.parametrize(
    "statement", ["UPDATE events SET data = ''", "DELETE FROM events", "TRUNCATE events"]
)
async def test_stored_events_cannot_be_changed(database, statement):
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        await database.execute(statement)


async def test_heads_come_in_pages_and_since_a_time(postgres):
    log = postgres.log
    for table_id in "ABC":
        await log.commit([Append(table_id, Head(), [bet(table_id, Head(), 1)])])
    first = await log.page_of_heads(ListHeadsRequest(page_size=2))
    rest = await log.page_of_heads(ListHeadsRequest(page_size=2, page_token=first.next_page_token))
    assert [head.table_id for head in [*first.heads, *rest.heads]] == ["A", "B", "C"]
    assert not rest.next_page_token
    assert not (await log.page_of_heads(ListHeadsRequest(changed_since_ms=first.now_ms + 1))).heads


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
    database, postgres, damage, snapshot_used
):
    table = PureTable(no_waits=True).seat("ann", "bob")
    table.deal("ann")
    head = table.log[-1].head
    snapshot = snapshots.encode(table.state, head, RequestMemory())
    await postgres.snapshots.save(table.state.id, head.seq, snapshots.FORMAT, snapshot)
    table.finish()
    while len(table.log) < 1100:
        table.play("ann")
    await postgres.log.commit([Append(table.state.id, Head(), table.log)])
    await database.execute(damage)
    loaded = await load_table(postgres.log, postgres.snapshots, table.state.id)
    assert (loaded.table, loaded.head) == (table.state, table.log[-1].head)
    assert bool(loaded.snapshot_seq) == snapshot_used


async def test_a_log_with_a_broken_chain_is_not_played_on(postgres):
    table = PureTable().seat("ann")
    stranger = bet(table.state.id, Head(len(table.log), b"x" * 32), 20)
    await postgres.log.commit([Append(table.state.id, Head(), [*table.log, stranger])])
    with pytest.raises(BrokenLog):
        await load_table(postgres.log, postgres.snapshots, table.state.id)
