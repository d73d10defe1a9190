from paigow_api.v1 import events_pb2 as ev
from paigow_table.domain import commands
from paigow_table.engine import snapshots
from paigow_table.engine.chain import Head
from paigow_table.engine.request_memory import RequestMemory
from tests.support.pure_table import kinds
from tests.tools.audit.made_logs import ANN, BEN, the
from tests.tools.audit.made_tournaments import Tournament


def seated(**asked):
    made = Tournament(**{"rounds": 4, **asked}).enter(ANN, BEN).seat()
    return made.tables[0]


def deals_now(table):
    return kinds(table.do(commands.DealItself(b"nonce"), after_ms=0)) == ["round_dealt"]


def test_it_deals_once_all_are_ready_or_the_wait_is_over():
    table = seated()
    table.do(commands.Ready(ANN, 0))
    assert not deals_now(table)
    table.do(commands.Ready(BEN, 0))
    assert deals_now(table)
    table.finish_round().now_ms += 4999
    assert not deals_now(table)
    table.now_ms += 1
    assert deals_now(table)


def test_an_absent_player_delays_the_table_once_and_can_come_back():
    table = seated().lock()
    table.submit(ANN)
    table.time_out()
    table.do(commands.Ready(ANN, 1))
    assert deals_now(table)
    table.submit(ANN)
    set_by = {
        hand.player_id: hand.set_by for hand in the(table.events, "showdown", 2).showdown.hands
    }
    assert set_by == {ANN: ev.SET_BY_PLAYER, BEN: ev.SET_BY_AWAY}

    table.lock().do(commands.SitOut(BEN, False))
    table.submit(ANN)
    assert table.table.round.yet_to_submit() == [BEN]


def test_to_submit_is_to_be_back():
    table = seated()
    table.do(commands.Stand(BEN))
    table.lock().submit(BEN)
    assert not table.is_away(BEN)


def test_with_everyone_away_it_keeps_its_pace_and_then_closes():
    table = seated(rounds=2).lock()
    table.time_out()
    assert not deals_now(table)
    assert kinds(table.lock().lock().events[-3:]) == ["hand_submitted", "showdown", "table_closed"]


def test_a_voided_round_is_played_again_and_nobody_is_short_of_points():
    table = seated(rounds=30, rounds_per_stage=30).lock()
    table.do(commands.ResetDealer(ev.VOID_CAUSE_RESTORE, "epoch", b"nonce"))
    stored = snapshots.encode(table.table, Head(), RequestMemory())
    assert snapshots.decode(stored).table == table.table
    showdowns = [e.showdown for e in table.play_out().events if e.HasField("showdown")]
    assert [len(showdown.hands) for showdown in showdowns] == [2] * 30
    assert min(hand.stack for showdown in showdowns for hand in showdown.hands) < 0


def test_bots_do_not_hurry_through_the_rounds_of_a_person_who_is_away():
    table = Tournament(rounds=2).enter(ANN).join(BEN, bot=True).pay(BEN).seat().tables[0]
    table.lock().submit(BEN)
    table.time_out()
    table.do(commands.Ready(BEN, 1))
    assert not deals_now(table)
    table.do(commands.SitOut(ANN, False))
    assert deals_now(table)
