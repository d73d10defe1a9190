"""Applies events to what the lobby keeps of a tournament, and of its tables. It checks no rule."""

from paigow_api.errors import Reason
from paigow_api.scores import add_round
from paigow_api.v1 import tournament_pb2 as pb
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.internal_pb2 import StoredScores, StoredTournament

SCORED_KINDS = frozenset(
    {"table_opened", "players_seated", "sit_out_changed", "showdown", "table_closed"}
)
"""The events of a tournament's table that its standings depend on."""


def phase_of(state: StoredTournament) -> pb.TournamentPhase.ValueType:
    if state.ended_at_ms:
        return pb.TOURNAMENT_PHASE_CANCELLED if state.cancelled else pb.TOURNAMENT_PHASE_FINISHED
    return pb.TOURNAMENT_PHASE_RUNNING if state.stage else pb.TOURNAMENT_PHASE_OPEN


def apply(state: StoredTournament, event: Event) -> None:
    """Applies an event of the tournament's own log."""
    state.seq, state.at_ms, entrants = event.seq, event.at_ms, state.entrants
    if event.request.id_hash and not state.stage:
        state.requests[event.request.player_id].id_hashes.append(event.request.id_hash)
    match event.WhichOneof("kind"):
        case "tournament_opened":
            state.rules.CopyFrom(event.tournament_opened.rules)
            state.opened_at_ms, state.seed_hash = event.at_ms, event.tournament_opened.seed_hash
        case "entrant_joined":
            joined = event.entrant_joined
            entrant = entrants[joined.player_id]
            entrant.bot, entrant.entropy, entrant.joined_seq = joined.bot, joined.entropy, event.seq
            state.requests[joined.player_id].entries += 1
        case "buy_in_reserved":
            entrant = entrants[event.buy_in_reserved.player_id]
            entrant.buy_in, entrant.reserved_at_ms = event.seq, event.at_ms
        case "buy_in_completed":
            entrant = entrants[event.buy_in_completed.player_id]
            entrant.buy_in = entrant.reserved_at_ms = 0
        case "buy_in_cancelled":
            cancelled = event.buy_in_cancelled
            del entrants[cancelled.player_id]
            # That entry was refused after all, so its retry should try again.
            del state.requests[cancelled.player_id].id_hashes[-1:]
            # Clients retry through an outage, which would soon use up the player's entries.
            if cancelled.reason == Reason.UNAVAILABLE:
                state.requests[cancelled.player_id].entries -= 1
        case "entrant_left" if state.stage:
            entrants[event.entrant_left.player_id].left = True
        case "entrant_left":
            del entrants[event.entrant_left.player_id]
        case "stage_seated":
            _seat(state, event)
        case "stage_scored":
            for score in event.stage_scored.scores:
                total = entrants[score.player_id].score
                total.rounds += score.rounds
                total.own_hands += score.own_hands
                total.points += score.points
                total.away = score.away
            del state.tables[:]
        case "tournament_ended":
            state.ended_at_ms, state.cancelled = event.at_ms, event.tournament_ended.cancelled
            state.requests.clear()
            for payment in event.tournament_ended.payments:
                entrants[payment.player_id].paid = payment.chips
        case "table_closed":
            state.closed = True
            del state.tables[:]


def _seat(state: StoredTournament, event: Event) -> None:
    seated = event.stage_seated
    state.stage = seated.stage
    state.tables.extend(seated.tables)
    if seated.stage == 1:
        state.started_at_ms, state.seed = event.at_ms, seated.seed
        state.requests.clear()
        drawn = (player.player_id for table in seated.tables for player in table.players)
        for number, player_id in enumerate(drawn, 1):
            state.entrants[player_id].draw, state.entrants[player_id].entropy = number, b""


def apply_at_table(table: StoredScores, event: Event) -> None:
    scores = {score.player_id: score for score in table.scores}
    match event.WhichOneof("kind"):
        case "table_opened":
            table.stage.CopyFrom(event.table_opened.rules.tournament)
        case "players_seated":
            for player in event.players_seated.players:
                table.scores.add(player_id=player.player_id, away=player.away)
        case "sit_out_changed":
            scores[event.sit_out_changed.player_id].away = event.sit_out_changed.sitting_out
        case "showdown":
            add_round(scores, event.showdown, table.stage.scoring)
