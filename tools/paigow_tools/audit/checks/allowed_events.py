"""Checks that each event was allowed at its table. It needs the log from its first event.

It keeps its own account of the table and has its own reading of the rules, so that a fault in the
table service's shows here. What a round owes to earlier events is in `commitments` and `cuts`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from paigow_api.conversions import pay_table_of
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.game_pb2 import TableRules
from paigow_rules import STANDARD
from paigow_tools.audit.findings import Broken, Rule, require

TIMEOUTS_IN_A_ROW = 2
_NOT_WHILE_CLOSING = {"buy_in_reserved", "waiting_began", "round_locked", "closing_began"}
# A round is judged at its lock, or at its deal if it has none.
_Beginning = events.RoundLocked | events.RoundDealt


@dataclass(slots=True)
class _Seat:
    number: int
    bot: bool
    stack: int = 0
    arriving: bool = True
    buy_in: tuple[int, events.BuyInReserved] | None = None
    sitting_out: bool = False
    leaving: bool = False
    timeouts: int = 0


@dataclass(slots=True)
class _Waiter:
    bot: bool
    offered_seat: int = 0


class AllowedEventCheck:
    """Follows one table. Each `_on_KIND` method checks an event of that kind, then applies it."""

    def __init__(self) -> None:
        self._rules = TableRules()
        self._admitted: set[str] | None = None
        self._pay_table = STANDARD
        self._bet = 0
        self._seats: dict[str, _Seat] = {}
        self._waiting: dict[str, _Waiter] = {}
        self._playing: set[str] = set()
        self._unready: set[str] = set()
        self._rounds_begun = 0
        self._raise_ends_ms = self._pause_ends_ms = 0
        self._has_opened = self._is_locked = self._is_closing = self._has_closed = False

    def take(self, event: Event, kind: str) -> None:
        if self._has_closed:
            raise Broken(Rule.ALLOWED, "the table has closed")
        if (kind == "table_opened") == self._has_opened:
            raise Broken(Rule.ALLOWED, "a table opens with its first event, and only then")
        if self._is_closing and kind in _NOT_WHILE_CLOSING:
            raise Broken(Rule.ALLOWED, "the table is closing")
        _HANDLERS[kind](self, getattr(event, kind), event)

    def _seat(self, player: str) -> _Seat:
        if (seat := self._seats.get(player)) is None:
            raise Broken(Rule.ALLOWED, f"{player} has no seat")
        return seat

    def _seated(self, player: str) -> _Seat:
        seat = self._seat(player)
        require(not seat.arriving, "the player has no chips at the table yet")
        return seat

    def _require_newcomer(self, player: str) -> None:
        require(player and player not in self._seats, "the player already has a seat")
        require(self._admitted is None or player in self._admitted, "the player was not invited")

    def _has_people(self) -> bool:
        return any(not seat.bot and not seat.arriving for seat in self._seats.values())

    def _open_seats(self, bot: bool) -> set[int]:
        held = {seat.number for seat in self._seats.values()}
        held |= {waiter.offered_seat for waiter in self._waiting.values()}
        if bot and self._has_people():
            held.add(1)
        return set(range(1, self._rules.seats + 1)) - held

    def _on_table_opened(self, opened: events.TableOpened, event: Event) -> None:
        rules = opened.rules
        require(not rules.HasField("tournament"), "it is a tournament's table, and does not say so")
        require(2 <= rules.seats <= 7, "a table has 2 to 7 seats")
        require(1 <= rules.min_bet <= rules.max_bet, "the bet's limits make no sense", Rule.TERMS)
        try:
            self._pay_table = pay_table_of(rules.pay_table)
        except ValueError as problem:
            raise Broken(Rule.TERMS, str(problem)) from None
        self._rules, self._bet, self._has_opened = rules, rules.min_bet, True
        self._admitted = set() if opened.private else None

    def _on_player_admitted(self, admitted: events.PlayerAdmitted, event: Event) -> None:
        if self._admitted is None or admitted.player_id in self._admitted:
            raise Broken(Rule.ALLOWED, "the player could already see the table")
        self._admitted.add(admitted.player_id)

    def _on_buy_in_reserved(self, reserved: events.BuyInReserved, event: Event) -> None:
        player = reserved.player_id
        require(reserved.amount > 0, "a buy-in is for at least one chip")
        if reserved.top_up:
            seat = self._seated(player)
            require(seat.buy_in is None, "the player's last buy-in is not over")
            require(seat.number == reserved.seat, "that is not the player's seat")
        else:
            self._require_newcomer(player)
            waiter = self._waiting.pop(player, None)
            offered = waiter is not None and waiter.offered_seat == reserved.seat != 0
            is_free = offered or reserved.seat in self._open_seats(reserved.bot)
            require(is_free, "that seat is not free")
            seat = self._seats[player] = _Seat(reserved.seat, reserved.bot)
        seat.buy_in = event.seq, reserved

    def _end_buy_in(
        self, ended: events.BuyInCompleted | events.BuyInCancelled
    ) -> events.BuyInReserved:
        seat = self._seat(ended.player_id)
        if seat.buy_in is None or seat.buy_in[0] != ended.buy_in or seat.arriving == ended.top_up:
            raise Broken(Rule.ALLOWED, f"the player has no such buy-in as {ended.buy_in} under way")
        (_, reserved), seat.buy_in = seat.buy_in, None
        return reserved

    def _on_buy_in_completed(self, bought: events.BuyInCompleted, event: Event) -> None:
        reserved, chips = self._end_buy_in(bought), bought.amount
        if not (1 if reserved.or_less else reserved.amount) <= chips <= reserved.amount:
            raise Broken(Rule.STACK, f"{chips:,} chips come of a buy-in for {reserved.amount:,}")
        seat = self._seats[bought.player_id]
        seat.stack, seat.arriving = seat.stack + chips, False

    def _on_buy_in_cancelled(self, cancelled: events.BuyInCancelled, event: Event) -> None:
        if not self._end_buy_in(cancelled).top_up:
            del self._seats[cancelled.player_id]

    def _on_seats_changed(self, changed: events.SeatsChanged, event: Event) -> None:
        moves = {place.player_id: place.seat for place in changed.places}
        movers = [self._seat(player) for player in moves]
        is_due = self._has_people() and any(seat.bot and seat.number == 1 for seat in movers)
        require(is_due and len(changed.places) <= 2, "players move only for a bot to leave seat 1")
        targets, vacated = set(moves.values()), {seat.number for seat in movers}
        is_free = len(targets) == len(movers) and targets <= self._open_seats(False) | vacated
        require(is_free, "that seat is not free")
        for seat, number in zip(movers, moves.values(), strict=True):
            seat.number = number

    def _on_sit_out_changed(self, changed: events.SitOutChanged, event: Event) -> None:
        self._seated(changed.player_id).sitting_out = changed.sitting_out

    def _must_wait_to_leave(self, player: str, cause: int) -> bool:
        """Checks the cause for leaving, and says whether a round or a buy-in must end first."""
        seat = self._seat(player)
        if cause == events.LEAVE_CAUSE_TIMED_OUT:
            ran_out = seat.timeouts >= TIMEOUTS_IN_A_ROW
            require(ran_out, "the player has not timed out twice in a row", Rule.TIMEOUT)
        elif cause == events.LEAVE_CAUSE_MADE_ROOM:
            require(seat.bot, "only a bot is made to give up its seat")
        elif cause == events.LEAVE_CAUSE_TABLE_CLOSING:
            require(self._is_closing, "the table is not closing")
            require(not self._playing, "a closing table first plays out its round")
        else:
            known = cause in (
                events.LEAVE_CAUSE_ASKED,
                events.LEAVE_CAUSE_ABSENT,
                events.LEAVE_CAUSE_REMOVED,
            )
            require(known, "no cause is given for leaving")
        return seat.buy_in is not None or player in self._playing

    def _on_leave_requested(self, asked: events.LeaveRequested, event: Event) -> None:
        must_wait = self._must_wait_to_leave(asked.player_id, asked.cause)
        require(must_wait, "the player has no round or buy-in to wait for")
        self._seats[asked.player_id].leaving = True

    def _on_player_stood(self, stood: events.PlayerStood, event: Event) -> None:
        must_wait = self._must_wait_to_leave(stood.player_id, stood.cause)
        require(not must_wait, "the player's round or buy-in is not over")
        if stood.idle:
            self._require_idle(stood)
        del self._seats[stood.player_id]
        self._unready.discard(stood.player_id)

    def _require_idle(self, stood: events.PlayerStood) -> None:
        require(stood.cause == events.LEAVE_CAUSE_ABSENT, "an idle seat is freed as an absent one")
        waiters = self._waiting.values()
        require(any(not (w.bot or w.offered_seat) for w in waiters), "no person waits for a seat")
        is_short = stood.player_id in self._who_can_play()[1]
        require(self._seats[stood.player_id].sitting_out or is_short, "the player is not idle")

    def _on_waiting_began(self, began: events.WaitingBegan, event: Event) -> None:
        self._require_newcomer(began.player_id)
        require(began.player_id not in self._waiting, "the player is already waiting")
        require(not self._open_seats(began.bot), "a seat is free")
        self._waiting[began.player_id] = _Waiter(began.bot)

    def _on_seat_offered(self, offer: events.SeatOffered, event: Event) -> None:
        line = [player for player, waiter in self._waiting.items() if not waiter.offered_seat]
        first = min(line, key=lambda player: self._waiting[player].bot, default=None)
        require(first == offer.player_id, "the player is not next on the waiting list")
        waiter = self._waiting[offer.player_id]
        require(offer.seat in self._open_seats(waiter.bot), "that seat is not free")
        in_full = offer.until_ms == event.at_ms + self._rules.offer_hold_ms
        require(in_full, "the seat is not held for the table's time", Rule.TIMEOUT)
        waiter.offered_seat = offer.seat

    def _on_waiting_ended(self, ended: events.WaitingEnded, event: Event) -> None:
        require(self._waiting.pop(ended.player_id, None), "the player is not waiting")

    def _on_bet_set(self, change: events.BetSet, event: Event) -> None:
        rules = self._rules
        require(self._seated(change.player_id).number == 1, "only seat 1 sets the bet")
        require(not self._playing, "the bet cannot change during a round")
        require(rules.min_bet <= change.bet <= rules.max_bet, "the bet is outside its limits")
        if change.bet > self._bet:
            self._raise_ends_ms = event.at_ms + rules.raise_wait_ms
        self._bet = change.bet

    def _on_player_ready(self, ready: events.PlayerReady, event: Event) -> None:
        require(ready.player_id in self._unready, "the table was not waiting for this player")
        self._unready.remove(ready.player_id)

    def _on_cut_committed(self, committed: events.CutCommitted, event: Event) -> None:
        self._seat(committed.player_id)

    def _on_round_locked(self, lock: events.RoundLocked, event: Event) -> None:
        self._require_may_begin(lock, event.at_ms)
        self._bind_players(lock)
        self._is_locked = True

    def _on_round_dealt(self, dealt: events.RoundDealt, event: Event) -> None:
        if not self._is_locked:
            require(not self._is_closing, "the table is closing")
            self._require_may_begin(dealt, event.at_ms)
        in_full = dealt.deadline_ms == event.at_ms + self._rules.time_limit_ms
        require(in_full, "the deadline is not the table's time limit away", Rule.TIMEOUT)
        if not self._is_locked:
            self._bind_players(dealt)
        self._is_locked = False

    def _require_may_begin(self, round: _Beginning, at_ms: int) -> None:
        dealer, terms = round.player_id, round.terms
        bot_deals = self._seated(dealer).bot
        require(not (bot_deals and self._has_people()), "a bot deals while a person is seated")
        require(round.round == self._rounds_begun + 1, "a round's number is skipped or repeated")
        agreed = terms.bet == self._bet and terms.pay_table == self._rules.pay_table
        require(agreed, "the bet or the pay table is not the table's", Rule.TERMS)
        require(at_ms >= self._raise_ends_ms, "the deal does not wait after the raise")
        has_waited = at_ms >= self._pause_ends_ms or self._unready <= {dealer}
        require(has_waited, "the deal does not wait after the showdown")

    def _bind_players(self, round: _Beginning) -> None:
        due, short = self._who_can_play()
        require(len(due) >= 2, "a round needs two players who cover the worst loss")
        dealt_in = [(place.seat, place.player_id) for place in round.players[:]]
        require(dealt_in == due, "these are not the players due, in seat order", Rule.DEAL)
        left_out = {each.player_id: each.needed for each in round.left_out[:]}
        require(left_out == short, "those left out are not the short stacks", Rule.DEAL)
        self._playing, self._unready = {player for _, player in due}, set()
        self._rounds_begun += 1

    def _who_can_play(self) -> tuple[list[tuple[int, str]], dict[str, int]]:
        """Returns the seats and players to deal in, and the chips that each short stack needs."""
        worst_duel, short = self._pay_table.worst_loss(self._bet, 1), {}
        willing = [
            (seat.stack, -seat.number, player)
            for player, seat in self._seats.items()
            if not (seat.arriving or seat.sitting_out or seat.leaving)
        ]
        willing.sort()
        while len(willing) > 1 and willing[0][0] < (needed := worst_duel * (len(willing) - 1)):
            short[willing.pop(0)[2]] = needed
        return sorted([(-negated, player) for _, negated, player in willing]), short

    def _on_hand_submitted(self, hand: events.HandSubmitted, event: Event) -> None:
        seat, set_by = self._seat(hand.player_id), hand.set_by
        if set_by == events.SET_BY_PLAYER:
            seat.timeouts = 0
        elif set_by == events.SET_BY_TIME_LIMIT:
            seat.timeouts += 1
        else:
            require(set_by != events.SET_BY_AWAY, "only a tournament has players who are away")
            require(seat.leaving, "the hand is set for a player who is not leaving", Rule.TIMEOUT)

    def _on_showdown(self, showdown: events.Showdown, event: Event) -> None:
        for hand in showdown.hands[:]:
            self._seat(hand.player_id).stack = hand.stack
        if pause_ms := self._rules.showdown_wait_ms:
            self._unready, self._pause_ends_ms = self._playing, event.at_ms + pause_ms
        self._playing = set()

    def _on_clocks_restarted(self, clocks: events.ClocksRestarted, event: Event) -> None:
        offers = any(waiter.offered_seat for waiter in self._waiting.values())
        is_dealt = self._playing and not self._is_locked
        deadline_ms = event.at_ms + self._rules.time_limit_ms if is_dealt else 0
        until_ms = event.at_ms + self._rules.offer_hold_ms if offers else 0
        in_full = (clocks.deadline_ms, clocks.offers_until_ms) == (deadline_ms, until_ms)
        require(in_full, "the clocks do not start again in full", Rule.TIMEOUT)

    def _on_round_voided(self, voided: events.RoundVoided, event: Event) -> None:
        require_void_cause(voided.cause)
        self._playing, self._is_locked = set(), False

    def _on_dealer_reset(self, reset: events.DealerReset, event: Event) -> None:
        require_void_cause(reset.cause)

    def _on_closing_began(self, began: events.ClosingBegan, event: Event) -> None:
        self._is_closing = True

    def _on_table_closed(self, closed: events.TableClosed, event: Event) -> None:
        require(not self._seats and not self._waiting, "players are still at the table")
        self._has_closed = True

    def _only_in_tournaments(self, body: object, event: Event) -> None:
        raise Broken(Rule.ALLOWED, "this is no tournament, and no table of one")

    _on_players_seated = _on_tournament_opened = _on_tournament_ended = _only_in_tournaments
    _on_entrant_joined = _on_entrant_left = _only_in_tournaments
    _on_stage_seated = _on_stage_scored = _only_in_tournaments


def require_void_cause(cause: int) -> None:
    known = cause in (events.VOID_CAUSE_RESTORE, events.VOID_CAUSE_LOST_KEY)
    require(known, "only a restore or a lost key voids anything")


# A new kind of event without its rules fails here, at import.
_HANDLERS: dict[str, Callable[[AllowedEventCheck, Any, Event], None]] = {
    field.name: getattr(AllowedEventCheck, f"_on_{field.name}")
    for field in Event.DESCRIPTOR.oneofs_by_name["kind"].fields
}
