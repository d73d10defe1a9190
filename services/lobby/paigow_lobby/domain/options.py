"""Makes the rules of a new table from what the operator offers and what a player chose."""

from paigow_api.conversions import pay_table_message
from paigow_api.errors import invalid
from paigow_api.v1 import lobby_pb2 as pb
from paigow_api.v1.game_pb2 import TableRules
from paigow_lobby.domain.game import MAX_SEATS, MAX_TIME_LIMIT, MIN_SEATS, MIN_TIME_LIMIT, Game
from paigow_rules import PayTable


class Options:
    def __init__(self, game: Game) -> None:
        self._game = game

    def offered(self) -> pb.GetGameOptionsResponse:
        game = self._game
        return pb.GetGameOptionsResponse(
            stakes=[
                pb.GetGameOptionsResponse.Stake(name=name, min_bet=s.min_bet, max_bet=s.max_bet)
                for name, s in game.stakes.items()
            ],
            pay_tables=[pay_table_message(game.pay_table(name)) for name in game.pay_table_names()],
            default_seats=game.seats,
            default_time_limit_ms=_ms(game.seconds.time_limit),
        )

    def stake(self, name: str) -> str:
        return _chosen("stake", name, list(self._game.stakes))

    def pay_table(self, name: str) -> PayTable:
        return self._game.pay_table(_chosen("pay_table", name, self._game.pay_table_names()))

    def rules(self, request: pb.CreateTableRequest) -> TableRules:
        game, seconds = self._game, self._game.seconds
        stake = self.stake(request.stake)
        pay_table = self.pay_table(request.pay_table)
        seats = request.seats or game.seats
        if not MIN_SEATS <= seats <= MAX_SEATS:
            raise invalid("seats", f"must be from {MIN_SEATS} to {MAX_SEATS}")
        time_limit_ms = request.time_limit_ms or _ms(seconds.time_limit)
        if not _ms(MIN_TIME_LIMIT) <= time_limit_ms <= _ms(MAX_TIME_LIMIT):
            raise invalid("time_limit_ms", f"must be {MIN_TIME_LIMIT} to {MAX_TIME_LIMIT} seconds")
        return TableRules(
            stake=stake,
            min_bet=game.stakes[stake].min_bet,
            max_bet=game.stakes[stake].max_bet,
            seats=seats,
            pay_table=pay_table_message(pay_table),
            time_limit_ms=time_limit_ms,
            showdown_wait_ms=0 if request.no_waits else _ms(seconds.showdown_wait),
            raise_wait_ms=0 if request.no_waits else _ms(seconds.raise_wait),
            offer_hold_ms=_ms(seconds.offer_hold),
            absence_ms=_ms(seconds.absence),
            empty_ms=_ms(seconds.empty),
            hints=request.hints,
            cut_wait_ms=_ms(seconds.cut_wait),
            idle_seat_ms=_ms(seconds.idle_seat),
        )


def _chosen(field: str, name: str, offered: list[str]) -> str:
    """Returns the offered name that a player chose, or the first if they chose none."""
    chosen = name.strip().lower() or offered[0]
    if chosen not in offered:
        raise invalid(field, f"must be one of: {', '.join(offered)}")
    return chosen


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
