"""The rules of a round: the bet, the deal, the settings and the showdown."""

from collections.abc import Sequence

from paigow_api.conversions import pay_table_of
from paigow_api.errors import Reason, Refusal
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_rules import MIN_PLAYERS, Card, commitment, versions
from paigow_rules.versions import rules_of
from paigow_table.domain import commands, cut
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.state import Lineup, Lock, PlayerId, Round, Table

MAINTENANCE_RETRY_MS = 2000


def set_bet(table: Table, command: commands.SetBet) -> list[Event]:
    if table.require_seated(command.player).number != 1:
        raise Refusal(Reason.NOT_SEAT_ONE, "only the player in seat 1 sets the bet")
    _require_no_round(table)
    low, high = table.rules.min_bet, table.rules.max_bet
    if not low <= command.bet <= high:
        message = f"the bet here is from {low:,} to {high:,}"
        raise Refusal(Reason.BET_OUT_OF_RANGE, message, min=low, max=high)
    if command.bet == table.bet:
        return []
    return [Event(bet_set=events.BetSet(player_id=command.player, bet=command.bet))]


def _require_no_round(table: Table) -> None:
    if table.open_round is not None:
        raise Refusal(Reason.ROUND_IN_PROGRESS, "wait for this round's showdown")


def ready(table: Table, command: commands.Ready) -> list[Event]:
    table.require_seated(command.player)
    if command.round != table.rounds_dealt or command.player not in table.unready:
        return []
    return [Event(player_ready=events.PlayerReady(player_id=command.player))]


def deal(table: Table, command: commands.Deal, dealer: Dealer, now_ms: int) -> list[Event]:
    if table.require_seated(command.player).bot and table.people():
        raise Refusal(Reason.NOT_FOR_BOTS, "while a person is seated, bots do not deal")
    _require_no_round(table)
    table.require_not_closing()
    if command.in_maintenance:
        message = "dealing is paused for maintenance"
        raise Refusal(Reason.MAINTENANCE, message, retry_after_ms=MAINTENANCE_RETRY_MS)
    number = table.rounds_dealt + 1
    if command.round not in (0, number):
        raise Refusal(Reason.STALE_ROUND, f"the next round is {number}, not {command.round}")
    lineup = table.lineup()
    if len(lineup.players) < MIN_PLAYERS:
        raise Refusal(Reason.TOO_FEW_PLAYERS, f"a round needs {MIN_PLAYERS} players with chips")
    if (wait_ms := table.deal_after_ms(command.player) - now_ms) > 0:
        raise Refusal(Reason.TOO_SOON, "give the others a moment", retry_after_ms=wait_ms)
    return begin(table, lineup, command, dealer, now_ms)


def begin(
    table: Table, lineup: Lineup, command: commands.Deal, dealer: Dealer, now_ms: int
) -> list[Event]:
    """Locks or deals the next round, which is known to be allowed."""
    number, (players, left_out) = table.rounds_dealt + 1, lineup
    dealer.seed(table.id, table.next_seed)  # Never log a round whose cards cannot be made.
    terms = events.Terms(
        bet=table.bet,
        pay_table=table.rules.pay_table,
        rules_version=versions.FOR_NEW_ROUNDS.rules_version,
        shuffle_version=versions.FOR_NEW_ROUNDS.shuffle_version,
    )
    seats = {seat.player: seat.number for seat in players}
    plan = Lock(table.seq + 1, number, command.player, terms, seats, left_out, cutters={})
    if not (command.takes_cuts and (cutters := cut.cutters_among(table, players))):
        return [_dealt(table, plan, dealer.commit(table.id, number + 1, command.nonce), now_ms)]
    event = Event(round_locked=events.RoundLocked(seed_hash=table.next_seed.hash, cutters=cutters))
    _describe(event.round_locked, plan)
    for player, value in table.next_entropy:
        event.round_locked.entropy.add(player_id=player, value=value)
    return [event]


def finish_cut(
    table: Table, command: commands.FinishCut, dealer: Dealer, now_ms: int
) -> list[Event]:
    lock = table.lock
    if lock is None or lock.number != command.round or now_ms < lock.due_ms(command.shares):
        return []
    dealer.seed(table.id, table.next_seed)
    event = _dealt(table, lock, dealer.commit(table.id, lock.number + 1, command.nonce), now_ms)
    event.round_dealt.cut.CopyFrom(cut.outcome(lock, command))
    return [event]


def _dealt(table: Table, plan: Lock, next_seed: events.SeedCommitment, now_ms: int) -> Event:
    deadline_ms = now_ms + table.rules.time_limit_ms
    event = Event(round_dealt=events.RoundDealt(deadline_ms=deadline_ms, next_seed=next_seed))
    _describe(event.round_dealt, plan)
    return event


def _describe(round: events.RoundLocked | events.RoundDealt, plan: Lock) -> None:
    round.round, round.player_id = plan.number, plan.dealer
    round.terms.CopyFrom(plan.terms)
    for player, seat in plan.players.items():
        round.players.add(player_id=player, seat=seat)
    for player, needed in plan.left_out.items():
        round.left_out.add(player_id=player, needed=needed)


def submit(table: Table, command: commands.Submit, dealer: Dealer) -> list[Event]:
    seat, round = table.require_seated(command.player), table.round
    if round is None or round.number != command.round:
        raise Refusal(Reason.STALE_ROUND, f"round {command.round} is not being played")
    if seat.player not in round.players:
        raise Refusal(Reason.NOT_IN_ROUND, "you play from the next round")
    if seat.player in round.submissions:
        raise Refusal(Reason.ALREADY_SUBMITTED, "your hand is already set")
    cards = dealer.hands(table.id, round)[seat.player]
    if not is_made_of(cards, command):
        raise Refusal(
            Reason.NOT_YOUR_CARDS, "set the seven cards that you were dealt, two and five"
        )
    positions = positions_of(command.low, cards)
    try:
        rules_of(round.terms).setting(cards, positions)
    except ValueError:
        message = "the five-card hand must be greater than the two-card hand"
        raise Refusal(Reason.FOUL, message) from None
    if command.entropy and commitment(command.entropy) != seat.entropy_commitment:
        raise Refusal(Reason.ENTROPY_MISMATCH, "that is not the value that you committed to")
    submitted = events.HandSubmitted(
        round=round.number,
        player_id=seat.player,
        set_by=events.SET_BY_PLAYER,
        low_positions=positions,
        entropy=command.entropy,
        entropy_commitment=command.entropy_commitment,
    )
    return [Event(hand_submitted=submitted)]


def is_made_of(cards: Sequence[Card], command: commands.Submit) -> bool:
    rest = set(cards) - set(command.low)
    if (len(command.low), len(rest)) != (2, 5):
        return False
    return not command.high or (len(command.high) == 5 and set(command.high) == rest)


def positions_of(low: Sequence[Card], cards: Sequence[Card]) -> tuple[int, int]:
    first, second = sorted(map(cards.index, low))
    return first, second


def reset_dealer(table: Table, command: commands.ResetDealer, dealer: Dealer) -> list[Event]:
    # A locked round uses up its number, since a second lock for it would be proof of cheating.
    round = table.open_round
    last = round.number if round else table.rounds_dealt
    seed = dealer.commit(table.id, last + 1, command.nonce)
    reset = events.DealerReset(cause=command.cause, epoch=command.epoch, next_seed=seed)
    if round is None:
        return [Event(dealer_reset=reset)]
    voided = events.RoundVoided(round=round.number, cause=command.cause)
    return [Event(round_voided=voided), Event(dealer_reset=reset)]


def time_passes(table: Table, dealer: Dealer, now_ms: int) -> list[Event]:
    if table.round is None or now_ms < table.round.deadline_ms:
        return []
    return [
        set_for(table.id, table.round, player, events.SET_BY_TIME_LIMIT, dealer)
        for player in table.round.yet_to_submit()
    ]


def consequence(table: Table, dealer: Dealer) -> Event | None:
    """Gives the next event that must follow without a command, if there is one."""
    if table.round is None:
        return None
    unset = table.round.yet_to_submit()
    for player in unset:
        if table.seats[player].leaving:
            return set_for(table.id, table.round, player, events.SET_BY_LEAVING, dealer)
    return None if unset else _showdown(table, table.round, dealer)


def set_for(
    table_id: str, round: Round, player: PlayerId, set_by: events.SetBy.ValueType, dealer: Dealer
) -> Event:
    cards = dealer.hands(table_id, round)[player]
    positions = positions_of(rules_of(round.terms).house_way(cards).low, cards)
    submitted = events.HandSubmitted(
        round=round.number, player_id=player, set_by=set_by, low_positions=positions
    )
    return Event(hand_submitted=submitted)


def _showdown(table: Table, round: Round, dealer: Dealer) -> Event:
    hands, rules = dealer.hands(table.id, round), rules_of(round.terms)
    settings = [rules.setting(hands[p], round.submissions[p].low_positions) for p in round.players]
    results = rules.settle(settings, round.terms.bet, pay_table_of(round.terms.pay_table))
    seed = dealer.seed(table.id, round.seed)
    event = Event(showdown=events.Showdown(round=round.number, terms=round.terms, seed=seed))
    showdown = event.showdown
    for player, value in round.entropy:
        showdown.entropy.add(player_id=player, value=value)
    for (player, seat), chips in zip(round.players.items(), results, strict=True):
        low_positions, set_by = round.submissions[player]
        showdown.hands.add(
            player_id=player,
            seat=seat,
            cards=[card.name for card in hands[player]],
            low_positions=low_positions,
            set_by=set_by,
            chips=chips,
            stack=table.seats[player].stack + chips,
        )
    return event
