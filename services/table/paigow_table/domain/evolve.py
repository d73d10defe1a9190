"""From a table and an event to the table afterwards. It checks no rule and needs no secret.

A repeated field is read as `field[:]`, which takes one step where a loop takes one for each item.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from paigow_api.log import is_known
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_table.domain.state import (
    BuyIn,
    Cutter,
    Lock,
    PlayerId,
    Round,
    Seat,
    Submission,
    Table,
    Waiter,
)

# After an outage every client must first find the table again.
CUT_WAIT_AFTER_RESTART_MS = 5000

Value = TypeVar("Value")


class UnknownEvent(Exception):
    """It was written by a newer release, and may not be skipped."""


def evolve(table: Table, event: Event) -> Table:
    if not is_known(event):
        raise UnknownEvent(f"event {event.seq} of table {table.id} needs a newer release")
    kind = event.WhichOneof("kind") or ""
    table = table._replace(seq=event.seq, at_ms=event.at_ms)
    if event.tournament_id == table.id:
        # Only the lobby folds a tournament's own log. Here it is a table that no player sees.
        return table._replace(tournament_id=table.id, private=True, closed=kind == "table_closed")
    return _EVOLVE[kind](table, getattr(event, kind))


def _without(mapping: Mapping[PlayerId, Value], player: PlayerId) -> dict[PlayerId, Value]:
    return {key: value for key, value in mapping.items() if key != player}


def _with_seat(table: Table, seat: Seat) -> Table:
    return table._replace(seats={**table.seats, seat.player: seat})


def _vacated(table: Table, player: PlayerId) -> Table:
    return table._replace(
        seats=_without(table.seats, player),
        unready=table.unready - {player},
        emptied_at_ms=table.at_ms,
    )


def _table_opened(table: Table, event: events.TableOpened) -> Table:
    return table._replace(
        rules=event.rules,
        private=event.private,
        bet=event.rules.min_bet,
        next_seed=event.next_seed,
        emptied_at_ms=table.at_ms,
        tournament_id=event.rules.tournament.tournament_id,
        rounds_left=event.rules.tournament.rounds,
    )


def _players_seated(table: Table, event: events.PlayersSeated) -> Table:
    seats = {
        p.player_id: Seat(p.player_id, number, p.bot, arriving=False, sitting_out=p.away)
        for number, p in enumerate(event.players[:], 1)
    }
    unready = frozenset(player for player, seat in seats.items() if not seat.sitting_out)
    return table._replace(
        seats=seats, admitted=frozenset(seats), unready=unready, showdown_at_ms=table.at_ms
    )


def _player_admitted(table: Table, event: events.PlayerAdmitted) -> Table:
    return table._replace(admitted=table.admitted | {event.player_id})


def _buy_in_reserved(table: Table, event: events.BuyInReserved) -> Table:
    player, buy_in = event.player_id, BuyIn(table.seq, event.amount, event.or_less)
    if event.top_up:
        return _with_seat(table, table.seats[player]._replace(buy_in=buy_in))
    seat = Seat(
        player, event.seat, event.bot, buy_in=buy_in, entropy_commitment=event.entropy_commitment
    )
    return _with_seat(table, seat)._replace(waiting=_without(table.waiting, player))


def _buy_in_completed(table: Table, event: events.BuyInCompleted) -> Table:
    seat = table.seats[event.player_id]
    stack = seat.stack + event.amount
    return _with_seat(table, seat._replace(stack=stack, arriving=False, buy_in=None))


def _buy_in_cancelled(table: Table, event: events.BuyInCancelled) -> Table:
    if event.top_up:
        return _with_seat(table, table.seats[event.player_id]._replace(buy_in=None))
    return _vacated(table, event.player_id)


def _seats_changed(table: Table, event: events.SeatsChanged) -> Table:
    for place in event.places:
        table = _with_seat(table, table.seats[place.player_id]._replace(number=place.seat))
    return table


def _sit_out_changed(table: Table, event: events.SitOutChanged) -> Table:
    if table.tournament_id and event.sitting_out:
        table = table._replace(unready=table.unready - {event.player_id})
    return _with_seat(table, table.seats[event.player_id]._replace(sitting_out=event.sitting_out))


def _leave_requested(table: Table, event: events.LeaveRequested) -> Table:
    return _with_seat(table, table.seats[event.player_id]._replace(leaving=event.cause))


def _player_stood(table: Table, event: events.PlayerStood) -> Table:
    return _vacated(table, event.player_id)


def _waiting_began(table: Table, event: events.WaitingBegan) -> Table:
    waiter = Waiter(event.player_id, event.bot)
    return table._replace(waiting={**table.waiting, waiter.player: waiter})


def _seat_offered(table: Table, event: events.SeatOffered) -> Table:
    waiter = table.waiting[event.player_id]
    waiter = waiter._replace(offered_seat=event.seat, offer_until_ms=event.until_ms)
    return table._replace(waiting={**table.waiting, waiter.player: waiter})


def _waiting_ended(table: Table, event: events.WaitingEnded) -> Table:
    waiting = _without(table.waiting, event.player_id)
    return table._replace(waiting=waiting, emptied_at_ms=table.at_ms)


def _bet_set(table: Table, event: events.BetSet) -> Table:
    raised_at_ms = table.at_ms if event.bet > table.bet else table.raised_at_ms
    return table._replace(bet=event.bet, raised_at_ms=raised_at_ms)


def _player_ready(table: Table, event: events.PlayerReady) -> Table:
    return table._replace(unready=table.unready - {event.player_id})


def _cut_committed(table: Table, event: events.CutCommitted) -> Table:
    return _with_seat(table, table.seats[event.player_id]._replace(cut_commitment=event.commitment))


def _round_locked(table: Table, event: events.RoundLocked) -> Table:
    at_ms, full_ms = table.at_ms, table.cut_wait_ms
    cutters = {
        each.player_id: Cutter(each.commitment, at_ms + each.wait_ms, each.wait_ms == full_ms)
        for each in event.cutters[:]
    }
    lock = Lock(
        seq=table.seq,
        number=event.round,
        dealer=event.player_id,
        terms=event.terms,
        players={place.player_id: place.seat for place in event.players[:]},
        left_out={short.player_id: short.needed for short in event.left_out[:]},
        cutters=cutters,
    )
    spent = {player: table.seats[player]._replace(cut_commitment=b"") for player in cutters}
    return table._replace(lock=lock, seats={**table.seats, **spent}, unready=frozenset())


def _was_cut(table: Table, lock: Lock, cut: events.CutOutcome) -> Table:
    seats, revealed = dict(table.seats), []
    for share in cut.shares[:]:
        player = share.player_id
        revealed.append((player, share.value))
        if commitment := share.next_commitment:
            seats[player] = seats[player]._replace(cut_commitment=commitment)
    return table._replace(
        lock=None,
        seats=seats,
        next_entropy=(*table.next_entropy, *revealed),
        waited_out=frozenset(p for p in cut.missed[:] if lock.cutters[p].has_full_wait),
    )


def _round_dealt(table: Table, event: events.RoundDealt) -> Table:
    if table.lock is not None:
        table = _was_cut(table, table.lock, event.cut)
    elif table.waited_out:
        table = table._replace(waited_out=frozenset())
    round = Round(
        number=event.round,
        terms=event.terms,
        seed=table.next_seed,
        entropy=table.next_entropy,
        players={place.player_id: place.seat for place in event.players[:]},
        left_out={short.player_id: short.needed for short in event.left_out[:]},
        deadline_ms=event.deadline_ms,
    )
    return table._replace(
        round=round,
        rounds_dealt=round.number,
        next_seed=event.next_seed,
        next_entropy=(),
        unready=frozenset(),
    )


def _hand_submitted(table: Table, event: events.HandSubmitted) -> Table:
    assert table.round is not None
    player, set_by, entropy = event.player_id, event.set_by, event.entropy
    first, second = event.low_positions[:]
    seat = table.seats[player]
    if set_by == events.SET_BY_PLAYER:
        seat = seat._replace(timeouts=0, entropy_commitment=event.entropy_commitment)
    elif set_by == events.SET_BY_TIME_LIMIT:
        seat = seat._replace(timeouts=seat.timeouts + 1)
    submissions = {**table.round.submissions, player: Submission((first, second), set_by)}
    revealed = ((player, entropy),) if entropy else ()
    return table._replace(
        seats={**table.seats, player: seat},
        round=table.round._replace(submissions=submissions),
        next_entropy=table.next_entropy + revealed,
    )


def _showdown(table: Table, event: events.Showdown) -> Table:
    stacks = {hand.player_id: hand.stack for hand in event.hands[:]}
    paid = {player: table.seats[player]._replace(stack=stack) for player, stack in stacks.items()}
    unready = frozenset(paid if table.rules.showdown_wait_ms else ())
    if table.tournament_id:
        unready = frozenset(player for player in unready if not paid[player].sitting_out)
        table = table._replace(rounds_left=table.rounds_left - 1)
    return table._replace(
        seats={**table.seats, **paid},
        round=None,
        unready=unready,
        showdown_at_ms=table.at_ms,
    )


def _clocks_restarted(table: Table, event: events.ClocksRestarted) -> Table:
    waiting = {
        player: w._replace(offer_until_ms=event.offers_until_ms) if w.offered_seat else w
        for player, w in table.waiting.items()
    }
    round = table.round._replace(deadline_ms=event.deadline_ms) if table.round else None
    if lock := table.lock:
        due_ms = table.at_ms + max(table.cut_wait_ms, CUT_WAIT_AFTER_RESTART_MS)
        cutters = {player: each._replace(due_ms=due_ms) for player, each in lock.cutters.items()}
        lock = lock._replace(cutters=cutters)
    if table.tournament_id:
        table = table._replace(showdown_at_ms=table.at_ms)
    return table._replace(round=round, lock=lock, waiting=waiting, emptied_at_ms=table.at_ms)


def _round_voided(table: Table, event: events.RoundVoided) -> Table:
    return table._replace(round=None, lock=None, rounds_dealt=event.round)


def _dealer_reset(table: Table, event: events.DealerReset) -> Table:
    seats = {
        player: seat._replace(entropy_commitment=b"", cut_commitment=b"")
        for player, seat in table.seats.items()
    }
    return table._replace(seats=seats, round=None, next_seed=event.next_seed, next_entropy=())


def _closing_began(table: Table, event: events.ClosingBegan) -> Table:
    return table._replace(closing=True)


def _table_closed(table: Table, event: events.TableClosed) -> Table:
    # A tournament's players never stand, since they have no chips to take.
    return table._replace(closed=True, seats={})


_EVOLVE: dict[str, Callable[[Table, Any], Table]] = {
    "table_opened": _table_opened,
    "players_seated": _players_seated,
    "player_admitted": _player_admitted,
    "buy_in_reserved": _buy_in_reserved,
    "buy_in_completed": _buy_in_completed,
    "buy_in_cancelled": _buy_in_cancelled,
    "seats_changed": _seats_changed,
    "sit_out_changed": _sit_out_changed,
    "leave_requested": _leave_requested,
    "player_stood": _player_stood,
    "waiting_began": _waiting_began,
    "seat_offered": _seat_offered,
    "waiting_ended": _waiting_ended,
    "bet_set": _bet_set,
    "player_ready": _player_ready,
    "cut_committed": _cut_committed,
    "round_locked": _round_locked,
    "round_dealt": _round_dealt,
    "hand_submitted": _hand_submitted,
    "showdown": _showdown,
    "clocks_restarted": _clocks_restarted,
    "round_voided": _round_voided,
    "dealer_reset": _dealer_reset,
    "closing_began": _closing_began,
    "table_closed": _table_closed,
}
