"""How long an idle seat is kept from a person who waits, on virtual time."""

import asyncio

import pytest

from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_PLAYER
from paigow_runtime.tokens import Caller
from tests.services.table.engine.scene import ANN, BEN, RULES, on_virtual_time

LIMIT = RULES.idle_seat_ms / 1000
WAITER = Caller(ROLE_PLAYER, "W" * 16)


async def keep_someone_waiting(scene):
    """Fills the table with players who can play, and has Ann sit out while someone waits."""
    others = [Caller(ROLE_PLAYER, letter * 16) for letter in "CDEF"]
    for player in others:
        scene.world.settlement.open_wallet(player.id)
        await scene.send(player, pb.SitRequest(buy_in=1000))
    await scene.send(ANN, pb.SitOutRequest(sitting_out=True))
    await scene.send(WAITER, pb.JoinWaitingListRequest())


async def seconds_until_freed(scene):
    waited = await scene.until(lambda: scene.logged("player_stood"), within=2 * LIMIT)
    (stood,) = (event.player_stood for event in scene.logged("player_stood"))
    assert (stood.player_id, stood.idle) == (ANN.id, True)
    return waited


@on_virtual_time
async def test_the_seat_is_freed_at_the_time_that_watchers_were_shown(scene):
    await keep_someone_waiting(scene)
    await scene.until(lambda: scene.watchers[BEN].view.waiting)
    shown = [seat.idle_until_ms for seat in scene.watchers[BEN].view.seats]
    assert await seconds_until_freed(scene) == pytest.approx(LIMIT, abs=0.3)
    assert 0 <= scene.logged("player_stood")[0].at_ms - shown[0] < 300
    assert not any(shown[1:])


@on_virtual_time
async def test_sitting_in_stops_the_clock_and_does_not_wind_it_back(scene):
    await keep_someone_waiting(scene)
    await asyncio.sleep(LIMIT - 20)
    await scene.send(ANN, pb.SitOutRequest(sitting_out=False))
    await asyncio.sleep(60)
    await scene.send(ANN, pb.SitOutRequest(sitting_out=True))
    assert await seconds_until_freed(scene) == pytest.approx(20, abs=0.3)


@on_virtual_time
async def test_playing_a_round_gives_the_whole_time_back(scene):
    await keep_someone_waiting(scene)
    await asyncio.sleep(LIMIT - 20)
    await scene.send(ANN, pb.SitOutRequest(sitting_out=False))
    await scene.deal()
    await scene.send(ANN, pb.SitOutRequest(sitting_out=True))
    await scene.until(lambda: scene.logged("showdown"), within=LIMIT)
    assert await seconds_until_freed(scene) == pytest.approx(LIMIT, abs=0.3)


@on_virtual_time
async def test_a_clock_that_leaps_takes_no_time_from_an_idle_player(scene):
    await keep_someone_waiting(scene)
    scene.owner.clock_error_ms = RULES.idle_seat_ms
    await scene.send(BEN, pb.TopUpRequest(amount=1))
    assert await seconds_until_freed(scene) == pytest.approx(LIMIT, abs=0.3)


@on_virtual_time
async def test_watchers_are_shown_the_new_time_when_the_clocks_start_again(scene):
    await keep_someone_waiting(scene)
    await scene.until(lambda: scene.watchers[BEN].view.waiting)
    first = scene.watchers[BEN].view.seats[0].idle_until_ms
    scene.owner.clock_error_ms = RULES.idle_seat_ms
    watcher = scene.watchers[BEN]
    await scene.until(lambda: watcher.view.seats[0].idle_until_ms > first, within=LIMIT + 1)
    assert not scene.logged("player_stood")
