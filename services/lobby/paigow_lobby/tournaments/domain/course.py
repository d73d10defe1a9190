"""The course of a tournament: its start, its stages and its end."""

from collections.abc import Sequence

from paigow_api.errors import Reason
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.internal_pb2 import StoredTournament
from paigow_lobby.tournaments.domain.entries import finish_fee
from paigow_lobby.tournaments.domain.standings import ranked
from paigow_lobby.tournaments.domain.terms import stages_of
from paigow_rules import MIN_PLAYERS, tournament

# Whoever began to fetch a fee has given up by then, or has crashed.
FEE_OVERDUE_MS = 8000
TIME_TO_FILL_MS = 24 * 3600 * 1000
# Later than this, most entrants would have gone, and the few who stayed would take their fees.
LATEST_START_MS = 15 * 60 * 1000

Groups = list[Sequence[str]]


def starts_at_ms(state: StoredTournament) -> int:
    """Says when an open tournament is to start, or else to be cancelled."""
    if state.rules.starts_at_ms:
        return state.rules.starts_at_ms
    return state.at_ms if _is_full(state) else state.opened_at_ms + TIME_TO_FILL_MS


def _is_full(state: StoredTournament) -> bool:
    return len(state.entrants) == state.rules.max_entrants


def due_ms(state: StoredTournament) -> int:
    """Says from when there is a step to take, apart from waiting for the stage's tables."""
    if state.stage or state.ended_at_ms:
        return 0
    unpaid = [each.reserved_at_ms for each in state.entrants.values() if each.buy_in]
    return min(unpaid) + FEE_OVERDUE_MS if unpaid else starts_at_ms(state)


def why_it_cannot_start(state: StoredTournament, now_ms: int) -> events.Cancellation.ValueType:
    rules = state.rules
    if len(state.entrants) < (rules.min_entrants if rules.starts_at_ms else rules.max_entrants):
        return events.CANCELLATION_TOO_FEW_ENTRANTS
    if now_ms > starts_at_ms(state) + LATEST_START_MS:
        return events.CANCELLATION_MISSED_START
    return events.CANCELLATION_UNSPECIFIED


def next_groups(state: StoredTournament, seed: bytes) -> Groups:
    """Says who sit together in the next stage. There are none if the tournament is over."""
    if not state.stage:
        order = tournament.draw(seed, {p: each.entropy for p, each in state.entrants.items()})
    else:
        order = [record.player_id for _, record in ranked(state) if not record.left]
    if state.stage == stages_of(state.rules) or len(order) < MIN_PLAYERS:
        return []
    return tournament.seating(order, state.rules.tables.seats)


def seat(state: StoredTournament, seed: bytes, groups: Groups, table_ids: list[str]) -> Event:
    seated = events.StageSeated(stage=state.stage + 1, seed=b"" if state.stage else seed)
    for table_id, group in zip(table_ids, groups, strict=True):
        table = seated.tables.add(table_id=table_id)
        for player_id in group:
            entrant = state.entrants[player_id]
            table.players.add(player_id=player_id, bot=entrant.bot, away=entrant.score.away)
    return Event(stage_seated=seated)


def finish(state: StoredTournament) -> list[Event]:
    placed, fee = ranked(state), state.rules.fee
    places = [place for place, _ in placed]
    if not any(places):
        return cancel(state, events.CANCELLATION_NOBODY_PLACED)
    prizes = tournament.prizes(fee * len(placed), state.rules.prize_percents[:], places)
    ended = events.TournamentEnded(fee=fee)
    for (place, record), chips in zip(placed, prizes, strict=True):
        ended.payments.add(player_id=record.player_id, place=place, chips=chips)
    return [Event(tournament_ended=ended), closing()]


def cancel(state: StoredTournament, cause: events.Cancellation.ValueType) -> list[Event]:
    """Returns the fees at once. The log stays open until any tables have been told to close."""
    happened: list[Event] = []
    ended = events.TournamentEnded(cancelled=cause, fee=state.rules.fee)
    for _, record in ranked(state):
        if buy_in := state.entrants[record.player_id].buy_in:
            happened += finish_fee(state, record.player_id, buy_in, Reason.TOURNAMENT_STARTED)
        else:
            ended.payments.add(player_id=record.player_id, chips=state.rules.fee)
    return [*happened, Event(tournament_ended=ended), *([] if state.tables else [closing()])]


def closing() -> Event:
    return Event(table_closed=events.TableClosed())
