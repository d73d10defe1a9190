"""What is shown of a table: to everyone, and to one player alone."""

from collections.abc import Sequence

from paigow_api.conversions import pay_table_of, review_message
from paigow_api.log import round_reference
from paigow_api.showdowns import duels_of, shown_settings
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import Event, Showdown
from paigow_rules import Card, best_settings, review
from paigow_rules.versions import is_known, rules_of
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.state import PlayerId, Round, Table
from paigow_table.engine.chain import Logged
from paigow_table.engine.receipts import ReceiptSigner
from paigow_table.engine.refusals import needs_newer_release
from paigow_table.engine.watching.facts import facts_of, fill_view
from paigow_table.engine.watching.splits import encoded_splits, shown_value

_OUTCOMES = {1: pb.OUTCOME_WIN, 0: pb.OUTCOME_TIE, -1: pb.OUTCOME_LOSE}


def table_view(table: Table, *, takes_cuts: bool = False) -> pb.TableView:
    view = pb.TableView()
    fill_view(view, table, facts_of(table, takes_cuts, {}))
    return view


def own_hand(
    table: Table, player: PlayerId, dealer: Dealer, *, with_splits: bool
) -> pb.Hand | None:
    round = table.round
    if round is None or player not in round.players:
        return None
    cards = dealer.hands(table.id, round)[player]
    hand = dealt_hand(table, round, cards)
    if with_splits:
        hand.MergeFromString(encoded_splits(cards, rules_of(round.terms), brief=False))
    add_progress(hand, table, round, player, cards)
    return hand


def dealt_hand(table: Table, round: Round, cards: Sequence[Card]) -> pb.Hand:
    """Gives the part of a hand that stays the same all round, less its splits."""
    rules = rules_of(round.terms)
    hand = pb.Hand(
        round=round.number, cards=_names(cards), house_way_low=_names(rules.house_way(cards).low)
    )
    if table.rules.hints:
        hand.hint_low.extend(_names(best_settings(cards, table.pay_table)[0].setting.low))
    return hand


def add_progress(
    hand: pb.Hand, table: Table, round: Round, player: PlayerId, cards: Sequence[Card]
) -> None:
    if submission := round.submissions.get(player):
        hand.submitted_low.extend([cards[position].name for position in submission.low_positions])
    else:
        hand.entropy_commitment = table.seats[player].entropy_commitment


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


def explained_round(logged: Logged, signer: ReceiptSigner, *, brief: bool = False) -> pb.Round:
    event, showdown = logged.event, logged.event.showdown
    if not is_known(showdown.terms):
        raise needs_newer_release()
    round = pb.Round(
        reference=round_reference(event.table_id, showdown.round),
        table_id=event.table_id,
        number=showdown.round,
        at_ms=event.at_ms,
        showdown=None if brief else showdown,
        receipt=signer.receipt(logged.encoded),
    )
    hands, add_hand, add_duel = showdown.hands[:], round.hands.add, round.duels.add
    players = [None if brief else hand.player_id for hand in hands]
    settings = shown_settings(showdown, hands)
    for hand, setting in zip(hands, settings, strict=True):
        add_hand(
            player_id=hand.player_id,
            seat=hand.seat,
            high=_names(setting.high),
            low=_names(setting.low),
            high_value=shown_value(setting.high_value, brief),
            low_value=shown_value(setting.low_value, brief),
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
    return review_message(review(setting, pay_table_of(showdown.terms.pay_table)))


def _names(cards: Sequence[Card]) -> list[str]:
    return [card.name for card in cards]
