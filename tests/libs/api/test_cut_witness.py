"""What a client answers and reports, fed by hand with a pure table's updates."""

import pytest

from paigow_api import CutProblem
from paigow_api.cut.witness import CutWitness
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import VOID_CAUSE_LOST_KEY
from paigow_rules import cut_commitment
from paigow_runtime.keys import Keyring
from paigow_table.domain import commands
from paigow_table.engine.receipts import ReceiptSigner
from paigow_table.engine.watching.views import explained_round, own_hand, table_view
from tests.support.pure_table import DEALER, PureTable

KEYS = Keyring("key", {"key": b"r" * 32})


class Seat:
    """Ann's client, at a table with a player who does not cut."""

    def __init__(self):
        self.table, self.reports, self.epoch = PureTable(no_waits=True), [], "first"
        self.witness = CutWitness(self.table.state.id, "ann", self.reports.append)
        self.table.sit("ann", cut_commitment=self.witness.commit())
        self.table.sit("bob")
        self.witness.player_sat()
        assert self.see(begins=True) is None

    @property
    def problems(self):
        return [report.problem for report in self.reports]

    def update(self, *, begins=False, takes_cuts=True):
        state, signer = self.table.state, ReceiptSigner(KEYS, self.epoch)
        view = table_view(state, takes_cuts=takes_cuts)
        update = pb.WatchTableResponse(view=view, epoch=self.epoch * begins)
        if state.round:
            update.hand.CopyFrom(own_hand(state, "ann", DEALER, with_splits=False))
        if state.lock:
            update.lock.CopyFrom(signer.receipt(self.table.log[state.lock.seq - 1].encoded))
        return update

    def see(self, update=None, **options):
        answer = self.witness.see(update or self.update(**options), KEYS.public().keys)
        return answer or self.witness.commitment_due()

    def lock(self):
        self.table.do(commands.Deal("bob", b"", takes_cuts=True))
        return self.see()

    def play_out(self, cut, next_commitment=None):
        share = commands.Share(cut.share, next_commitment or cut.next_commitment)
        self.table.do(commands.FinishCut(cut.round, {"ann": share}, b"%d" % cut.round))
        self.table.finish()
        return explained_round(self.table.log[-1], ReceiptSigner(KEYS, self.epoch))


@pytest.fixture
def seat():
    return Seat()


def test_a_lock_is_answered_again_only_on_a_new_watch_and_with_the_same_share(seat):
    answer = seat.lock()
    assert (seat.see(), seat.see(begins=True), seat.reports) == (None, answer, [])


def test_a_showdown_that_was_missed_is_asked_for_and_checked(seat):
    round = seat.play_out(seat.lock())
    seat.see(begins=True)
    assert seat.witness.missed_showdowns() == [1]
    round.showdown.hands[0].chips += 1
    seat.witness.records.settle(1, round)
    assert (seat.problems, seat.witness.missed_showdowns()) == ([CutProblem.WRONG_DEAL], [])


def test_other_cards_than_the_showdown_has_are_reported(seat):
    round = seat.play_out(seat.lock())
    update = seat.update()
    update.hand.round, update.hand.cards[:] = 1, round.showdown.hands[1].cards
    update.rounds.append(round)
    seat.see(update)
    assert "given other cards" in str(*seat.reports)


def test_an_update_from_a_watch_that_lags_accuses_nobody(seat):
    before = seat.update()
    answer, during = seat.lock(), seat.update()
    assert seat.see(before) is None
    seat.witness.records.settle(1, seat.play_out(answer))
    seat.see()
    assert (seat.see(during), seat.reports) == (None, [])


def test_a_share_answers_only_one_lock_though_the_server_keeps_its_commitment(seat):
    answer = seat.lock()
    seat.witness.records.settle(
        1, seat.play_out(answer, next_commitment=cut_commitment(answer.share))
    )
    assert seat.lock() is None
    assert "revealed before" in str(*seat.reports)
    assert seat.reports[0].accuses


def test_a_lock_of_another_epoch_is_refused(seat):
    seat.epoch = "second"
    assert (seat.lock(), seat.problems) == (None, [CutProblem.BAD_LOCK])


def test_a_round_that_a_restore_lost_is_reported_without_blame_and_may_be_locked_again(seat):
    backup = seat.table.state, seat.table.log[:]
    first = seat.lock()
    (seat.table.state, seat.table.log), seat.epoch = backup, "second"
    seat.table.do(commands.ResetDealer(VOID_CAUSE_LOST_KEY, seat.epoch, b"again"))
    seat.table.do(commands.CommitToCut("ann", seat.see(begins=True).next_commitment))
    second = seat.lock()
    assert (second.round, second.share != first.share) == (1, True)
    assert [(report.problem, report.accuses) for report in seat.reports] == [
        (CutProblem.VOIDED, False)
    ]


def test_another_devices_commitment_is_replaced_only_once_the_player_acts_here(seat):
    seat.table.do(commands.CommitToCut("ann", b"e" * 32))
    assert seat.see() is None
    seat.witness.player_acted()
    assert seat.see().next_commitment
    assert seat.see() is None


def test_a_server_that_has_the_cut_off_is_sent_nothing_and_the_round_is_reported_so(seat):
    seat.table.do(commands.ResetDealer(VOID_CAUSE_LOST_KEY, seat.epoch, b"again"))
    seat.table.deal("bob")
    assert (seat.see(takes_cuts=False), seat.problems) == (None, [CutProblem.CUT_OFF])


def test_a_client_whose_shares_keep_missing_stops_slowing_its_table(seat):
    locked = []
    for number in range(1, 21):
        seat.table.do(commands.Deal("bob", b"%d" % number, takes_cuts=True))
        if seat.table.state.lock:
            locked.append(number)
            seat.table.now += 2000
            seat.table.do(commands.FinishCut(number, {}, b"%d" % number))
        update = seat.update()
        update.events.append(seat.table.log[-1].event)
        if cut := seat.see(update):
            seat.table.do(commands.CommitToCut("ann", cut.next_commitment))
        seat.table.finish()
    assert locked == [1, 2, 19]
    assert seat.problems == [CutProblem.LEFT_OUT] * 20
