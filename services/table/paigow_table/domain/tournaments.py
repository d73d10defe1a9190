"""The rules of a tournament's tables, and of its own log, where they differ from any table's.

Sitting out there means being away: the player is dealt in, and nobody waits for them.
"""

from paigow_api.errors import Reason, Refusal
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_table.domain import commands, rounds
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.state import PlayerId, Table

_NOT_FOR_PLAYERS = (
    commands.Sit,
    commands.TopUp,
    commands.JoinWaitingList,
    commands.SetBet,
    commands.Deal,
)


def log(table: Table, command: commands.LogTournament) -> list[Event]:
    is_next = table.seq == command.after_seq and (table.is_tournament_log or not table.seq)
    return list(command.events) if is_next else []


def decide(
    table: Table, command: commands.Command, dealer: Dealer, now_ms: int
) -> list[Event] | None:
    """Returns None for a command that does the same as at any table."""
    if table.is_tournament_log:
        return []
    if isinstance(command, _NOT_FOR_PLAYERS):
        message = "a tournament's table seats its own players, and deals by itself"
        raise Refusal(Reason.TOURNAMENT_TABLE, message)
    match command:
        case commands.Submit():
            return rounds.submit(table, command, dealer) + _set_away(table, command.player, False)
        case commands.Stand():
            return _set_away(table, table.require_seated(command.player).player, True)
        case commands.Remove():
            return _set_away(table, command.player, True) if command.player in table.seats else []
        case commands.Tick():
            overdue = rounds.time_passes(table, dealer, now_ms)
            late = [event.hand_submitted.player_id for event in overdue]
            return overdue + [event for player in late for event in _set_away(table, player, True)]
    return None


def deal_itself(
    table: Table, command: commands.DealItself, dealer: Dealer, now_ms: int
) -> list[Event]:
    if not table.waits_to_deal_itself or now_ms < table.deal_after_ms():
        return []
    if not table.rounds_left:
        return [Event(table_closed=events.TableClosed())]
    deal = commands.Deal("", command.nonce, takes_cuts=command.takes_cuts)
    return rounds.begin(table, table.lineup(), deal, dealer, now_ms)


def _set_away(table: Table, player: PlayerId, is_away: bool) -> list[Event]:
    if table.seats[player].sitting_out == is_away:
        return []
    return [Event(sit_out_changed=events.SitOutChanged(player_id=player, sitting_out=is_away))]


def consequence(table: Table, dealer: Dealer) -> Event | None:
    """Gives the next event that must follow without a command, if there is one."""
    if table.round is not None:
        unset = table.round.yet_to_submit()
        if unset and all(table.seats[player].sitting_out for player in unset):
            return rounds.set_for(table.id, table.round, unset[0], events.SET_BY_AWAY, dealer)
        return rounds.consequence(table, dealer)
    if table.closing and table.lock is None and not table.closed:
        return Event(table_closed=events.TableClosed())
    return None
