"""Tournaments from their first entry to their prizes."""

import asyncio
from collections import Counter

import pytest

from paigow_api import Reason
from paigow_api.bot import Bot, play_tournament
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1 import settlement_pb2 as ledger
from paigow_api.v1 import tournament_pb2 as pb
from paigow_rules import commitment
from tests.support.club import call
from tests.support.playing import cashed_out, logged_events, refused
from tests.support.tournaments import entered, first, play_out, table_of
from tests.support.waiting import eventually

START = 100_000


async def test_everyone_plays_every_round_and_the_fees_become_the_prizes(stack, client, operator):
    options = {"rounds": 5, "rounds_per_stage": 2, "seats": 3, "fee": 101}
    tournament_id, players = await entered(client, operator, 7, **options)
    standings = await play_out(players, tournament_id)

    assert [(each.rounds, each.own_hands) for each in standings] == [(5, 5)] * 7
    assert [each.score for each in standings] == sorted((e.score for e in standings), reverse=True)
    assert sum(each.prize for each in standings) == 707
    prizes = {each.player_id: each.prize for each in standings}
    for player in players:
        balance = await cashed_out(player)
        assert (balance.wallet, balance.rounds) == (START - 101 + prizes[player.id], 0)
        assert (await anext(player.statement())).kind == ledger.ENTRY_KIND_PRIZES

    shown = (await players[0].tournaments.get(tournament_id)).tournament
    assert (shown.phase, shown.stage, shown.stages) == (pb.TOURNAMENT_PHASE_FINISHED, 3, 3)
    assert commitment(shown.seed) == shown.seed_hash
    log = await logged_events(stack, tournament_id)
    stages = [event.stage_seated for event in log if event.HasField("stage_seated")]
    assert [[len(table.players) for table in stage.tables] for stage in stages] == [[3, 2, 2]] * 3
    won = Counter()
    for table in (table for stage in stages for table in stage.tables):
        at_table = await logged_events(stack, table.table_id)
        lock = next(event.round_locked for event in at_table if event.HasField("round_locked"))
        assert (lock.round, len(lock.cutters)) == (1, len(table.players))
        for showdown in (event.showdown for event in at_table if event.HasField("showdown")):
            for hand in showdown.hands:
                won[hand.player_id] += hand.chips / 100 / (len(showdown.hands) - 1) / 5
    assert {each.player_id: each.score for each in standings} == pytest.approx(dict(won))
    assert [
        each.tournament_id async for each in players[0].tournaments.list(mine=True, ended=True)
    ] == [tournament_id]


async def test_a_players_download_has_their_own_hand_in_each_tournament_round(client, operator):
    options = {"rounds": 6, "rounds_per_stage": 1, "seats": 2}
    tournament_id, players = await entered(client, operator, 4, **options)
    standings, player = await play_out(players, tournament_id), players[0]
    pages = [await call(player, "GetMyData")]
    while pages[-1].next_page_token:
        pages.append(await call(player, "GetMyData", page_token=pages[-1].next_page_token))
    assert [len(page.rounds) for page in pages] == [0, 5, 1]
    rounds = {each.round_reference: each.showdown for page in pages for each in page.rounds}
    hands = [hand for showdown in rounds.values() for hand in showdown.hands]
    assert [hand.player_id for hand in hands] == [player.id] * 6
    assert not any(showdown.seed for showdown in rounds.values())
    (score,) = (each.score for each in standings if each.player_id == player.id)
    assert sum(hand.chips for hand in hands) / 600 == pytest.approx(score)


async def test_anyone_watches_a_public_table_and_nobody_else_sits_or_deals(client, operator):
    tournament_id, players = await entered(client, operator, 2, rounds=1, time_limit=600)
    table, visitor = await table_of(players[0], tournament_id), await client.guest("Visitor")
    async with visitor.table(table.id) as watched:
        assert not watched.view.rules.hints
        for attempt in (watched.sit(), watched.join_waiting_list(), table.deal(), table.top_up(5)):
            with refused(Reason.TOURNAMENT_TABLE):
                await attempt
        with refused(Reason.TOURNAMENT_TABLE):
            await call(operator, "CloseTable", table_id=table.id)
        with refused(Reason.TOURNAMENT_STARTED):
            await visitor.tournaments.enter(tournament_id)
        with refused(Reason.TABLE_NOT_FOUND):
            await visitor.table(tournament_id).fetch()

        async def is_in_directory():
            return (await players[0].my_tables()).seated

        await eventually(is_in_directory)
        assert (await players[0].my_tables()).tournament_ids == [tournament_id]
        assert table.id not in [each.table_id async for each in visitor.tables()]
        await play_out(players, tournament_id)
        assert [len(round.hands) async for update in watched for round in update.rounds] == [2]
    assert await players[0].my_tables() == type(await players[0].my_tables())()


async def test_one_who_leaves_or_is_banned_takes_no_place_and_is_not_seated_again(client, operator):
    options = {"rounds": 2, "rounds_per_stage": 1, "fee": 10, "time_limit": 600}
    tournament_id, players = await entered(client, operator, 4, prize_percents=[100], **options)
    leaver, banned, *staying = players
    table = await table_of(leaver, tournament_id)
    await leaver.tournaments.leave(tournament_id)
    await call(operator, "SetBan", player_id=banned.id, banned=True)
    await call(operator, "RemovePlayer", player_id=banned.id, table_id=table.id)
    with refused(Reason.TOURNAMENT_STARTED):
        await leaver.tournaments.enter(tournament_id)

    standings = await play_out(staying, tournament_id)
    assert [(each.left, each.rounds) for each in standings] == [(False, 2)] * 2 + [(True, 1)] * 2
    assert [each.place for each in standings[2:]] == [0, 0]
    assert sum(each.prize for each in standings[:2]) == 40
    assert (await cashed_out(leaver)).wallet == START - 10


async def test_by_accuracy_an_absent_entrant_loses_a_bet_a_hand_and_the_prize(client, operator):
    options = {"rounds": 3, "scoring": "accuracy", "fee": 10, "time_limit": 600}
    tournament_id, (present, absent) = await entered(client, operator, 2, **options)
    await (await table_of(absent, tournament_id)).sit_out()
    best, last = await play_out([present], tournament_id)
    assert (best.player_id, best.place, best.prize, best.own_hands) == (present.id, 1, 20, 3)
    assert 0 <= best.score < 1
    assert (last.place, last.prize, last.score, last.away) == (0, 0, 1.0, True)


async def test_a_tournament_that_nobody_plays_returns_its_fees(client, operator):
    tournament_id, players = await entered(client, operator, 2, rounds=3, fee=7, time_limit=1)
    ended = await first(players[0], tournament_id, lambda update: update.tournament.ended_at_ms)
    assert ended.tournament.cancelled == events.CANCELLATION_NOBODY_PLACED
    assert [(await cashed_out(player)).wallet for player in players] == [START] * 2


async def test_staff_cancel_in_mid_round_and_every_fee_comes_back(client, operator, moderator):
    tournament_id, players = await entered(client, operator, 2, fee=500, time_limit=600)
    playing = asyncio.create_task(play_tournament(players[0], tournament_id))
    async with await table_of(players[1], tournament_id) as table:
        await table.ready()
        await table.until(lambda: table.must_submit)
        for _ in range(2):
            ended = await moderator.tournaments.cancel(tournament_id, "a power cut")
        assert ended.cancelled == events.CANCELLATION_BY_STAFF
        assert [(await cashed_out(player)).wallet for player in players] == [START] * 2
    await asyncio.gather(playing, Bot(players[1], players[1].table(table.id)).play())
    kinds = [line.kind async for line in players[0].statement()]
    assert kinds.count(ledger.ENTRY_KIND_FEES_RETURNED) == 1
    acts = await call(operator, "ListLobbyActs", query={"subject": tournament_id})
    assert [(act.kind, act.reason) for act in acts.page.acts] == [
        ("cancel", "a power cut"),
        ("tournament", ""),
    ]


async def test_maintenance_holds_the_deal_and_nobody_is_marked_away(client, operator):
    await call(operator, "SetMaintenance", on=True)
    try:
        tournament_id, players = await entered(client, operator, 2, rounds=1, time_limit=600)
        tables = [await table_of(player, tournament_id) for player in players]
        for table in tables:
            await table.ready()
        async with tables[0] as watched:
            with pytest.raises(TimeoutError):
                async with asyncio.timeout(1):
                    await watched.until(lambda: watched.view.round or watched.view.locked_round)
    finally:
        await call(operator, "SetMaintenance", on=False)
    assert [each.own_hands for each in await play_out(players, tournament_id)] == [1, 1]
