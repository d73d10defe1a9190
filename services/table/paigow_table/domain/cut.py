"""The rules of the cut: a round is locked first, and only then do players reveal their shares."""

from paigow_api.errors import Reason, Refusal
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_rules import cut_commitment
from paigow_table.domain import commands
from paigow_table.domain.state import Lock, PlayerId, Seat, Table

# Whoever just kept the table waiting gets this part of the wait. With none at all, one lost share
# would leave them out of the next cut too, and that round could be known beforehand.
BRIEF_WAIT_DIVISOR = 8


def commit(table: Table, command: commands.CommitToCut) -> list[Event]:
    if (seat := table.seats.get(command.player)) is None:
        raise Refusal(Reason.NOT_SEATED, "take a seat first")
    if command.commitment in (b"", seat.cut_commitment):
        return []
    return [committed(seat.player, command.commitment)]


def committed(player: PlayerId, commitment: bytes) -> Event:
    return Event(cut_committed=events.CutCommitted(player_id=player, commitment=commitment))


def cutters_among(table: Table, players: list[Seat]) -> list[events.Cutter]:
    full_ms = table.cut_wait_ms
    return [
        events.Cutter(
            player_id=seat.player,
            commitment=seat.cut_commitment,
            wait_ms=full_ms // BRIEF_WAIT_DIVISOR if seat.player in table.waited_out else full_ms,
            bot=seat.bot,
        )
        for seat in players
        if seat.cut_commitment
    ]


def require_share(lock: Lock, player: PlayerId, value: bytes) -> None:
    if (cutter := lock.cutters.get(player)) is None:
        raise Refusal(Reason.NOT_IN_ROUND, "this round's cut has no commitment of yours")
    if cut_commitment(value) != cutter.commitment:
        raise Refusal(Reason.ENTROPY_MISMATCH, "that is not the share that you committed to")


def outcome(lock: Lock, command: commands.FinishCut) -> events.CutOutcome:
    """Lists the shares in the lock's order, since a free order would be a choice among decks."""
    cut = events.CutOutcome()
    for player in lock.cutters:
        if share := command.shares.get(player):
            require_share(lock, player, share.value)
            cut.shares.add(
                player_id=player, value=share.value, next_commitment=share.next_commitment
            )
        else:
            cut.missed.append(player)
    return cut
