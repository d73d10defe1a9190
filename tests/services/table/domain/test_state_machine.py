"""Drives the pure table, and the ledger's entries beside it, through every command."""

import contextlib
from collections import Counter
from functools import reduce

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from paigow_api import Reason, Refusal
from paigow_api.v1.events_pb2 import VOID_CAUSE_LOST_KEY, VOID_CAUSE_RESTORE
from paigow_rules import LOW_POSITIONS, commitment
from paigow_settlement.domain import entries
from paigow_settlement.store.projection import LedgerProjection
from paigow_table.domain import commands
from paigow_table.domain.evolve import evolve
from paigow_table.domain.state import Table
from paigow_table.engine import snapshots
from paigow_table.engine.request_memory import RequestMemory
from paigow_table.engine.watching.views import table_view
from tests.support.pure_table import PureTable

PLAYERS = ["ann", "bob", "cat", "bot1", "bot2"]
WALLET = 3000
players = st.sampled_from(PLAYERS)
chips = st.sampled_from([0, 40, 700])


class TableAndLedger(RuleBasedStateMachine):
    @initialize(seats=st.integers(2, 4), no_waits=st.booleans())
    def open(self, seats, no_waits):
        self.table = PureTable(seats=seats, no_waits=no_waits)
        self.balances = Counter({(player, "wallet"): WALLET for player in PLAYERS})
        self.escrowed = {}
        self.entropy = {b"": b""}
        self.revealed = []
        for player in PLAYERS[:2]:
            self.sit(player, 0, 700, at_once=True)

    def attempt(self, command):
        with contextlib.suppress(Refusal):
            for event in self.table.do(command):
                assert LedgerProjection().objection(event) is None
                self.follow_entropy(event)
                refund = self.escrowed.get(event.buy_in_cancelled.buy_in, 0)
                if entry := entries.of_event(event, refund):
                    self.post(entry)

    def commit_to_entropy(self):
        value = len(self.entropy).to_bytes(32)
        self.entropy[commitment(value)] = value
        return commitment(value)

    def follow_entropy(self, event):
        """What is revealed in one round shuffles the next, unless the dealer is reset between."""
        if event.hand_submitted.entropy:
            self.revealed.append(event.hand_submitted.entropy)
        elif event.HasField("dealer_reset"):
            self.revealed = []
        elif event.HasField("round_dealt"):
            self.shuffled_with, self.revealed = self.revealed, []
        elif event.HasField("showdown"):
            assert [each.value for each in event.showdown.entropy] == self.shuffled_with

    def post(self, entry):
        assert sum(posting.amount for posting in entry.postings) == 0
        for player, account, amount in entry.postings:
            self.balances[player, account] += amount

    @rule(player=players, seat=st.integers(0, 2), amount=chips, at_once=st.booleans())
    def sit(self, player, seat, amount, at_once):
        self.attempt(
            commands.Sit(player, player.startswith("bot"), seat, amount, self.commit_to_entropy())
        )
        if at_once:
            self.answer_buy_in(player, answer_lost=False)

    @rule(player=players, amount=chips)
    def top_up(self, player, amount):
        self.attempt(commands.TopUp(player, amount))

    @rule(player=players, answer_lost=st.booleans())
    def answer_buy_in(self, player, answer_lost):
        seat = self.table.state.seats.get(player)
        if seat is None or seat.buy_in is None:
            return
        id, amount, or_less = seat.buy_in
        wallet = self.balances[player, "wallet"]
        amount = min(amount, wallet) if or_less else amount
        outcome = Reason.NOT_ENOUGH_CHIPS
        if 0 < amount <= wallet:
            self.escrowed[id] = amount
            self.post(entries.buy_in(self.table.state.id, id, player, amount, 0))
            outcome = Reason.UNAVAILABLE if answer_lost else amount
        self.attempt(commands.FinishBuyIn(player, id, outcome))

    @rule(
        player=players,
        command=st.sampled_from([commands.Stand, commands.LeaveWaitingList, commands.Remove]),
    )
    def leave(self, player, command):
        self.attempt(command(player))

    @precondition(lambda self: self.table.state.seq > 25)  # Or few tables would live to play.
    @rule()
    def close(self):
        self.attempt(commands.Close())

    @rule(player=players)
    def wait_for_a_seat(self, player):
        self.attempt(commands.JoinWaitingList(player, player.startswith("bot")))

    @rule(player=players, out=st.booleans())
    def sit_out(self, player, out):
        self.attempt(commands.SitOut(player, out))

    @rule(player=players, bet=st.sampled_from([5, 10, 100]))
    def set_bet(self, player, bet):
        self.attempt(commands.SetBet(player, bet))

    @rule(player=players)
    def ready(self, player):
        self.attempt(commands.Ready(player, self.table.state.rounds_dealt))

    @rule(player=players)
    def admit(self, player):
        self.attempt(commands.Admit(player))

    @rule(nonce=st.binary(max_size=2))
    def deal(self, nonce):
        for player in list(self.table.state.seats):
            self.attempt(commands.Deal(player, nonce))

    @precondition(lambda self: self.table.state.round)
    @rule(positions=st.sampled_from(LOW_POSITIONS), everyone=st.booleans(), reveal=st.booleans())
    def submit(self, positions, everyone, reveal):
        round = self.table.state.round
        for player in round.yet_to_submit()[: None if everyone else 1]:
            low = tuple(self.table.cards(player)[position] for position in positions)
            value = self.entropy[self.table.state.seats[player].entropy_commitment] * reveal
            self.attempt(
                commands.Submit(player, round.number, low, (), value, self.commit_to_entropy())
            )

    @rule(cause=st.sampled_from([VOID_CAUSE_LOST_KEY, VOID_CAUSE_RESTORE]))
    def reset_dealer(self, cause):
        before = self.table.state
        self.attempt(commands.ResetDealer(cause, "epoch", b"reset %d" % before.seq))
        assert self.table.state.round is None
        assert before.closed or self.table.state.next_seed != before.next_seed

    @rule(seconds=st.sampled_from([1, 5, 20, 60, 300]), absent=st.frozensets(players, max_size=1))
    def time_passes(self, seconds, absent):
        self.table.now += seconds * 1000
        self.attempt(commands.Tick(absent, idle=frozenset(self.table.state.seats)))
        deadline = self.table.state.next_deadline_ms()
        assert deadline is None or deadline > self.table.now

    @rule()
    def restart(self):
        state, head = self.table.state, self.table.log[-1].head
        assert snapshots.decode(snapshots.encode(state, head, RequestMemory())).table == state
        assert reduce(evolve, (logged.event for logged in self.table.log), Table(state.id)) == state
        self.attempt(commands.RestartClocks())

    @invariant()
    def every_chip_is_accounted_for(self):
        seats = self.table.state.seats
        assert sum(self.balances.values()) == WALLET * len(PLAYERS)
        assert min(self.balances.values()) >= 0
        for player in PLAYERS:
            assert self.balances[player, "stack"] == (seats[player].stack if player in seats else 0)
            assert self.balances[player, "escrow"] == 0

    @invariant()
    def the_seating_is_lawful(self):
        state = self.table.state
        held = [seat.number for seat in state.seats.values()]
        held += [waiter.offered_seat for waiter in state.waiting.values() if waiter.offered_seat]
        assert len(held) == len(set(held))
        assert not state.seats.keys() & state.waiting.keys()
        assert not (state.people() and table_view(state).seats[0].bot)
        for waiter in state.waiting.values():
            assert waiter.offered_seat or not state.seats_open_to(bot=waiter.bot)

    @invariant()
    def no_round_is_stuck(self):
        state = self.table.state
        if state.closing and not state.closed:
            assert state.round or any(seat.buy_in for seat in state.seats.values())
        if round := self.table.state.round:
            assert round.yet_to_submit()
            assert round.players.keys() <= self.table.state.seats.keys()


TestTableAndLedger = TableAndLedger.TestCase
TestTableAndLedger.settings = settings(max_examples=150, stateful_step_count=60)
