"""Makes a tournament's rules from what its host asked for, and each table's from those."""

from paigow_api.errors import invalid
from paigow_api.v1 import game_pb2 as pb
from paigow_api.v1.lobby_pb2 import CreateTableRequest
from paigow_api.v1.tournament_pb2 import CreateTournamentRequest
from paigow_lobby.domain.options import Options
from paigow_rules import MIN_PLAYERS
from paigow_rules.tournament import BET

STAKE = "tournament"
MAX_ENTRANTS = 1000
ENTRANTS_WITHOUT_A_TIME = 6
MAX_ROUNDS, DEFAULT_ROUNDS, DEFAULT_ROUNDS_PER_STAGE = 200, 12, 4
# Each stage logs every entrant twice, and a whole log must fit in one Kafka record.
MAX_SEATINGS = 12_000
MAX_FEE = 10**9
MAX_PRIZES = 100
USUAL_PRIZES, ENTRANTS_FOR_USUAL_PRIZES = (50, 30, 20), 6
MAX_DAYS_AHEAD = 60
ARRIVAL_WAIT_MS = 15_000


def rules_of(asked: CreateTournamentRequest, options: Options) -> pb.TournamentRules:
    table = CreateTableRequest(
        pay_table=asked.pay_table,
        seats=asked.seats,
        time_limit_ms=asked.time_limit_ms,
        no_waits=asked.no_waits,
    )
    tables = options.rules(table)
    tables.stake, tables.min_bet, tables.max_bet = STAKE, BET, BET
    most = asked.max_entrants or (MAX_ENTRANTS if asked.starts_at_ms else ENTRANTS_WITHOUT_A_TIME)
    most = _within("max_entrants", most, MIN_PLAYERS, MAX_ENTRANTS)
    rounds = _within("rounds", asked.rounds or DEFAULT_ROUNDS, 1, MAX_ROUNDS)
    shortest_stage = -(-rounds // (MAX_SEATINGS // most))
    per_stage = min(asked.rounds_per_stage or max(DEFAULT_ROUNDS_PER_STAGE, shortest_stage), rounds)
    if per_stage < shortest_stage:
        problem = f"must be at least {shortest_stage}, for {rounds} rounds and {most:,} entrants"
        raise invalid("rounds_per_stage", problem)
    if asked.scoring not in pb.Scoring.values():
        raise invalid("scoring", "must be by bets or by accuracy")
    return pb.TournamentRules(
        tables=tables,
        rounds=rounds,
        rounds_per_stage=per_stage,
        scoring=asked.scoring or pb.SCORING_BETS,
        max_entrants=most,
        min_entrants=_within("min_entrants", asked.min_entrants or MIN_PLAYERS, MIN_PLAYERS, most),
        fee=_within("fee", asked.fee, 0, MAX_FEE),
        prize_percents=_prize_percents(list(asked.prize_percents), most),
        starts_at_ms=asked.starts_at_ms,
        private=asked.private,
        people_only=asked.people_only,
    )


def require_timely(rules: pb.TournamentRules, now_ms: int) -> None:
    if rules.starts_at_ms and rules.starts_at_ms <= now_ms:
        raise invalid("starts_at_ms", "has passed")
    if rules.starts_at_ms > now_ms + MAX_DAYS_AHEAD * 86_400_000:
        raise invalid("starts_at_ms", f"must be within {MAX_DAYS_AHEAD} days")


def _within(field: str, value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise invalid(field, f"must be from {least:,} to {most:,}")
    return value


def _prize_percents(percents: list[int], entrants: int) -> list[int]:
    if not percents:
        return list(USUAL_PRIZES) if entrants >= ENTRANTS_FOR_USUAL_PRIZES else [100]
    if len(percents) > (most := min(entrants, MAX_PRIZES)):
        raise invalid("prize_percents", f"must be for at most {most} places")
    if sum(percents) != 100:
        raise invalid("prize_percents", f"must sum to 100, not {sum(percents):,}")
    if percents != sorted(percents, reverse=True) or not percents[-1]:
        raise invalid("prize_percents", "must each be at least 1, and at most the one before")
    return percents


def stages_of(rules: pb.TournamentRules) -> int:
    return -(-rules.rounds // (rules.rounds_per_stage or 1))


def table_rules(
    tournament_id: str, rules: pb.TournamentRules, stage: int, players: int
) -> pb.TableRules:
    before = (stage - 1) * rules.rounds_per_stage
    part = pb.TournamentStage(
        tournament_id=tournament_id,
        stage=stage,
        rounds=min(rules.rounds_per_stage, rules.rounds - before),
        rounds_before=before,
        rounds_in_all=rules.rounds,
        scoring=rules.scoring,
        arrival_wait_ms=min(ARRIVAL_WAIT_MS, rules.tables.time_limit_ms),
    )
    table = pb.TableRules(tournament=part)
    table.MergeFrom(rules.tables)
    table.seats = players
    return table
