"""What can be asked of a table. Whatever is random comes in with the command."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from paigow_api.errors import Reason
from paigow_api.v1.events_pb2 import Event, Seated, VoidCause
from paigow_api.v1.game_pb2 import TableRules
from paigow_rules import Card
from paigow_table.domain.state import PlayerId


class Open(NamedTuple):
    rules: TableRules
    private: bool
    nonce: bytes
    players: Sequence[Seated] = ()
    """Those of a tournament's table."""


class Admit(NamedTuple):
    player: PlayerId


class Sit(NamedTuple):
    player: PlayerId
    bot: bool = False
    seat: int = 0
    buy_in: int = 0
    entropy_commitment: bytes = b""
    cut_commitment: bytes = b""


class TopUp(NamedTuple):
    player: PlayerId
    amount: int


class FinishBuyIn(NamedTuple):
    player: PlayerId
    buy_in: int
    outcome: int | Reason
    """The chips that settlement put in escrow, or why it did not."""


class Stand(NamedTuple):
    player: PlayerId


class SitOut(NamedTuple):
    player: PlayerId
    sitting_out: bool


class JoinWaitingList(NamedTuple):
    player: PlayerId
    bot: bool = False


class LeaveWaitingList(NamedTuple):
    player: PlayerId


class SetBet(NamedTuple):
    player: PlayerId
    bet: int


class Ready(NamedTuple):
    player: PlayerId
    round: int


class Deal(NamedTuple):
    player: PlayerId
    nonce: bytes
    round: int = 0
    in_maintenance: bool = False
    takes_cuts: bool = False


class DealItself(NamedTuple):
    """A tournament's table deals if it is time, or closes if it has played its rounds."""

    nonce: bytes
    takes_cuts: bool = False


class LogTournament(NamedTuple):
    """The lobby adds to a tournament's own log, if that still ends at `after_seq`."""

    after_seq: int
    at_ms: int
    events: Sequence[Event]


class CommitToCut(NamedTuple):
    player: PlayerId
    commitment: bytes


class Share(NamedTuple):
    value: bytes
    next_commitment: bytes = b""


class FinishCut(NamedTuple):
    """Deals a locked round with the shares that have come, if they are all or the wait is over."""

    round: int
    shares: Mapping[PlayerId, Share]
    nonce: bytes
    waited_until_ms: int = 0
    """The log's clock has reached this time, whatever the replica's own says."""


class Submit(NamedTuple):
    player: PlayerId
    round: int
    low: tuple[Card, ...]
    high: tuple[Card, ...] = ()
    entropy: bytes = b""
    entropy_commitment: bytes = b""


class Remove(NamedTuple):
    """An operator takes a player off the table."""

    player: PlayerId


class Close(NamedTuple):
    """An operator closes the table."""


class Tick(NamedTuple):
    """Time has passed."""

    absent: frozenset[PlayerId] = frozenset()
    idle: frozenset[PlayerId] = frozenset()
    """Those who have been idle for the table's limit while a person waited."""


class ResetDealer(NamedTuple):
    """The seeds that were committed to may have been shown, or can no longer be made."""

    cause: VoidCause.ValueType
    epoch: str
    nonce: bytes


class CheckHead(NamedTuple):
    """Changes nothing, but is answered only if the table in memory is the table in the log."""


class RestartClocks(NamedTuple):
    """The service was away, and that time must not count."""


Command = (
    Open
    | Admit
    | Sit
    | TopUp
    | FinishBuyIn
    | Stand
    | SitOut
    | JoinWaitingList
    | LeaveWaitingList
    | SetBet
    | Ready
    | Deal
    | DealItself
    | LogTournament
    | CommitToCut
    | FinishCut
    | Submit
    | Remove
    | Close
    | Tick
    | ResetDealer
    | CheckHead
    | RestartClocks
)
