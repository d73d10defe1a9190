"""The rules of entering a tournament, paying its fee, and leaving it."""

from paigow_api.errors import Reason, Refusal
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event, RequestStamp
from paigow_api.v1.internal_pb2 import StoredRequests, StoredTournament

# These bound the log, which entering and leaving again would otherwise grow without end.
ENTRIES_PER_PLAYER = 10
PLAYERS_EVER = 5000


def too_late(state: StoredTournament) -> Refusal:
    what = "ended" if state.ended_at_ms else "started"
    return Refusal(Reason.TOURNAMENT_STARTED, f"this tournament has {what}")


def _earlier(state: StoredTournament, player_id: str) -> StoredRequests:
    return state.requests.get(player_id) or StoredRequests()


def enter(
    state: StoredTournament, now_ms: int, joined: events.EntrantJoined, stamp: RequestStamp
) -> list[Event]:
    player_id, rules = joined.player_id, state.rules
    if not state.seq:
        raise Refusal(Reason.UNAVAILABLE, "the tournament is being opened; try again in a moment")
    entrant, earlier = state.entrants.get(player_id), _earlier(state, player_id)
    if (entrant and not entrant.left and not state.cancelled) or stamp.id_hash in earlier.id_hashes:
        return []
    if state.stage or state.ended_at_ms or 0 < rules.starts_at_ms <= now_ms:
        raise too_late(state)
    if joined.bot and rules.people_only:
        raise Refusal(Reason.NOT_FOR_BOTS, "this tournament is for people only")
    if len(state.entrants) >= rules.max_entrants or (
        not earlier.entries and len(state.requests) >= PLAYERS_EVER
    ):
        raise Refusal(Reason.TOURNAMENT_FULL, "this tournament is full")
    if earlier.entries >= ENTRIES_PER_PLAYER:
        message = f"you may enter a tournament {ENTRIES_PER_PLAYER} times"
        raise Refusal(Reason.LIMIT_REACHED, message, limit=ENTRIES_PER_PLAYER)
    first = Event(entrant_joined=joined, request=stamp)
    fee = events.BuyInReserved(player_id=player_id, amount=rules.fee, bot=joined.bot)
    return [first, Event(buy_in_reserved=fee)] if rules.fee else [first]


def finish_fee(
    state: StoredTournament, player_id: str, buy_in: int, refused: Reason | None
) -> list[Event]:
    entrant = state.entrants.get(player_id)
    if entrant is None or entrant.buy_in != buy_in:
        return []
    if refused:
        cancelled = events.BuyInCancelled(player_id=player_id, buy_in=buy_in, reason=refused)
        return [Event(buy_in_cancelled=cancelled)]
    paid = events.BuyInCompleted(player_id=player_id, buy_in=buy_in, amount=state.rules.fee)
    return [Event(buy_in_completed=paid)]


def leave(state: StoredTournament, stamp: RequestStamp) -> list[Event]:
    player_id = stamp.player_id
    entrant = state.entrants.get(player_id)
    if entrant is None or entrant.left or stamp.id_hash in _earlier(state, player_id).id_hashes:
        return []
    if state.ended_at_ms:
        raise too_late(state)
    if entrant.buy_in:
        raise Refusal(Reason.BUY_IN_PENDING, "your fee is still on its way")
    happened = departure(state, player_id, events.LEAVE_CAUSE_ASKED)
    happened[0].request.CopyFrom(stamp)
    return happened


def departure(
    state: StoredTournament, player_id: str, cause: events.LeaveCause.ValueType
) -> list[Event]:
    left = Event(entrant_left=events.EntrantLeft(player_id=player_id, cause=cause))
    if state.stage or not state.rules.fee:
        return [left]
    refund = events.PlayerStood(player_id=player_id, stack=state.rules.fee, cause=cause)
    return [left, Event(player_stood=refund)]
