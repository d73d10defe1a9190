"""Turns the words that name a board into requests."""

from collections.abc import Mapping
from typing import TypeVar

from paigow_api.errors import invalid
from paigow_api.v1 import seasons_pb2 as pb

PERIODS = {"week": pb.PERIOD_WEEK, "month": pb.PERIOD_MONTH}
MEASURES = {"winnings": pb.MEASURE_WINNINGS, "accuracy": pb.MEASURE_ACCURACY}
ROUNDS = {
    "public": pb.ROUNDS_PUBLIC,
    "private": pb.ROUNDS_PRIVATE,
    "with-bots": pb.ROUNDS_WITH_BOTS,
    "all": pb.ROUNDS_ALL,
}

Value = TypeVar("Value")


def board_request(season: str, by: str, rounds: str) -> pb.GetBoardRequest:
    period = PERIODS.get(season.strip().lower(), pb.PERIOD_UNSPECIFIED)
    return pb.GetBoardRequest(
        period=period,
        season="" if period else season,
        measure=_chosen("by", by, MEASURES),
        rounds=_chosen("rounds", rounds, ROUNDS),
    )


def winners_request(period: str, by: str, rounds: str) -> pb.ListWinnersRequest:
    return pb.ListWinnersRequest(
        period=_chosen("period", period, PERIODS),
        measure=_chosen("by", by, MEASURES),
        rounds=_chosen("rounds", rounds, ROUNDS),
    )


def _chosen(field: str, word: str, choices: Mapping[str, Value]) -> Value:
    if (value := choices.get(word.strip().lower())) is None:
        raise invalid(field, f"must be one of {', '.join(choices)}")
    return value
