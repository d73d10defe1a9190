"""What a replica does between a lock and its deal, on virtual time."""

import asyncio

import pytest

from paigow_api import Reason, Refusal
from paigow_api.v1 import table_pb2 as pb
from paigow_rules import cut_commitment
from paigow_runtime.limits import Capacity
from paigow_table.engine.open_cut import WAITING_CALLS_PER_PLAYER
from tests.services.table.engine.scene import ANN, BEN, RULES, TABLE, on_virtual_time
from tests.simulation.cutter import Cutter
from tests.support.playing import refused

WAIT = RULES.cut_wait_ms / 1000
SHARE = b"s" * 32


async def cutters(scene, silent=()):
    """Has both players commit. The silent never answer a lock."""
    for player, watcher in scene.watchers.items():
        watcher.cutter = Cutter(scene.world, scene.history, player)
        watcher.cutter.is_silent = player in silent
        watcher.stop()
        watcher.start()
    await scene.until(lambda: len(scene.logged("cut_committed")) == 2)
    return [watcher.cutter for watcher in scene.watchers.values()]


async def locked(scene):
    """Returns the Deal, which is still unanswered."""
    dealing = asyncio.create_task(scene.send(ANN, pb.DealRequest()))
    while not scene.logged("round_locked"):
        await asyncio.sleep(0.0001)
    return dealing


async def seconds_taken(scene, work):
    began = scene.world.loop.now
    await work
    return scene.world.loop.now - began


def missed(scene):
    (event,) = scene.logged("round_dealt")
    return event.round_dealt.cut.missed


@on_virtual_time
async def test_the_cut_adds_one_commit_and_no_wait(scene, monkeypatch):
    await cutters(scene)
    commits, log = [], scene.owner.link.store.log
    commit = log.commit
    monkeypatch.setattr(log, "commit", lambda appends: commits.append(appends) or commit(appends))
    assert await seconds_taken(scene, scene.send(ANN, pb.DealRequest())) < 0.2
    await asyncio.sleep(2 * WAIT)
    assert (len(commits), missed(scene)) == (2, [])


@pytest.mark.parametrize("clock_error_ms", [0, -120_000, 400_000])
@on_virtual_time
async def test_a_silent_player_costs_the_tables_wait(scene, clock_error_ms):
    await cutters(scene, silent=[BEN])
    scene.owner.clock_error_ms = clock_error_ms
    assert await seconds_taken(scene, await locked(scene)) == pytest.approx(WAIT, abs=0.2)
    assert missed(scene) == [BEN.id]


@on_virtual_time
async def test_a_slow_commit_of_the_lock_takes_no_time_from_the_cutters(scene, monkeypatch):
    await cutters(scene)
    commit = scene.owner.link.store.log.commit

    async def slowly(appends):
        await asyncio.sleep(1.5 * WAIT)
        return await commit(appends)

    monkeypatch.setattr(scene.owner.link.store.log, "commit", slowly)
    assert await seconds_taken(scene, scene.send(ANN, pb.DealRequest())) > 3 * WAIT
    assert missed(scene) == []


@pytest.mark.parametrize("ending", ["kill", "terminate"])
@on_virtual_time
async def test_shares_that_an_owner_took_with_it_are_sent_again(scene, ending):
    ann, ben = await cutters(scene, silent=[BEN])
    dealing = await locked(scene)
    await asyncio.sleep(0.5)
    ben.is_silent = False
    await (getattr(scene.owner, ending)() or asyncio.sleep(0))
    assert (await dealing).round == 1
    assert (len(scene.logged("round_locked")), missed(scene)) == (1, [])
    assert ann.reports == ben.reports == []


@on_virtual_time
async def test_nobody_misses_a_cut_for_which_every_gateway_was_away(scene):
    ann, ben = await cutters(scene, silent=[ANN, BEN])
    dealing = await locked(scene)
    await asyncio.sleep(0.1)
    scene.world.gateways.are_down = True
    await asyncio.sleep(1.2 * WAIT)
    scene.world.gateways.are_down = ann.is_silent = ben.is_silent = False
    for watcher in scene.watchers.values():
        watcher.stop()
        watcher.start()
    await dealing
    assert missed(scene) == []


@on_virtual_time
async def test_one_who_loses_the_race_to_deal_is_told_once_there_are_cards(scene):
    await cutters(scene, silent=[BEN])
    dealing = await locked(scene)
    with refused(Reason.ROUND_IN_PROGRESS):
        await scene.send(BEN, pb.DealRequest())
    assert len(
        (await scene.world.gateways.call(pb.GetTableRequest(table_id=TABLE), BEN)).hand.cards
    )
    await dealing


@on_virtual_time
async def test_a_share_is_refused_before_its_lock_and_after_its_deal(scene):
    await scene.send(BEN, pb.CutRequest(next_commitment=cut_commitment(SHARE)))
    with refused(Reason.STALE_ROUND):
        await scene.send(BEN, pb.CutRequest(round=1, share=SHARE))
    dealing = await locked(scene)
    with refused(Reason.NOT_IN_ROUND):
        await scene.send(ANN, pb.CutRequest(round=1, share=SHARE))
    with refused(Reason.ENTROPY_MISMATCH):
        await scene.send(BEN, pb.CutRequest(round=1, share=b"x" * 32))
    await dealing
    with refused(Reason.STALE_ROUND):
        await scene.send(BEN, pb.CutRequest(round=1, share=SHARE))


@pytest.mark.parametrize(
    "fields", [{}, {"round": 1, "next_commitment": SHARE}, {"round": 1, "share": b"short"}]
)
@on_virtual_time
async def test_a_cut_that_makes_no_sense_names_its_field(scene, fields):
    with refused(Reason.INVALID_REQUEST) as caught:
        await scene.send(BEN, pb.CutRequest(**fields))
    assert caught.value.metadata == {"field": "share"}


@on_virtual_time
async def test_a_player_can_park_only_a_few_calls_on_a_cut(scene):
    await cutters(scene, silent=[BEN])
    dealing = await locked(scene)
    deals = (
        scene.world.gateways.call_once(pb.DealRequest(table_id=TABLE), BEN)
        for _ in range(WAITING_CALLS_PER_PLAYER + 3)
    )
    reasons = [each.reason for each in await asyncio.gather(*deals, return_exceptions=True)]
    assert reasons.count(Reason.OVERLOADED) == 3
    await dealing


def test_a_call_that_only_waits_leaves_room_for_another():
    capacity = Capacity(1)
    with capacity:
        with capacity.lent():
            capacity.take()
        with pytest.raises(Refusal):
            capacity.take()
        capacity.give_back()
    assert capacity.taken() == 0


@on_virtual_time
async def test_no_event_of_the_cut_is_logged_while_an_older_replica_runs(scene):
    await scene.send(ANN, pb.CutRequest(next_commitment=cut_commitment(SHARE)))
    scene.world.settlement.has_an_old_replica = True
    await asyncio.sleep(1.5)
    await scene.send(BEN, pb.CutRequest(next_commitment=cut_commitment(SHARE)))
    await scene.deal()
    assert (len(scene.logged("cut_committed")), scene.logged("round_locked")) == (1, [])
    assert not scene.watchers[ANN].view.takes_cuts


@on_virtual_time
async def test_seated_players_commit_as_soon_as_the_last_older_replica_has_gone(scene):
    scene.world.settlement.has_an_old_replica = True
    await scene.until(lambda: not scene.watchers[ANN].view.takes_cuts)
    committing = asyncio.create_task(cutters(scene))
    await asyncio.sleep(3)
    scene.world.settlement.has_an_old_replica = False
    assert await seconds_taken(scene, committing) < 1.5
