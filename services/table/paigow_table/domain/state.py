"""What is true of a table after some events. Nothing here is ever changed in place."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from paigow_api.conversions import pay_table_of
from paigow_api.errors import Reason, Refusal
from paigow_api.log import DEFAULT_CUT_WAIT_MS, DEFAULT_IDLE_SEAT_MS
from paigow_api.v1.events_pb2 import (
    LEAVE_CAUSE_UNSPECIFIED,
    LeaveCause,
    SeedCommitment,
    SetBy,
    Terms,
)
from paigow_api.v1.game_pb2 import TableRules
from paigow_rules import MIN_PLAYERS, PayTable
from paigow_table.domain.quick_replace import quick_to_replace

WORST_LOSSES_BOUGHT = 20

PlayerId = str
Revealed = tuple[tuple[PlayerId, bytes], ...]


class BuyIn(NamedTuple):
    id: int
    amount: int
    or_less: bool


@quick_to_replace
class Seat(NamedTuple):
    player: PlayerId
    number: int
    bot: bool
    stack: int = 0
    arriving: bool = True
    buy_in: BuyIn | None = None
    sitting_out: bool = False
    leaving: LeaveCause.ValueType = LEAVE_CAUSE_UNSPECIFIED
    timeouts: int = 0
    entropy_commitment: bytes = b""
    cut_commitment: bytes = b""


class Waiter(NamedTuple):
    player: PlayerId
    bot: bool
    offered_seat: int = 0
    offer_until_ms: int = 0


class Submission(NamedTuple):
    low_positions: tuple[int, int]
    set_by: SetBy.ValueType


@quick_to_replace
class Round(NamedTuple):
    number: int
    terms: Terms
    seed: SeedCommitment
    entropy: Revealed
    players: Mapping[PlayerId, int]
    """Each one's seat at the deal, in the order of the deal."""
    left_out: Mapping[PlayerId, int]
    deadline_ms: int
    submissions: Mapping[PlayerId, Submission] = {}

    def yet_to_submit(self) -> list[PlayerId]:
        submissions = self.submissions
        return [player for player in self.players if player not in submissions]


class Cutter(NamedTuple):
    commitment: bytes
    due_ms: int
    """From this time the round may be dealt without their share."""
    has_full_wait: bool


class Lock(NamedTuple):
    """A round that is fixed in all but its players' shares of the shuffle."""

    seq: int
    number: int
    dealer: PlayerId
    terms: Terms
    players: Mapping[PlayerId, int]
    left_out: Mapping[PlayerId, int]
    cutters: Mapping[PlayerId, Cutter]

    def due_ms(self, answered: Container[PlayerId]) -> int:
        """Gives the time from which the round may be dealt, which is 0 once all have answered."""
        cutters = self.cutters.items()
        return max((each.due_ms for player, each in cutters if player not in answered), default=0)


class Lineup(NamedTuple):
    players: list[Seat]
    left_out: dict[PlayerId, int]
    """The stack that each would have needed."""


@quick_to_replace
class Table(NamedTuple):
    id: str
    seq: int = 0
    at_ms: int = 0
    rules: TableRules = TableRules()
    private: bool = False
    admitted: frozenset[PlayerId] = frozenset()
    closed: bool = False
    bet: int = 0
    seats: Mapping[PlayerId, Seat] = {}
    waiting: Mapping[PlayerId, Waiter] = {}
    round: Round | None = None
    rounds_dealt: int = 0
    next_seed: SeedCommitment = SeedCommitment()
    next_entropy: Revealed = ()
    unready: frozenset[PlayerId] = frozenset()
    showdown_at_ms: int = 0
    raised_at_ms: int = 0
    emptied_at_ms: int = 0
    closing: bool = False
    lock: Lock | None = None
    waited_out: frozenset[PlayerId] = frozenset()
    """Those whose shares the last deal waited for in full, and in vain."""
    tournament_id: str = ""
    rounds_left: int = 0
    """At a tournament's table. A voided round is played again."""

    @property
    def is_tournament_log(self) -> bool:
        """Says whether this is no table, but a tournament's own log, which the lobby folds."""
        return self.tournament_id == self.id

    @property
    def pay_table(self) -> PayTable:
        return pay_table_of(self.rules.pay_table)

    @property
    def default_buy_in(self) -> int:
        worst_loss = self.pay_table.worst_loss(self.rules.max_bet, self.rules.seats - 1)
        return WORST_LOSSES_BOUGHT * worst_loss

    @property
    def cut_wait_ms(self) -> int:
        return self.rules.cut_wait_ms or DEFAULT_CUT_WAIT_MS

    @property
    def idle_seat_ms(self) -> int:
        return self.rules.idle_seat_ms or DEFAULT_IDLE_SEAT_MS

    @property
    def open_round(self) -> Round | Lock | None:
        """The round that binds its players, whether it is dealt or only locked."""
        return self.round or self.lock

    @property
    def is_empty(self) -> bool:
        return not self.seats and not self.waiting

    def is_visible_to(self, player: PlayerId) -> bool:
        return not self.private or player in self.admitted

    def is_in_round(self, player: PlayerId) -> bool:
        return (round := self.open_round) is not None and player in round.players

    def require_open(self) -> None:
        if self.closed:
            raise Refusal(Reason.TABLE_CLOSED, "this table has closed")

    def require_not_closing(self) -> None:
        if self.closing:
            raise Refusal(Reason.TABLE_CLOSED, "this table is closing")

    def require_seated(self, player: PlayerId) -> Seat:
        if (seat := self.seats.get(player)) is None:
            raise Refusal(Reason.NOT_SEATED, "take a seat first")
        if seat.arriving:
            raise Refusal(Reason.BUY_IN_PENDING, "your chips are still on their way")
        return seat

    def people(self) -> list[Seat]:
        return [seat for seat in self.seats.values() if not seat.bot and not seat.arriving]

    def free_seats(self) -> list[int]:
        taken = {seat.number for seat in self.seats.values()}
        offered = {waiter.offered_seat for waiter in self.waiting.values()}
        return [n for n in range(1, self.rules.seats + 1) if n not in taken and n not in offered]

    def seats_open_to(self, *, bot: bool) -> list[int]:
        """Lists the free seats in the order in which they are given out.

        A bot gets seat 1 last, and not at all while a person is seated.
        """
        free = self.free_seats()
        if bot and 1 in free:
            return free[1:] if self.people() else [*free[1:], 1]
        return free

    def lineup(self) -> Lineup:
        """Says who would be dealt in now. The shortest stacks drop out until all cover a loss."""
        if self.tournament_id:
            return Lineup(list(self.seats.values()), {})
        willing = (s for s in self.seats.values() if not (s.arriving or s.sitting_out or s.leaving))
        players = sorted(willing, key=lambda seat: (-seat.stack, seat.number))
        left_out = {}
        while len(players) >= MIN_PLAYERS:
            needed = self.pay_table.worst_loss(self.bet, len(players) - 1)
            if players[-1].stack >= needed:
                break
            left_out[players.pop().player] = needed
        return Lineup(sorted(players, key=lambda seat: seat.number), left_out)

    def deal_after_ms(self, dealer: PlayerId = "") -> int:
        """Gives the time from which `dealer` may deal. Dealing counts as their Ready."""
        if self.tournament_id:
            return self._deals_itself_at_ms()
        after_raise = self.raised_at_ms + self.rules.raise_wait_ms if self.raised_at_ms else 0
        if self.unready - {dealer}:
            return max(after_raise, self.showdown_at_ms + self.rules.showdown_wait_ms)
        return after_raise

    def _deals_itself_at_ms(self) -> int:
        # With every person away it keeps the usual pace, so that they have time to come back.
        pacers = self.people() or self.seats.values()
        if not self.unready and not all(seat.sitting_out for seat in pacers):
            return self.showdown_at_ms
        if self.rounds_dealt:
            return self.showdown_at_ms + self.rules.showdown_wait_ms
        return self.showdown_at_ms + self.rules.tournament.arrival_wait_ms

    @property
    def waits_to_deal_itself(self) -> bool:
        return bool(self.tournament_id and self.seats) and self.open_round is None

    def next_deadline_ms(self) -> int | None:
        if self.tournament_id and self.round is None:
            return self.deal_after_ms() if self.waits_to_deal_itself else None
        deadlines = [w.offer_until_ms for w in self.waiting.values() if w.offered_seat]
        if self.round is not None:
            deadlines.append(self.round.deadline_ms)
        if self.is_empty and self.seq and not self.closed:
            deadlines.append(self.emptied_at_ms + self.rules.empty_ms)
        return min(deadlines, default=None)
