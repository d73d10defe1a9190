"""What is shown of a table: to everyone, and to one player alone."""

from collections.abc import Mapping, Sequence

from paigow_api.conversions import hand_value_message, pay_table_of
from paigow_api.log import round_reference
from paigow_api.showdowns import duels_of, shown_settings
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import Event, Showdown
from paigow_rules import LOW_POSITIONS, MIN_PLAYERS, Card, best_settings, review
from paigow_rules.versions import Rules, is_known, rules_of
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.state import PlayerId, Round, Table
from paigow_table.engine.chain import Logged
from paigow_table.engine.receipts import ReceiptSigner
from paigow_table.engine.refusals import needs_newer_release

_OUTCOMES = {1: pb.OUTCOME_WIN, 0: pb.OUTCOME_TIE, -1: pb.OUTCOME_LOSE}


def table_view(table: Table, *, takes_cuts: bool = False) -> pb.TableView:
    view = pb.TableView(
        table_id=table.id,
        seq=table.seq,
        rules=table.rules,
        private=table.private,
        bet=table.bet,
        round=table.rounds_dealt,
        next_seed_hash=table.next_seed.hash,
        default_buy_in=table.default_buy_in,
        takes_cuts=takes_cuts,
    )
    if table.round is not None:
        view.phase = pb.PHASE_SETTING
        view.deadline_ms, view.seed_hash = table.round.deadline_ms, table.round.seed.hash
        short = table.round.left_out
    elif table.lock is not None:
        view.phase, view.enough_players = pb.PHASE_BETWEEN_ROUNDS, True
        view.locked_round, short = table.lock.number, table.lock.left_out
    else:
        view.phase = pb.PHASE_CLOSED if table.closed else pb.PHASE_BETWEEN_ROUNDS
        players, short = table.lineup()
        view.enough_players, view.deal_after_ms = len(players) >= MIN_PLAYERS, table.deal_after_ms()
    _add_seats(view, table, short)
    for player, _, offered_seat, until_ms in table.waiting.values():
        view.waiting.add(player_id=player, offered_seat=offered_seat, offer_until_ms=until_ms)
    return view


def _add_seats(view: pb.TableView, table: Table, stacks_needed: Mapping[PlayerId, int]) -> None:
    taken = {seat.number: seat for seat in table.seats.values()}
    playing = table.round.players if table.round else ()
    submitted = table.round.submissions if table.round else ()
    add = view.seats.add
    for number in range(1, table.rules.seats + 1):
        shown = add(number=number)
        if seat := taken.get(number):
            player = shown.player_id = seat.player
            shown.bot, shown.stack, shown.ready = seat.bot, seat.stack, player not in table.unready
            # To set a field costs as much when it is false, as most of these are.
            if seat.cut_commitment:
                shown.cut_commitment = seat.cut_commitment
            if player in playing:
                shown.in_round, shown.submitted = True, player in submitted
            if seat.arriving or seat.sitting_out or seat.leaving or player in stacks_needed:
                shown.arriving, shown.sitting_out = seat.arriving, seat.sitting_out
                shown.leaving, shown.stack_needed = bool(seat.leaving), stacks_needed.get(player, 0)


def own_hand(
    table: Table, player: PlayerId, dealer: Dealer, *, with_splits: bool
) -> pb.Hand | None:
    round = table.round
    if round is None or player not in round.players:
        return None
    cards = dealer.hands(table.id, round)[player]
    hand = dealt_hand(table, round, cards, with_splits=with_splits)
    add_progress(hand, table, round, player, cards)
    return hand


def dealt_hand(table: Table, round: Round, cards: Sequence[Card], *, with_splits: bool) -> pb.Hand:
    """Gives the part of a hand that stays the same all round."""
    rules = rules_of(round.terms)
    hand = pb.Hand(
        round=round.number, cards=_names(cards), house_way_low=_names(rules.house_way(cards).low)
    )
    if table.rules.hints:
        hand.hint_low.extend(_names(best_settings(cards, table.pay_table)[0].setting.low))
    if with_splits:
        hand.splits.extend(_splits(cards, rules))
    return hand


def add_progress(
    hand: pb.Hand, table: Table, round: Round, player: PlayerId, cards: Sequence[Card]
) -> None:
    if submission := round.submissions.get(player):
        hand.submitted_low.extend([cards[position].name for position in submission.low_positions])
    else:
        hand.entropy_commitment = table.seats[player].entropy_commitment


def _splits(cards: Sequence[Card], rules: Rules) -> list[pb.Split]:
    legal = {frozenset(setting.low) for setting in rules.legal_settings(cards)}
    evaluate = rules.evaluate
    lows = [(cards[first], cards[second]) for first, second in LOW_POSITIONS]
    return [
        pb.Split(
            low=_names(low),
            legal=frozenset(low) in legal,
            high_value=hand_value_message(evaluate([card for card in cards if card not in low])),
            low_value=hand_value_message(evaluate(low)),
        )
        for low in lows
    ]


def redact(event: Event) -> None:
    """Removes from a copy of an event what watchers may not know."""
    event.ClearField("previous_hash")
    event.ClearField("request")
    if event.HasField("hand_submitted"):
        clear = event.hand_submitted.ClearField
        for field in ("low_positions", "entropy", "entropy_commitment"):
            clear(field)
    elif event.HasField("round_dealt"):
        for share in event.round_dealt.cut.shares[:]:
            share.ClearField("value")
            share.ClearField("next_commitment")


def explained_round(logged: Logged, signer: ReceiptSigner) -> pb.Round:
    event, showdown = logged.event, logged.event.showdown
    if not is_known(showdown.terms):
        raise needs_newer_release()
    round = pb.Round(
        reference=round_reference(event.table_id, showdown.round),
        table_id=event.table_id,
        number=showdown.round,
        at_ms=event.at_ms,
        showdown=showdown,
        receipt=signer.receipt(logged.encoded),
    )
    hands, add_hand, add_duel = showdown.hands[:], round.hands.add, round.duels.add
    players = [hand.player_id for hand in hands]
    settings = shown_settings(showdown, hands)
    for hand, setting in zip(hands, settings, strict=True):
        add_hand(
            player_id=hand.player_id,
            seat=hand.seat,
            high=_names(setting.high),
            low=_names(setting.low),
            high_value=hand_value_message(setting.high_value),
            low_value=hand_value_message(setting.low_value),
            set_by=hand.set_by,
            chips=hand.chips,
        )
    for duel in duels_of(showdown, settings):
        add_duel(
            first_player_id=players[duel.first],
            second_player_id=players[duel.second],
            high=_OUTCOMES[duel.high],
            low=_OUTCOMES[duel.low],
            special=duel.special,
            chips=duel.chips,
        )
    return round


def own_review(showdown: Showdown, player: PlayerId) -> pb.Review | None:
    hand = next((hand for hand in showdown.hands if hand.player_id == player), None)
    if hand is None:
        return None
    (setting,) = shown_settings(showdown, [hand])
    compared = review(setting, pay_table_of(showdown.terms.pay_table))
    best = compared.best.setting
    return pb.Review(
        best_high=_names(best.high),
        best_low=_names(best.low),
        best_high_value=hand_value_message(best.high_value),
        best_low_value=hand_value_message(best.low_value),
        best_expected=compared.best.expected,
        gave_up=compared.gave_up,
    )


def _names(cards: Sequence[Card]) -> list[str]:
    return [card.name for card in cards]
