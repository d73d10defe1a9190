"""What a replica does about deadlines, retries, hand-overs and late commits, on virtual time."""

import asyncio
from functools import partial

import pytest

from paigow_api import Reason, Refusal
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.internal_pb2 import OpenTableRequest
from paigow_runtime.archive.reader import SILENCE_SECONDS
from paigow_runtime.clock import Clock
from paigow_runtime.outages import Outage
from paigow_runtime.shards import shard_of
from paigow_table.domain import commands
from paigow_table.domain.dealer import Dealer
from paigow_table.engine.cashier import BUY_IN_SECONDS
from paigow_table.engine.dealer_resets import reset_dealers
from paigow_table.engine.tables import COMPARE_SECONDS
from paigow_table.engine.watching.watchers import EVENTS_KEPT
from tests.services.table.engine.scene import ANN, BEN, RULES, TABLE, on_virtual_time
from tests.support.pure_table import PureTable

TIME_LIMIT, ABSENCE = RULES.time_limit_ms / 1000, RULES.absence_ms / 1000


async def seconds_until_showdown(scene):
    return await scene.until(lambda: scene.logged("showdown"), within=3 * TIME_LIMIT)


@on_virtual_time
async def test_hands_are_set_at_the_time_limit(scene):
    await scene.deal()
    assert await seconds_until_showdown(scene) == pytest.approx(TIME_LIMIT, abs=0.3)


@on_virtual_time
async def test_only_a_player_who_stops_watching_is_stood_up_for_absence(scene):
    scene.watchers[BEN].stop()
    waited = await scene.until(lambda: scene.logged("player_stood"), within=2 * ABSENCE)
    assert waited == pytest.approx(ABSENCE, abs=0.3)
    assert [event.player_stood.player_id for event in scene.logged("player_stood")] == [BEN.id]


@on_virtual_time
async def test_a_clock_that_leaps_during_the_deals_commit_takes_no_time_from_the_players(scene):
    dealing = asyncio.create_task(scene.send(ANN, pb.DealRequest()))
    while not scene.logged("round_dealt"):
        await asyncio.sleep(0.0001)
    scene.owner.clock_error_ms = RULES.time_limit_ms - 5000
    await dealing
    assert await seconds_until_showdown(scene) >= TIME_LIMIT


@on_virtual_time
async def test_a_clock_that_steps_back_and_forth_makes_nobody_absent(scene):
    await asyncio.sleep(ABSENCE - 10)
    scene.owner.clock_error_ms = -2 * RULES.absence_ms
    scene.watchers[BEN].stop()
    await asyncio.sleep(1)
    scene.owner.clock_error_ms = 0
    await asyncio.sleep(ABSENCE - 10)
    assert not scene.logged("player_stood")


@pytest.mark.parametrize(("ending", "pause"), [("terminate", 1.5), ("kill", 1.5)])
@on_virtual_time
async def test_another_replica_takes_over_and_gives_the_full_time_again(scene, ending, pause):
    await scene.deal()
    await asyncio.sleep(TIME_LIMIT - 1)
    if ending == "kill":
        scene.owner.kill()
    else:
        scene.world.loop.outside.start(scene.owner.terminate())
    await scene.until(lambda: scene.logged("clocks_restarted"), within=pause)
    assert await seconds_until_showdown(scene) == pytest.approx(TIME_LIMIT, abs=0.3)


@on_virtual_time
async def test_an_idle_table_notices_a_commit_that_landed_after_it_was_loaded(scene):
    late = events.Event(table_id=TABLE, seq=len(scene.history.events) + 1, version=1)
    late.at_ms, late.bet_set.bet = scene.world.now_ms(), 35
    await scene.commit_behind_the_owners_back(TABLE, [late])
    await scene.until(lambda: scene.watchers[BEN].view.bet == 35, within=COMPARE_SECONDS + 1)
    await scene.until(lambda: scene.world.settlement.cursors[TABLE] == late.seq)


@on_virtual_time
async def test_a_table_whose_opening_landed_late_is_loaded_and_published_unasked(scene):
    await scene.commit_behind_the_owners_back("1ATE0000", [PureTable("1ATE0000").log[0].event])
    await scene.until(lambda: scene.world.settlement.cursors["1ATE0000"], COMPARE_SECONDS + 2)


@on_virtual_time
async def test_tables_that_wait_for_a_silent_archive_hold_up_no_other_and_load_later(scene):
    waiting = {f"0AD0000{number}" for number in range(10)}
    is_silent, cursors = True, scene.world.settlement.cursors

    async def read_if_kept(read, table_id, *rest):
        if is_silent and table_id in waiting:
            await asyncio.sleep(2 * SILENCE_SECONDS)
            raise Refusal(Reason.UNAVAILABLE, "the archive cannot be read just now")
        return await read(table_id, *rest)

    for replica in scene.world.replicas.values():
        log = replica.link.store.log
        log.read = partial(read_if_kept, log.read)
    for table_id in [*sorted(waiting), "1ATE0000"]:
        await scene.commit_behind_the_owners_back(table_id, [PureTable(table_id).log[0].event])
    await scene.until(lambda: cursors["1ATE0000"], COMPARE_SECONDS + 3)
    await asyncio.sleep(4 * COMPARE_SECONDS)
    is_silent = False

    def loaded():
        return sum(each.service.tables.describe().tables for each in scene.world.replicas.values())

    await scene.until(lambda: loaded() == len(waiting) + 2, 3 * COMPARE_SECONDS)


@on_virtual_time
async def test_a_broken_log_is_reported_once(scene):
    opened = PureTable("BR0KEN00").log[0].event
    await scene.commit_behind_the_owners_back("BR0KEN00", [opened, opened])
    errors, scene.world.loop.errors = scene.world.loop.errors, []
    await asyncio.sleep(4 * COMPARE_SECONDS)
    assert [str(error) for error in errors] == ["a replica logged an error: cannot load a table"]


@pytest.mark.parametrize("rounds_before", [0, 1])
@on_virtual_time
async def test_a_submit_is_still_acknowledged_on_retry_after_its_round_was_voided(
    scene, rounds_before
):
    for _ in range(rounds_before):
        await scene.deal()
        for player in (ANN, BEN):
            await scene.send(player, scene.house_way(player))
    await scene.deal()
    await scene.send(ANN, submit := scene.house_way(ANN))
    world = scene.world
    async with world.stopped(1):
        dealer = Dealer(world.dealer_keys.keys, world.dealer_keys.current_id)
        clock, cause = Clock(world.now_ms), events.VOID_CAUSE_RESTORE
        await reset_dealers(world.store, dealer, clock, world.new_nonce, cause)
    assert (await scene.send(ANN, submit)).seq >= scene.logged("round_voided")[0].seq


@on_virtual_time
async def test_a_retry_with_other_cards_is_refused_during_the_round_and_after(scene):
    await scene.deal()
    await scene.send(ANN, submit := scene.house_way(ANN))
    submit.low[:] = sorted(set(scene.watchers[ANN].hand.cards) - set(submit.low))[:2]
    for _ in range(2):
        with pytest.raises(Refusal) as refused:
            await scene.send(ANN, submit)
        assert refused.value.reason is Reason.REQUEST_ID_REUSED
        await seconds_until_showdown(scene)


@on_virtual_time
async def test_an_outage_during_a_load_whose_caller_has_left_is_no_fault(scene):
    owner = scene.owner
    owner.link.is_cut = True
    caller = owner.process.start(owner.service.tables.get("0THER000"))
    await asyncio.sleep(0)
    caller.cancel()
    await asyncio.sleep(1)
    assert caller.cancelled() and not owner.service.tables.describe().loading


@on_virtual_time
async def test_a_top_up_is_cancelled_when_settlement_stays_away(scene):
    scene.world.settlement.is_down = True
    request = pb.TopUpRequest(table_id=TABLE, request_id="once", amount=5)
    with pytest.raises(Refusal) as refused:
        await scene.world.gateways.call_once(request, ANN)
    assert refused.value.reason is Reason.UNAVAILABLE
    reserved, (cancelled,) = scene.logged("buy_in_reserved")[-1], scene.logged("buy_in_cancelled")
    assert BUY_IN_SECONDS - 1.1 < (cancelled.at_ms - reserved.at_ms) / 1000 <= BUY_IN_SECONDS + 0.1


async def move_on(table, events):
    for step in range(events):
        await table.run(commands.SetBet(ANN.id, 11 + step % 2))


@on_virtual_time
async def test_a_watch_resumes_from_memory_if_it_missed_little_and_else_from_the_log(scene):
    service, log = scene.owner.service, scene.owner.link.store.log
    table, read, reads = await service.tables.get(TABLE), log.read, []
    await move_on(table, EVENTS_KEPT + 5)
    log.read = lambda *asked: reads.append(asked) or read(*asked)
    for missed in (0, 1, EVENTS_KEPT, EVENTS_KEPT + 1):
        assert not reads
        request = pb.WatchTableRequest(table_id=TABLE, after_seq=table.state.seq - missed)
        first = await anext(service.public.watch_table(request, ANN))
        logged = scene.history.catch_up().public[request.after_seq :]
        assert pb.WatchTableResponse.FromString(first).events[:] == logged
    assert reads


@on_virtual_time
async def test_a_watch_that_cannot_read_its_past_while_the_table_closes_is_told_so(scene):
    owner, log = scene.owner, scene.owner.link.store.log
    table = await owner.service.tables.get(TABLE)

    async def close_and_fail(*_):
        await table.run(commands.Close())
        raise Outage("the store is away")

    log.read = close_and_fail
    await move_on(table, EVENTS_KEPT)
    request = pb.WatchTableRequest(table_id=TABLE, after_seq=1)
    with pytest.raises(Refusal) as refused:
        async with asyncio.timeout(10):
            await anext(owner.service.public.watch_table(request, ANN))
    assert refused.value.reason is Reason.UNAVAILABLE


@on_virtual_time
async def test_a_table_that_opened_while_it_was_being_looked_for_is_not_said_to_be_missing(scene):
    log, tables = scene.owner.link.store.log, scene.owner.service.tables
    table_id = next(id for id in map("{:08}".format, range(999)) if shard_of(id) == shard_of(TABLE))
    read = log.read

    async def read_and_then_open(*arguments):
        log.read, nothing = read, await read(*arguments)
        await scene.commit_behind_the_owners_back(table_id, [PureTable(table_id).log[0].event])
        return nothing

    log.read = read_and_then_open
    with pytest.raises(Outage):
        await tables.get(table_id)
    assert (await tables.get(table_id)).state.seq == 1


@on_virtual_time
async def test_a_guest_whom_an_earlier_owner_admitted_is_not_turned_away(scene):
    call, table_id = scene.world.gateways.call, "PR1VATE0"
    await call(OpenTableRequest(table_id=table_id, rules=RULES, private=True))
    await asyncio.sleep(1)
    admitted = events.Event(table_id=table_id, seq=2, version=1, at_ms=scene.world.now_ms())
    admitted.player_admitted.player_id = ANN.id
    await scene.commit_behind_the_owners_back(table_id, [admitted])
    assert (await call(pb.GetTableRequest(table_id=table_id), ANN)).view.private
    with pytest.raises(Refusal) as refused:
        await call(pb.GetTableRequest(table_id=table_id), BEN)
    assert refused.value.reason is Reason.TABLE_NOT_FOUND
