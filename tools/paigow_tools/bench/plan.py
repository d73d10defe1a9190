"""What a run is asked to do."""

from dataclasses import dataclass

SEATS = 6
MOVES_PER_ROUND = SEATS + 1
"""A round takes a Deal, and each player's Submit. Its Cuts are not counted."""


@dataclass(frozen=True)
class Plan:
    tables: int = 50
    seconds: float = 10
    warm_up: float = 2
    streams: str = "shared"
    """`shared` is one Play stream for all, `player` one each, and `unary` calls and WatchTable."""
    rate: float = 0
    """The moves to send each second. With 0, every player moves as soon as they can."""
    observers: int = 0
    """They all watch the first table."""
    connections: int = 300
    """The players' streams are spread over at most this many."""


@dataclass(frozen=True)
class PagePlan:
    """A run whose players are people with the page open."""

    tables: int = 50
    seconds: float = 30
    round_seconds: float = 30
    restart_gateway: bool = False
    """After the measurement, the gateway is killed and started again while play goes on."""
