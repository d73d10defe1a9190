"""What is shown of a tournament: its summary, and its entrants in order."""

from collections.abc import Mapping
from typing import NamedTuple

from paigow_api.scores import in_bets
from paigow_api.v1 import tournament_pb2 as pb
from paigow_api.v1.events_pb2 import Score
from paigow_api.v1.internal_pb2 import StoredTournament
from paigow_lobby.tournaments.domain.fold import phase_of
from paigow_lobby.tournaments.domain.terms import stages_of
from paigow_rules.tournament import Record, prizes, standings


class AtTable(NamedTuple):
    """This is how a player has done in the stage that is being played."""

    score: Score
    open_table_id: str


_NOWHERE = AtTable(Score(), "")


def ranked(state: StoredTournament, now: Mapping[str, AtTable] = {}) -> list[tuple[int, Record]]:
    records = []
    for player_id, entrant in state.entrants.items():
        past, live = entrant.score, now.get(player_id, _NOWHERE).score
        records.append(
            Record(
                player_id,
                draw=entrant.draw or entrant.joined_seq,
                rounds=past.rounds + live.rounds,
                own_hands=past.own_hands + live.own_hands,
                points=past.points + live.points,
                left=entrant.left,
            )
        )
    return standings(records)


def entrants_of(state: StoredTournament, now: Mapping[str, AtTable]) -> list[pb.Entrant]:
    shown = []
    for place, record in ranked(state, now):
        entrant, at = state.entrants[record.player_id], now.get(record.player_id)
        if not entrant.buy_in:
            shown.append(
                pb.Entrant(
                    player_id=record.player_id,
                    bot=entrant.bot,
                    place=0 if state.cancelled else place,
                    rounds=record.rounds,
                    own_hands=record.own_hands,
                    score=in_bets(record.mean, state.rules.scoring),
                    table_id=at.open_table_id if at and not entrant.left else "",
                    away=(at.score if at else entrant.score).away,
                    left=entrant.left,
                    prize=0 if state.cancelled else entrant.paid,
                    draw=entrant.draw,
                )
            )
    return shown


def summary_of(state: StoredTournament) -> pb.Tournament:
    """Gives all of a tournament that its own log holds."""
    rules, count = state.rules, sum(not each.buy_in for each in state.entrants.values())
    pool, places = rules.fee * count, range(1, min(count, len(rules.prize_percents)) + 1)
    return pb.Tournament(
        tournament_id=state.tournament_id,
        rules=rules,
        phase=phase_of(state),
        entrants=count,
        pool=pool,
        prizes=prizes(pool, rules.prize_percents[:], places) if pool else [],
        stage=state.stage,
        stages=stages_of(rules),
        opened_at_ms=state.opened_at_ms,
        started_at_ms=state.started_at_ms,
        ended_at_ms=state.ended_at_ms,
        cancelled=state.cancelled,
        seed_hash=state.seed_hash,
        seed=state.seed,
    )
