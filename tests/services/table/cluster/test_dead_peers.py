"""A dead replica's shards move at once, and a live one keeps them. All is on virtual time."""

import asyncio

import pytest

from paigow_api.v1 import table_pb2 as pb
from paigow_table.cluster.leases import LEASE_SECONDS
from paigow_table.cluster.peer_watch import DOUBT_SECONDS
from tests.services.table.engine.scene import ANN, TABLE, on_virtual_time


async def seconds_until_a_move_is_seen(scene):
    began = scene.world.loop.now
    seq = (await scene.send(ANN, pb.SetBetRequest(bet=20))).seq
    await scene.until(lambda: all(watcher.seq >= seq for watcher in scene.watchers.values()))
    return scene.world.loop.now - began


@pytest.mark.parametrize("survivors", [1, 3])
@pytest.mark.parametrize("moment", [0, 0.1, 0.2, 0.3, 0.4])
@on_virtual_time
async def test_play_goes_on_within_two_seconds_of_a_kill(scene, survivors, moment):
    for number in range(survivors - 1):
        scene.world.start_replica(f"another {number}")
    await asyncio.sleep(3 + moment)
    scene.owner.kill()
    assert await seconds_until_a_move_is_seen(scene) < 2


@on_virtual_time
async def test_a_call_waits_for_the_verdict_and_is_not_refused_again_and_again(scene):
    (heir,) = (each for each in scene.world.replicas.values() if each is not scene.owner)
    scene.owner.kill()
    attempts = []

    def attempt():
        attempts.append(request := pb.GetTableRequest(table_id=TABLE))
        return scene.world.network.call(heir.address, request, ANN)

    await scene.world.gateways.retrying(attempt)
    assert len(attempts) == 2


@pytest.mark.parametrize("moment", [0, 0.2, 0.4])
@on_virtual_time
async def test_no_call_is_held_for_a_replica_that_has_handed_over(scene, moment):
    await asyncio.sleep(moment)
    owner = scene.owner
    await owner.process.start(owner.service.leases.hand_over())
    owner.kill()
    assert await seconds_until_a_move_is_seen(scene) < DOUBT_SECONDS * 2 / 3


@pytest.mark.parametrize("fault", ["frozen", "its host dies"])
@on_virtual_time
async def test_a_replica_that_closes_no_connection_keeps_its_lease(scene, fault):
    if fault == "frozen":
        scene.owner.process.freeze()
    else:
        scene.owner.kill(with_its_host=True)
    waited = await scene.until(lambda: len(owners(scene)) == 1)
    assert LEASE_SECONDS - 1 < waited < LEASE_SECONDS + 1


def owners(scene):
    return set(scene.world.store.leases.owners.values())


async def shards_stay_put(scene, happening):
    before = dict(scene.world.store.leases.owners)
    task = asyncio.create_task(happening)
    while not task.done():
        assert scene.world.store.leases.owners == before
        await asyncio.sleep(0.02)


async def stall_again_and_again(replica):
    for _ in range(5):
        replica.process.freeze()
        await asyncio.sleep(3)
        replica.process.thaw()
        await asyncio.sleep(0.5)


@on_virtual_time
async def test_a_replica_that_its_peer_cannot_reach_keeps_its_shards_even_if_it_slows(scene):
    owner = scene.owner
    owner.is_hidden_from_peers = True
    owner.close_links()
    await shards_stay_put(scene, asyncio.sleep(2))
    await shards_stay_put(scene, stall_again_and_again(owner))


@on_virtual_time
async def test_a_slow_replica_that_takes_a_new_connection_keeps_its_shards(scene):
    owner = scene.owner
    owner.close_links()
    await shards_stay_put(scene, stall_again_and_again(owner))
