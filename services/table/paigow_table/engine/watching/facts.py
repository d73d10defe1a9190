"""What a table's view says, as tuples. They are cheap to compare, so changes are found in them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from google.protobuf.message import Message

from paigow_api.v1 import table_pb2 as pb
from paigow_rules import MIN_PLAYERS
from paigow_table.domain.state import PlayerId, Table

Values = tuple[Any, ...]

_TABLE_FIELDS = (
    *("bet", "round", "next_seed_hash", "takes_cuts"),
    *("phase", "deadline_ms", "seed_hash", "enough_players", "deal_after_ms", "locked_round"),
)
_SEAT_FIELDS = (
    *("player_id", "bot", "stack", "arriving", "sitting_out", "leaving", "in_round", "submitted"),
    *("ready", "stack_needed", "cut_commitment", "idle_until_ms"),
)
_NO_TABLE = tuple(getattr(pb.TableView(), field) for field in _TABLE_FIELDS)
_EMPTY_SEAT = tuple(getattr(pb.SeatView(), field) for field in _SEAT_FIELDS)


class Facts(NamedTuple):
    table: Values
    seats: Sequence[Values]
    waiting: Sequence[tuple[PlayerId, bool, int, int]]


def facts_of(table: Table, takes_cuts: bool, idle_until_ms: Mapping[PlayerId, int]) -> Facts:
    stage: Values
    if (round := table.round) is not None:
        stage = pb.PHASE_SETTING, round.deadline_ms, round.seed.hash, False, 0, 0
        short = round.left_out
    elif table.lock is not None:
        stage = pb.PHASE_BETWEEN_ROUNDS, 0, b"", True, 0, table.lock.number
        short = table.lock.left_out
    else:
        phase = pb.PHASE_CLOSED if table.closed else pb.PHASE_BETWEEN_ROUNDS
        players, short = table.lineup()
        stage = phase, 0, b"", len(players) >= MIN_PLAYERS, table.deal_after_ms(), 0
    playing, submitted = (round.players, round.submissions) if round else ((), ())
    seats, unready = [_EMPTY_SEAT] * table.rules.seats, table.unready
    for player, seat in table.seats.items():
        seats[seat.number - 1] = (
            player,
            seat.bot,
            seat.stack,
            seat.arriving,
            seat.sitting_out,
            seat.leaving != 0,
            player in playing,
            player in submitted,
            player not in unready,
            short.get(player, 0),
            seat.cut_commitment,
            idle_until_ms.get(player, 0),
        )
    always = table.bet, table.rounds_dealt, table.next_seed.hash, takes_cuts
    return Facts(always + stage, seats, [*table.waiting.values()])


def fill_view(view: pb.TableView, table: Table, facts: Facts) -> None:
    view.table_id, view.seq, view.private = table.id, table.seq, table.private
    view.default_buy_in = table.default_buy_in
    view.rules.CopyFrom(table.rules)
    _set_changed(view, _TABLE_FIELDS, _NO_TABLE, facts.table)
    add_seat = view.seats.add
    for number, seat in enumerate(facts.seats, 1):
        _set_changed(add_seat(number=number), _SEAT_FIELDS, _EMPTY_SEAT, seat)
    view.waiting.extend(_waiters(facts))


def fill_changes(changes: pb.ViewChanges, before: Facts, after: Facts) -> None:
    changes.SetInParent()
    if before.table != after.table:
        _set_changed(changes, _TABLE_FIELDS, before.table, after.table)
    for at, seat in enumerate(after.seats):
        if seat != before.seats[at]:
            _set_changed(changes.seats.add(number=at + 1), _SEAT_FIELDS, before.seats[at], seat)
    if before.waiting != after.waiting:
        changes.waiting.CopyFrom(pb.ViewChanges.Waiting(waiters=_waiters(after)))


def _set_changed(message: Message, fields: Sequence[str], before: Values, after: Values) -> None:
    for at, value in enumerate(after):
        if value != before[at]:
            setattr(message, fields[at], value)


def _waiters(facts: Facts) -> list[pb.WaiterView]:
    return [
        pb.WaiterView(player_id=player, offered_seat=seat, offer_until_ms=until_ms)
        for player, _, seat, until_ms in facts.waiting
    ]
