"""Describes events, rounds and a table's state in plain English."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from paigow_api.showdowns import duels_of, shown_settings
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_rules import Duel
from paigow_table.domain.state import Seat, Table
from paigow_tools.audit.checks.table_check import VOID_CAUSES
from paigow_tools.audit.report.tournament_story import tell_of_tournament
from paigow_tools.output.text import printable

MAX_LINE = 300

_LEAVING = {
    events.LEAVE_CAUSE_ASKED: "at their own wish",
    events.LEAVE_CAUSE_ABSENT: "for being absent",
    events.LEAVE_CAUSE_TIMED_OUT: "for timing out twice",
    events.LEAVE_CAUSE_MADE_ROOM: "to make room",
    events.LEAVE_CAUSE_REMOVED: "removed by an operator",
    events.LEAVE_CAUSE_TABLE_CLOSING: "as the table is closing",
}
_IDLE = "for not playing while someone waited"
_SET_BY = {
    events.SET_BY_PLAYER: "submits",
    events.SET_BY_TIME_LIMIT: "runs out of time, and is set by the house way",
    events.SET_BY_LEAVING: "is leaving, and is set by the house way",
    events.SET_BY_AWAY: "is away, and is set by the house way",
}
_RESULTS = {1: "wins", 0: "ties", -1: "loses"}
_Begun = events.RoundLocked | events.RoundDealt


class Step(NamedTuple):
    seq: int
    at_ms: int
    text: str


class Hand(NamedTuple):
    seat: int
    player: str
    high: list[str]
    low: list[str]
    value: str
    chips: int
    stack: int


class Cut(NamedTuple):
    shares: list[str]
    missed: list[str]
    told: str


class Story(NamedTuple):
    """One round, told step by step. Without hands, it was voided or has not ended."""

    number: int
    steps: list[Step]
    hands: list[Hand]
    duels: list[str]
    seed: str
    entropy_values: int
    cut: Cut | None
    """It is None unless the round was locked and then dealt."""

    def as_json(self) -> dict[str, object]:
        return {
            "round": self.number,
            "steps": [step._asdict() for step in self.steps],
            "hands": [hand._asdict() for hand in self.hands],
            "duels": self.duels,
            "seed": self.seed,
            "entropy_values": self.entropy_values,
            "cut": self.cut and self.cut._asdict(),
        }


def tell_round(number: int, happened: list[Event]) -> Story:
    lock, showdown = happened[0].round_locked, happened[-1].showdown
    dealt = next((each for each in happened if each.HasField("round_dealt")), Event()).round_dealt
    seats = {place.player_id: place.seat for place in (*lock.players, *dealt.players)}
    seats |= {hand.player_id: hand.seat for hand in showdown.hands}
    steps = [Step(event.seq, event.at_ms, tell_event(event, seats)) for event in happened]
    hands = [_hand(showdown, hand) for hand in showdown.hands]
    seed, values = showdown.seed.hex(), len(showdown.entropy)
    return Story(number, steps, hands, _duels(showdown), seed, values, _cut(dealt))


def _cut(dealt: events.RoundDealt) -> Cut | None:
    if not dealt.HasField("cut"):
        return None
    shares = [printable(share.player_id) for share in dealt.cut.shares]
    missed = [printable(player) for player in dealt.cut.missed]
    return Cut(shares, missed, printable(f"The deck was {_tell_cut(dealt)}", MAX_LINE))


def _hand(showdown: events.Showdown, hand: events.ShownHand) -> Hand:
    try:
        (setting,) = shown_settings(showdown, [hand])
    except ValueError as problem:
        high, low, value = [printable(card, 4) for card in hand.cards[:7]], [], str(problem)
    else:
        high, low = (
            [card.name for card in sorted(part, reverse=True)]
            for part in (setting.high, setting.low)
        )
        value = f"{setting.high_value} | {setting.low_value}"
    player, value = printable(hand.player_id), printable(value, MAX_LINE)
    return Hand(hand.seat, player, high, low, value, hand.chips, hand.stack)


def _duels(showdown: events.Showdown) -> list[str]:
    hands = showdown.hands[:7]
    try:
        fought = duels_of(showdown, shown_settings(showdown, hands))
    except ValueError:
        return []  # The findings say what is wrong with it.
    return [_duel(duel, hands[duel.first].seat, hands[duel.second].seat) for duel in fought]


def _duel(duel: Duel, first: int, second: int) -> str:
    side = -1 if duel.chips < 0 else 1
    first, second = (first, second)[::side]
    how = f"{_RESULTS[duel.high * side]} the five cards, {_RESULTS[duel.low * side]} the two"
    result = f"takes {abs(duel.chips):,} from" if duel.chips else "draws with"
    return f"Seat {first} {result} seat {second}: {how}{', by the pay table' * duel.special}"


def tell_event(event: Event, seats: Mapping[str, int]) -> str:
    body = getattr(event, event.WhichOneof("kind") or "request")
    player = getattr(body, "player_id", "")
    who = f"Seat {seats[player]}" if player in seats else player or "The table"
    if event.tournament_id and (told := tell_of_tournament(event, body, who)):
        return printable(told, MAX_LINE)
    return printable(_sentence(body, who, event.at_ms), MAX_LINE)


def _sentence(body: object, who: str, at_ms: int) -> str:
    match body:
        case events.TableOpened(rules=rules):
            bets = f"bets of {rules.min_bet:,} to {rules.max_bet:,}"
            return f"The table opens with {rules.seats} seats and {bets}"
        case events.PlayerAdmitted():
            return f"{who} is let in"
        case events.BuyInReserved():
            purpose = "to top up" if body.top_up else f"to take seat {body.seat}"
            return f"{who} asks for {'up to ' * body.or_less}{body.amount:,} chips, {purpose}"
        case events.BuyInCompleted():
            return f"{who} gets {body.amount:,} chips"
        case events.BuyInCancelled():
            return f"{who} gets no chips: {body.reason.lower().replace('_', ' ')}"
        case events.SeatsChanged():
            return "; ".join(f"{each.player_id} moves to seat {each.seat}" for each in body.places)
        case events.SitOutChanged():
            return f"{who} {'sits out' if body.sitting_out else 'is back in'}"
        case events.LeaveRequested():
            return f"{who} is to leave, {_LEAVING.get(body.cause, 'for no reason')}"
        case events.PlayerStood():
            why = _IDLE if body.idle else _LEAVING.get(body.cause, "for no reason")
            return f"{who} leaves with {body.stack:,} chips, {why}"
        case events.WaitingBegan():
            return f"{who} waits for a seat"
        case events.SeatOffered():
            return f"{who} is offered seat {body.seat}"
        case events.WaitingEnded():
            return f"{who} {'is taken off' if body.lapsed else 'leaves'} the waiting list"
        case events.BetSet():
            return f"{who} sets the bet to {body.bet:,}"
        case events.PlayerReady():
            return f"{who} is ready"
        case events.CutCommitted():
            return f"{who} commits to a share of the next cut"
        case events.RoundLocked():
            cutters = _seats_of([cutter.player_id for cutter in body.cutters], body)
            asked = f"; shares are asked of {cutters}"
            return f"{who} locks round {body.round} for {_stakes(body)}{asked}{_short_stacks(body)}"
        case events.RoundDealt():
            limit = f"{(body.deadline_ms - at_ms) / 1000:g} s to submit"
            if body.HasField("cut"):
                return f"Round {body.round} is dealt, {_tell_cut(body)}: {limit}"
            return (
                f"{who} deals round {body.round} to {_stakes(body)}, {limit}{_short_stacks(body)}"
            )
        case events.HandSubmitted():
            reveal = ", revealing entropy for the next round" if body.entropy else ""
            return f"{who} {_SET_BY.get(body.set_by, 'is set by no one')}{reveal}"
        case events.Showdown():
            return f"Showdown of round {body.round}"
        case events.ClocksRestarted():
            return "The service was away, so the clocks start again"
        case events.RoundVoided():
            return f"Round {body.round} is voided ({VOID_CAUSES.get(body.cause, 'no cause')})"
        case events.DealerReset():
            return f"The dealer commits to a new seed ({VOID_CAUSES.get(body.cause, 'no cause')})"
        case events.ClosingBegan():
            return "An operator begins to close the table"
        case events.TableClosed():
            return "The table closes"
    return "An event that cannot be read"


def _stakes(round: _Begun) -> str:
    seats = ", ".join(str(place.seat) for place in round.players)
    return f"seats {seats}: bet {round.terms.bet:,}, pay table {round.terms.pay_table.name}"


def _short_stacks(round: _Begun) -> str:
    return "".join(f"; {each.player_id} is short of chips" for each in round.left_out)


def _seats_of(players: Sequence[str], round: _Begun) -> str:
    seats = {place.player_id: str(place.seat) for place in round.players}
    listed = ", ".join(seats.get(player, player) for player in players)
    return f"seat{'s' * (len(players) > 1)} {listed}" if players else "nobody"


def _tell_cut(dealt: events.RoundDealt) -> str:
    told = f"cut by {_seats_of([share.player_id for share in dealt.cut.shares], dealt)}"
    missed = dealt.cut.missed[:]
    return f"{told}, with no share in time from {_seats_of(missed, dealt)}" if missed else told


def describe_table(table: Table) -> dict[str, object]:
    round = table.round
    return {
        "table": table.id,
        "seq": table.seq,
        "at_ms": table.at_ms,
        "closed": table.closed,
        "private": table.private,
        "bet": table.bet,
        "rounds_dealt": table.rounds_dealt,
        "round_is_open": round is not None,
        "locked_round": table.lock.number if table.lock else None,
        "deadline_ms": round.deadline_ms if round else None,
        "next_seed_hash": table.next_seed.hash.hex(),
        "seats": [
            {
                "seat": seat.number,
                "player": seat.player,
                "stack": seat.stack,
                "is": seat_flags(table, seat),
                "cut_commitment": seat.cut_commitment.hex(),
            }
            for seat in sorted(table.seats.values(), key=lambda seat: seat.number)
        ],
        "waiting": list(table.waiting),
    }


def seat_flags(table: Table, seat: Seat) -> list[str]:
    lock = table.lock
    submitted = table.round is not None and seat.player in table.round.submissions
    flags = {
        "a bot": seat.bot,
        "buying in": seat.buy_in is not None,
        "locked in": lock is not None and seat.player in lock.players,
        "asked to cut": lock is not None and seat.player in lock.cutters,
        "setting a hand": lock is None and table.is_in_round(seat.player) and not submitted,
        "submitted": submitted,
        "sitting out": seat.sitting_out,
        "leaving": bool(seat.leaving),
    }
    return [name for name, holds in flags.items() if holds]
