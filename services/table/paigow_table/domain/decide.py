"""From a command to its events, or to a refusal."""

from typing import assert_never

from paigow_api.log import LOG_VERSION
from paigow_api.v1.events_pb2 import ClocksRestarted, Event, PlayersSeated, TableOpened
from paigow_table.domain import commands, cut, rounds, seating, tournaments
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.evolve import evolve
from paigow_table.domain.state import Table


def step(
    table: Table, command: commands.Command, dealer: Dealer, now_ms: int
) -> tuple[Table, list[Event]]:
    """Returns the table after a command, with its events and all that follow from them."""
    now_ms = max(now_ms, table.at_ms)  # Replicas' clocks differ, but the log's never runs back.
    if isinstance(command, commands.FinishCut):
        now_ms = max(now_ms, command.waited_until_ms)
    tournament_id = table.tournament_id
    if isinstance(command, commands.LogTournament):
        # The lobby decided by its own clock, so the log must show that one.
        now_ms, tournament_id = max(command.at_ms, table.at_ms), table.id
    elif isinstance(command, commands.Open):
        tournament_id = command.rules.tournament.tournament_id
    happened: list[Event] = []
    due = decide(table, command, dealer, now_ms)
    while due:
        for event in due:
            event.table_id, event.seq = table.id, table.seq + 1
            event.at_ms, event.version = now_ms, LOG_VERSION
            if tournament_id:
                event.tournament_id = tournament_id
            table = evolve(table, event)
        happened += due
        if tournament_id:
            follows = tournaments.consequence(table, dealer)
        else:
            follows = rounds.consequence(table, dealer) or seating.consequence(table, now_ms)
        due = [follows] if follows else []
    return table, happened


def decide(table: Table, command: commands.Command, dealer: Dealer, now_ms: int) -> list[Event]:
    if isinstance(command, commands.LogTournament):
        return [] if table.closed else tournaments.log(table, command)
    table.require_open()
    if table.tournament_id:
        decided = tournaments.decide(table, command, dealer, now_ms)
        if decided is not None:
            return decided
    match command:
        case commands.Submit():
            return rounds.submit(table, command, dealer)
        case commands.Deal():
            return rounds.deal(table, command, dealer, now_ms)
        case commands.DealItself():
            return tournaments.deal_itself(table, command, dealer, now_ms)
        case commands.FinishCut():
            return rounds.finish_cut(table, command, dealer, now_ms)
        case commands.CommitToCut():
            return cut.commit(table, command)
        case commands.Ready():
            return rounds.ready(table, command)
        case commands.SetBet():
            return rounds.set_bet(table, command)
        case commands.Sit():
            return seating.sit(table, command)
        case commands.TopUp():
            return seating.top_up(table, command)
        case commands.FinishBuyIn():
            return seating.finish_buy_in(table, command)
        case commands.Stand():
            return seating.stand(table, command)
        case commands.SitOut():
            return seating.sit_out(table, command)
        case commands.JoinWaitingList():
            return seating.join_waiting_list(table, command)
        case commands.LeaveWaitingList():
            return seating.leave_waiting_list(table, command)
        case commands.Admit():
            return seating.admit(table, command)
        case commands.Remove():
            return seating.remove(table, command)
        case commands.Close():
            return seating.close(table)
        case commands.Open():
            return _open(table, command, dealer)
        case commands.Tick():
            overdue = rounds.time_passes(table, dealer, now_ms)
            return overdue + seating.time_passes(table, command, now_ms)
        case commands.ResetDealer():
            return rounds.reset_dealer(table, command, dealer)
        case commands.CheckHead():
            return []
        case commands.RestartClocks():
            return _restart_clocks(table, now_ms)
    assert_never(command)


def _open(table: Table, command: commands.Open, dealer: Dealer) -> list[Event]:
    if table.seq:
        return []
    first_seed = dealer.commit(table.id, 1, command.nonce)
    opened = TableOpened(rules=command.rules, private=command.private, next_seed=first_seed)
    if command.players:
        seated = PlayersSeated(players=command.players)
        return [Event(table_opened=opened), Event(players_seated=seated)]
    return [Event(table_opened=opened)]


def _restart_clocks(table: Table, now_ms: int) -> list[Event]:
    if table.next_deadline_ms() is None and table.lock is None:
        return []
    offers = any(waiter.offered_seat for waiter in table.waiting.values())
    restarted = ClocksRestarted(
        deadline_ms=now_ms + table.rules.time_limit_ms if table.round else 0,
        offers_until_ms=now_ms + table.rules.offer_hold_ms if offers else 0,
    )
    return [Event(clocks_restarted=restarted)]
