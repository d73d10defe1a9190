"""What the engine may count on from a store. Postgres and the simulation's own both pass it."""

import asyncio

import pytest

from paigow_api.v1.events_pb2 import BetSet, Showdown, TableClosed
from paigow_runtime.shards import SHARDS, shard_of
from paigow_table.engine.appender import Appender, LostRace
from paigow_table.engine.chain import Head
from paigow_table.engine.loss_watch import LossWatch
from paigow_table.engine.storage import MAX_READ, Append, LiveReplica, SeenEvent, Unsent
from tests.support.bare_events import bare, bet

ALL_SHARDS = range(SHARDS)
A_BET = {"bet_set": BetSet(bet=10)}
LONG, OVER = 600, -1


@pytest.fixture
async def writers(store):
    appenders = [Appender(store.log, LossWatch(store.log, "")) for _ in range(2)]
    tasks = [asyncio.create_task(appender.run()) for appender in appenders]
    yield appenders
    for task in tasks:
        task.cancel()


async def add(store, table_id, *kinds):
    """Appends an event of each kind, and returns their bytes."""
    head = after = await store.log.head(table_id)
    entries = []
    for kind in kinds:
        entries.append(bare(table_id, head, **kind))
        head = entries[-1].head
    assert await store.log.commit([Append(table_id, after, entries)]) == {table_id}
    return [logged.encoded for logged in entries]


async def test_of_two_writers_exactly_one_wins_each_event(store, writers):
    head = Head()
    for _ in range(20):
        rivals = [bet("T", head, amount) for amount in (1, 2)]
        outcomes = await asyncio.gather(
            *(log.append("T", head, [rival]) for log, rival in zip(writers, rivals, strict=True)),
            return_exceptions=True,
        )
        winner = outcomes.index(None)
        assert isinstance(outcomes[1 - winner], LostRace)
        assert await store.log.read("T", head.seq) == [rivals[winner].encoded]
        head = rivals[winner].head


async def test_a_loser_spoils_no_other_append_in_its_commit(store, writers):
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
    assert await store.log.read("A", 0) == [first.encoded]
    assert len(await store.log.read("B", 0)) == 1


async def test_a_log_cannot_begin_in_the_middle(store):
    middle = Head(5, b"x" * 32)
    assert await store.log.commit([Append("T", middle, [bet("T", middle, 1)])]) == set()
    assert (await store.log.head("T"), await store.log.read("T", 0)) == (Head(), [])


async def test_the_head_is_the_last_event(store):
    first = bet("T", Head(), 1)
    second = bet("T", first.head, 2)
    await store.log.commit([Append("T", Head(), [first, second])])
    assert await store.log.head("T") == second.head


async def test_a_read_has_a_limit(store):
    events = await add(store, "T", *[A_BET] * (MAX_READ + 5))
    assert await store.log.read("T", 0, 10**6) == events[:MAX_READ]
    assert await store.log.read("T", MAX_READ) == events[MAX_READ:]
    assert await store.log.read("T", 3, 2) == events[3:5]
    assert await store.log.read("T", 2**64 - 1) == []


async def test_showdowns_come_newest_first(store):
    for number in (1, 2, 4, 5):
        await add(store, "T", A_BET, {"showdown": Showdown(round=number)})
    found = await store.log.showdowns("T", before_round=5, limit=2)
    assert [logged.event.showdown.round for logged in found] == [4, 2]
    assert await store.log.showdowns("other", before_round=5, limit=2) == []


async def test_open_tables_are_listed_by_shard_with_the_latest_change_first(store):
    for table_id in "ABCA":
        await add(store, table_id, A_BET)
    await add(store, "C", {"table_closed": TableClosed()})
    assert list((await store.log.open_tables(ALL_SHARDS)).items()) == [("A", 2), ("B", 1)]
    assert await store.log.open_tables({shard_of("B")}) == {"B": 1}


async def test_the_epoch_stays(store):
    assert await store.log.epoch() == await store.log.epoch() != ""


async def test_a_table_is_stopped_by_an_event_that_its_log_lacks(store):
    for table_id in ("WHOLE", "SHORT", "FORKED"):
        await add(store, table_id, A_BET, A_BET)
    epoch, whole, short = (
        await store.log.epoch(),
        *[await store.log.head(t) for t in ("WHOLE", "SHORT")],
    )
    await add(store, "WHOLE", A_BET)
    seen = [
        SeenEvent("WHOLE", *whole),
        SeenEvent("NEW", 0, b""),
        SeenEvent("SHORT", 3, b"hash"),
        SeenEvent("FORKED", 1, b"another hash"),
        SeenEvent("GONE", 1, b"hash"),
    ]
    assert await store.log.stop_if_lost("an epoch that is over", seen) == set()
    assert await store.log.stop_if_lost(epoch, seen) == {"SHORT", "FORKED", "GONE"}
    assert await store.log.stop_if_lost(epoch, [SeenEvent("SHORT", 0, b"")]) == {"SHORT"}
    assert await store.log.open_tables(ALL_SHARDS) == {"WHOLE": 3}
    assert await store.log.head("SHORT") == Head()
    for table_id, head in (("SHORT", short), ("GONE", Head())):
        assert not await store.log.commit([Append(table_id, head, [bare(table_id, head, **A_BET)])])
    assert len(await store.log.read("SHORT", 0)) == 2


async def test_a_snapshot_comes_with_the_hash_of_its_event(store):
    await add(store, "T", A_BET)
    first = await store.log.head("T")
    await add(store, "T", A_BET)
    assert await store.snapshots.read("T", "f") is None
    await store.snapshots.save("T", 2, "f", b"later")
    await store.snapshots.save("T", 1, "f", b"saved last")
    assert await store.snapshots.read("T", "f") == (b"saved last", first.hash)
    assert await store.snapshots.read("T", "another format") is None
    assert await store.snapshots.read("T", "another format", "f") == (b"saved last", first.hash)
    await store.snapshots.save("T", 3, "f", b"of an event that is not there")
    assert await store.snapshots.read("T", "f") is None


async def test_the_relays_cursors_only_move_forward(store):
    events = await add(store, "A", *[A_BET] * 5)
    await add(store, "B", A_BET)
    assert sorted(await store.relay.tables_behind(ALL_SHARDS)) == ["A", "B"]
    assert await store.relay.unsent(["A", "none"], 2) == [Unsent("A", 1, events[:2])]
    await store.relay.mark_sent({"A": 3, "B": 1})
    await store.relay.mark_sent({"A": 2})
    assert await store.relay.unsent(["A", "B"], 10) == [Unsent("A", 4, events[3:])]
    assert await store.relay.tables_behind(ALL_SHARDS) == ["A"]
    assert await store.relay.tables_behind({shard_of("B")}) == []


async def test_a_replica_is_alive_until_its_lease_ends_or_it_leaves(store):
    one, two = LiveReplica("one:1", [7]), LiveReplica("two:1", [])
    assert await store.leases.renew("one", one, LONG) == {}
    assert await store.leases.renew("two", two, LONG) == {"one": one}
    assert await store.leases.renew("one", one, OVER) == {"one": one, "two": two}
    assert await store.leases.renew("two", two, LONG) == {"two": two}
    await store.leases.leave("two")
    assert await store.leases.renew("one", one, LONG) == {}


async def test_replicas_whose_leases_all_ended_together_get_time_to_come_back(store):
    one, two = LiveReplica("one:1", []), LiveReplica("two:1", [])
    for name, replica, seconds in (
        ("long gone", two, -3 * LONG),
        ("one", one, OVER),
        ("two", two, OVER),
    ):
        await store.leases.renew(name, replica, seconds)
    assert await store.leases.renew("one", one, LONG) == {"two": two}
    assert await store.leases.renew("one", one, LONG) == {"one": one, "two": two}


async def test_a_lease_is_ended_early_only_if_it_was_not_renewed_lately(store):
    one, two = LiveReplica("one:1", []), LiveReplica("two:1", [])
    await store.leases.renew("one", one, LONG)
    assert not await store.leases.end_early("one", LONG / 2)
    assert not await store.leases.end_early("nobody", LONG)
    assert await store.leases.renew("two", two, LONG) == {"one": one}
    assert await store.leases.end_early("one", LONG)
    assert await store.leases.renew("two", two, LONG) == {"two": two}
    # A second survivor must hear that it is over too.
    assert await store.leases.end_early("one", LONG / 2)


async def test_a_shard_is_taken_only_when_it_is_freed_or_its_owner_is_dead(store):
    async def trade(name, share, live):
        owners = await store.leases.trade(name, share, live)
        assert sorted(owners) == list(ALL_SHARDS)
        return {shard: owner for shard, owner in owners.items() if owner}

    both = ["one", "two"]
    assert await trade("one", {0, 1}, both) == {0: "one", 1: "one"}
    assert await trade("two", {1, 2}, both) == {0: "one", 1: "one", 2: "two"}
    assert await trade("one", {0}, both) == {0: "one", 2: "two"}
    assert await trade("two", {0, 1}, ["two"]) == {0: "two", 1: "two"}


async def test_a_gateway_is_told_the_addresses_of_live_owners(store):
    for shard, name, seconds in ((0, "live", LONG), (1, "dead", OVER)):
        await store.leases.renew(name, LiveReplica(f"{name}:1", []), seconds)
        await store.leases.trade(name, {shard}, ["live", "dead"])
    assert await store.status.check_in_gateway() == ["live:1"] + [""] * (SHARDS - 1)


async def test_gateways_are_silent_only_once_one_has_checked_in(store):
    assert not await store.status.gateways_are_silent(OVER)
    await store.status.check_in_gateway()
    assert not await store.status.gateways_are_silent(LONG)
    assert await store.status.gateways_are_silent(OVER)


async def test_maintenance_begins_off(store):
    assert await store.status.is_in_maintenance() is False
