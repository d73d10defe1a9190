"""The cut: a round is locked first, and only then do players reveal their shares."""

from functools import reduce

import pytest

from paigow_api import Reason
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import VOID_CAUSE_LOST_KEY, Event
from paigow_rules import commitment, cut_commitment, deal
from paigow_table.domain import commands
from paigow_table.domain.evolve import evolve
from paigow_table.domain.state import Table
from paigow_table.engine import snapshots
from paigow_table.engine.request_memory import RequestMemory
from paigow_table.engine.watching.views import redact, table_view
from tests.support.playing import refused
from tests.support.pure_table import PureTable, kinds


def share(player, number=1):
    return f"{player} {number}".encode().ljust(32)


def lock(table, dealer="ann"):
    return table.do(commands.Deal(dealer, b"", takes_cuts=True))[0].round_locked


def cut(table, *players, after=0):
    """Lets time pass, and offers these players' shares, each with the next one's commitment."""
    table.now += round(after * 1000)
    number = table.state.lock.number
    shares = {
        player: commands.Share(share(player, number), cut_commitment(share(player, number + 1)))
        for player in players
    }
    return table.do(commands.FinishCut(number, shares, b"nonce %d" % number))


@pytest.fixture
def table():
    table = PureTable(no_waits=True)
    for seat, player in ((3, "cat"), (1, "ann"), (2, "bob")):
        table.sit(player, seat, cut_commitment=cut_commitment(share(player)))
    return table


def test_the_first_round_is_shuffled_with_every_share_in_seat_order(table):
    locked = lock(table)
    assert kinds(cut(table, "cat", "bob", "ann")) == ["round_dealt"]
    showdown = table.finish()
    values = [share("ann"), share("bob"), share("cat")]
    assert [each.value for each in showdown.entropy] == values
    assert commitment(showdown.seed) == locked.seed_hash
    assert showdown.hands[0].cards == [card.name for card in deal(showdown.seed, values, 3)[0]]


def test_a_lock_changes_nothing_that_an_older_client_relies_on(table):
    before = table_view(table.state)
    lock(table)
    during = table_view(table.state)
    for field in ("round", "phase", "seed_hash", "next_seed_hash", "enough_players"):
        assert getattr(during, field) == getattr(before, field)
    assert (during.locked_round, during.phase) == (1, pb.PHASE_BETWEEN_ROUNDS)


def test_an_older_clients_value_is_in_the_lock_and_goes_first_into_the_shuffle(table):
    old = b"o" * 32
    table.sit("old", entropy_commitment=commitment(old))
    assert [each.player_id for each in lock(table).cutters] == ["ann", "bob", "cat"]
    cut(table, "ann", "bob", "cat")
    table.submit("old", entropy=old)
    table.finish()
    assert [each.value for each in lock(table).entropy] == [old]
    cut(table, "ann", "bob", "cat")
    assert [each.player_id for each in table.finish().entropy] == ["old", "ann", "bob", "cat"]


def test_with_no_commitment_in_the_line_up_deal_deals_at_once(table):
    table.seat("old", "older")
    for player in ("ann", "bob", "cat"):
        table.do(commands.SitOut(player, True))
    assert kinds(table.do(commands.Deal("old", b"", takes_cuts=True))) == ["round_dealt"]


def test_commitments_outlast_a_round_that_is_dealt_while_the_cut_is_off(table):
    table.play("ann")
    assert lock(table).cutters[0].commitment == cut_commitment(share("ann"))


def test_submit_neither_reveals_a_share_nor_clears_its_commitment(table):
    lock(table)
    cut(table, "ann", "bob", "cat")
    with refused(Reason.ENTROPY_MISMATCH):
        table.submit("ann", entropy=share("ann", 2))
    table.submit("ann")
    assert table.state.seats["ann"].cut_commitment == cut_commitment(share("ann", 2))


def test_a_share_that_was_not_committed_to_deals_nothing(table):
    lock(table)
    shares = dict.fromkeys(("ann", "bob", "cat"), commands.Share(share("ann")))
    with refused(Reason.ENTROPY_MISMATCH):
        table.do(commands.FinishCut(1, shares, b""))


def test_a_silent_player_is_waited_for_two_seconds_and_then_not_at_all(table):
    lock(table)
    assert cut(table, "ann", "cat", after=1.999) == []
    assert cut(table, "ann", "cat", after=0.001)[0].round_dealt.cut.missed == ["bob"]
    table.finish()
    assert [each.player_id for each in lock(table).cutters] == ["ann", "cat"]


def test_one_who_commits_and_never_cuts_is_not_waited_for_in_full_twice_running(table):
    waits = []
    for number in range(1, 5):
        table.do(commands.CommitToCut("bob", cut_commitment(share("bob", number))))
        waits.append(lock(table).cutters[1].wait_ms)
        assert cut(table, "ann", "cat", after=waits[-1] / 1000)
        table.finish()
    assert waits == [2000, 250, 2000, 250]


def test_a_table_that_opened_before_there_was_a_cut_waits_the_default(table):
    table.state.rules.cut_wait_ms = 0
    assert lock(table).cutters[0].wait_ms == 2000


def test_after_downtime_every_cutter_has_five_seconds(table):
    lock(table)
    table.now += 60_000
    table.do(commands.RestartClocks())
    assert cut(table, "ann", after=4.999) == []
    assert cut(table, "ann", after=0.001)


def test_a_lock_binds_its_players_and_its_bet(table):
    locked = lock(table)
    for command in (commands.SetBet("ann", 20), commands.Deal("bob", b"", takes_cuts=True)):
        with refused(Reason.ROUND_IN_PROGRESS):
            table.do(command)
    table.do(commands.SitOut("bob", True))
    table.sit("dan", cut_commitment=cut_commitment(share("dan")))
    assert kinds(table.do(commands.Stand("cat"))) == ["leave_requested"]
    dealt, set_for_the_leaver = cut(table, "ann", "bob", "cat")
    assert dealt.round_dealt.players == locked.players
    assert set_for_the_leaver.hand_submitted.player_id == "cat"
    assert len(table.finish().hands) == 3
    assert "cat" not in table.state.seats


def test_a_closing_table_plays_out_its_locked_round(table):
    lock(table)
    assert kinds(table.do(commands.Close())) == ["closing_began"]
    cut(table, "ann", "bob", "cat")
    table.finish()
    assert table.state.closed


def test_a_voided_lock_uses_up_its_number_and_every_commitment(table):
    lock(table)
    voided, reset = table.do(commands.ResetDealer(VOID_CAUSE_LOST_KEY, "epoch", b"again"))
    assert (voided.round_voided.round, reset.dealer_reset.next_seed.round) == (1, 2)
    assert table.do(commands.Deal("ann", b"", takes_cuts=True))[0].round_dealt.round == 2


def test_a_locked_table_comes_back_the_same_from_its_log_and_its_snapshot(table):
    lock(table)
    state, head = table.state, table.log[-1].head
    assert reduce(evolve, (logged.event for logged in table.log), Table(state.id)) == state
    assert snapshots.decode(snapshots.encode(state, head, RequestMemory())).table == state


def test_watchers_learn_who_cut_and_not_with_what(table):
    lock(table)
    shown = Event.FromString(cut(table, "ann", "bob", "cat")[0].SerializeToString())
    redact(shown)
    assert [each.player_id for each in shown.round_dealt.cut.shares] == ["ann", "bob", "cat"]
    assert share("ann") not in shown.SerializeToString()
