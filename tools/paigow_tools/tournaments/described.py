"""Turns a tournament, its entrants and its series into JSON objects."""

from collections.abc import Iterable, Mapping
from typing import Any

from paigow_api.v1 import tournament_pb2 as pb
from paigow_api.v1.events_pb2 import Cancellation
from paigow_api.v1.game_pb2 import Scoring
from paigow_tools.output.message_fields import fields

Json = dict[str, Any]


def tournament(shown: pb.Tournament) -> Json:
    rules = shown.rules
    cancelled = Cancellation.Name(shown.cancelled).removeprefix("CANCELLATION_").lower()
    return {
        **fields(shown, "tournament_id", "title", "host_id", "invitation", "series_id"),
        "phase": pb.TournamentPhase.Name(shown.phase).removeprefix("TOURNAMENT_PHASE_").lower(),
        "cancelled": cancelled if shown.cancelled else None,
        "scoring": Scoring.Name(rules.scoring).removeprefix("SCORING_").lower(),
        **fields(rules, "rounds", "rounds_per_stage", "min_entrants", "max_entrants", "fee"),
        **fields(rules, "starts_at_ms", "private", "people_only"),
        **fields(rules.tables, "seats", "time_limit_ms"),
        "pay_table": rules.tables.pay_table.name,
        "prize_percents": rules.prize_percents[:],
        "prizes": shown.prizes[:],
        **fields(shown, "entrants", "pool", "stage", "stages", "started_at_ms", "ended_at_ms"),
        "seed_hash": shown.seed_hash.hex(),
        "seed": shown.seed.hex(),
    }


def standings(entrants: Iterable[pb.Entrant], names: Mapping[str, str]) -> list[Json]:
    shown = [field.name for field in pb.Entrant.DESCRIPTOR.fields]
    return [{"name": names.get(each.player_id, ""), **fields(each, *shown)} for each in entrants]


def series(shown: pb.Series) -> Json:
    return {
        **fields(shown, "series_id", "next_tournament_id", "next_at_ms"),
        "title": shown.tournament.title,
        "weekdays": shown.recurrence.weekdays[:],
        **fields(shown.recurrence, "hour", "minute", "time_zone"),
    }
