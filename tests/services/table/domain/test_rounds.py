import pytest

from paigow_api import Reason
from paigow_api.conversions import setting_of
from paigow_api.v1 import events_pb2
from paigow_rules import DECK, LOW_POSITIONS, commitment, deal, house_way, legal_settings, settle
from paigow_table.domain import commands
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.decide import step
from paigow_table.domain.evolve import UnknownEvent, evolve
from paigow_table.engine.watching.views import own_hand, table_view
from tests.support.playing import refused
from tests.support.pure_table import DEALER, PureTable, kinds


def players_of(dealt):
    return [place.player_id for place in dealt.players]


def test_a_round_needs_two_players_and_a_seated_dealer():
    table = PureTable().seat("ann")
    with refused(Reason.TOO_FEW_PLAYERS):
        table.deal("ann")
    table.sit("bob")
    with refused(Reason.NOT_SEATED):
        table.deal("cat")
    assert players_of(table.deal("bob")) == ["ann", "bob"]
    with refused(Reason.ROUND_IN_PROGRESS):
        table.deal("ann")


def test_whoever_sits_during_a_round_plays_from_the_next():
    table = PureTable(no_waits=True).seat("ann", "bob")
    table.deal("ann")
    table.sit("cat")
    with refused(Reason.NOT_IN_ROUND):
        table.do(commands.Submit("cat", 1, DECK[:2]))
    assert len(table.finish().hands) == 2
    assert players_of(table.deal("cat")) == ["ann", "bob", "cat"]


def test_a_player_who_sits_out_keeps_the_seat_and_is_not_dealt_in():
    table = PureTable(no_waits=True).seat("ann", "bob", "cat")
    table.do(commands.SitOut("bob", True))
    assert [hand.player_id for hand in table.play("ann").hands] == ["ann", "cat"]
    table.do(commands.SitOut("bob", False))
    assert players_of(table.deal("ann")) == ["ann", "bob", "cat"]


def test_only_seat_one_sets_the_bet_within_the_limits_and_between_rounds():
    table = PureTable(no_waits=True).seat("ann", "bob")
    with refused(Reason.NOT_SEAT_ONE):
        table.do(commands.SetBet("bob", 20))
    for bet in (9, 101, -10):
        with refused(Reason.BET_OUT_OF_RANGE):
            table.do(commands.SetBet("ann", bet))
    table.do(commands.SetBet("ann", 100))
    assert table.deal("bob").terms.bet == 100
    with refused(Reason.ROUND_IN_PROGRESS):
        table.do(commands.SetBet("ann", 10))


def test_with_seat_one_empty_the_bet_stays():
    table = PureTable(no_waits=True).seat("ann", "bob", "cat")
    table.do(commands.SetBet("ann", 40))
    table.do(commands.Stand("ann"))
    assert table.deal("bob").terms.bet == 40


def test_deal_waits_three_seconds_after_a_raise_but_not_after_a_cut():
    table = PureTable().seat("ann", "bob")
    table.do(commands.SetBet("ann", 50))
    table.wait(2.5)
    with refused(Reason.TOO_SOON) as caught:
        table.deal("ann")
    assert caught.value.retry_after == 0.5
    table.wait(0.5)
    table.do(commands.SetBet("ann", 20))
    assert table.deal("ann").terms.bet == 20


def test_deal_waits_five_seconds_after_a_showdown():
    table = PureTable().seat("ann", "bob")
    table.play("ann")
    table.wait(4.999)
    with refused(Reason.TOO_SOON):
        table.deal("ann")
    table.wait(0.001)
    assert table.deal("ann").round == 2


def test_deal_does_not_wait_once_the_showdowns_players_are_ready_or_gone():
    table = PureTable().seat("ann", "bob", "cat")
    table.play("ann")
    table.do(commands.Ready("bob", 1))
    assert table.do(commands.Ready("cat", 7)) == []
    with refused(Reason.TOO_SOON):
        table.deal("ann")
    table.do(commands.Stand("cat"))
    assert table.deal("ann").round == 2


def test_the_shortest_stack_is_left_out_until_all_cover_the_worst_loss():
    table = PureTable()
    for player, chips in {"ann": 1000, "bob": 60, "cat": 59, "dan": 70}.items():
        table.sit(player, chips=chips)
    assert [seat.stack_needed for seat in table_view(table.state).seats] == [0, 0, 90, 0, 0, 0]
    dealt = table.deal("ann")
    assert players_of(dealt) == ["ann", "bob", "dan"]
    assert list(dealt.left_out) == [events_pb2.ShortStack(player_id="cat", needed=3 * 10 * 3)]


def test_the_standard_pay_table_needs_only_one_bet_for_each_opponent():
    table = PureTable(pay_table="standard").seat("ann", "bob", chips=10)
    assert players_of(table.deal("ann")) == ["ann", "bob"]


def test_a_top_up_counts_from_the_next_round():
    table = PureTable(no_waits=True).seat("ann", "bob")
    table.sit("cat", chips=5)
    table.deal("ann")
    (reserved,) = table.do(commands.TopUp("cat", 500))
    with refused(Reason.BUY_IN_PENDING):
        table.do(commands.TopUp("cat", 500))
    table.do(commands.FinishBuyIn("cat", reserved.seq, 500))
    assert len(table.finish().hands) == 2
    assert players_of(table.deal("ann")) == ["ann", "bob", "cat"]


def test_every_split_is_accepted_exactly_if_it_is_legal_and_the_hand_says_which():
    table = PureTable().seat("ann", "bob")
    table.deal("ann")
    cards = table.cards("ann")
    legal = {frozenset(setting.low) for setting in legal_settings(cards)}
    splits = own_hand(table.state, "ann", DEALER, with_splits=True).splits
    assert 0 < len(legal) < len(splits) == 21
    for (first, second), split in zip(LOW_POSITIONS, splits, strict=True):
        command = commands.Submit("ann", 1, (cards[second], cards[first]))
        assert split.legal == (frozenset(command.low) in legal)
        if split.legal:
            _, (event,) = step(table.state, command, DEALER, table.now)
            assert list(event.hand_submitted.low_positions) == [first, second]
        else:
            with refused(Reason.FOUL):
                table.do(command)


def test_a_setting_must_be_made_of_the_cards_dealt():
    table = PureTable().seat("ann", "bob")
    table.deal("ann")
    own, other = house_way(table.cards("ann")), table.cards("bob")
    for low, high in [
        ((own.low[0], other[0]), ()),
        ((own.low[0], own.low[0]), ()),
        (own.low[:1], ()),
        ((*own.low, own.high[0]), ()),
        (own.low, (*own.high[:4], other[0])),
        (own.low, (*own.high, own.high[0])),
    ]:
        with refused(Reason.NOT_YOUR_CARDS):
            table.do(commands.Submit("ann", 1, low, high))
    assert kinds(table.do(commands.Submit("ann", 1, own.low, own.high))) == ["hand_submitted"]


def test_submit_is_final_and_names_its_round():
    table = PureTable().seat("ann", "bob")
    table.deal("ann")
    with refused(Reason.STALE_ROUND):
        table.do(commands.Submit("ann", 2, house_way(table.cards("ann")).low))
    table.submit("ann")
    with refused(Reason.ALREADY_SUBMITTED):
        table.submit("ann")


def test_the_showdown_pays_by_the_rules_and_moves_the_stacks():
    table = PureTable(seats=7, no_waits=True).seat(*"abcdefg", chips=5000)
    hands = table.play("a").hands
    results = settle([setting_of(hand) for hand in hands], 10)
    assert any(results)
    assert [hand.chips for hand in hands] == results
    assert [seat.stack for seat in table.state.seats.values()] == [5000 + r for r in results]


def test_at_the_time_limit_a_hand_is_set_by_the_house_way_and_logged_as_such():
    table = PureTable().seat("ann", "bob")
    table.deal("ann")
    table.submit("ann")
    expected = house_way(table.cards("bob"))
    assert table.wait(59.999) == []
    _, ended = table.wait(0.001)
    assert ended.showdown.hands[1].set_by == events_pb2.SET_BY_TIME_LIMIT
    assert setting_of(ended.showdown.hands[1]) == expected


def test_only_two_timeouts_in_a_row_stand_a_player_up():
    table = PureTable(no_waits=True).seat("ann", "bob")
    for bob_submits in (False, True, False, False):
        assert "bob" in table.state.seats
        table.deal("ann")
        table.submit("ann")
        events = table.submit("bob") if bob_submits else table.wait(60)
    assert events[-1].player_stood.cause == events_pb2.LEAVE_CAUSE_TIMED_OUT


def test_downtime_does_not_count_against_a_clock():
    table = PureTable().seat("ann", "bob")
    table.deal("ann")
    table.now += 3_600_000
    table.do(commands.RestartClocks())
    assert table.wait(59) == []
    assert "showdown" in kinds(table.wait(1))


def test_a_player_who_leaves_during_a_round_is_still_paid_and_then_stands():
    table = PureTable().seat("ann", "bob", chips=1000)
    table.deal("ann")
    assert kinds(table.do(commands.Stand("bob"))) == ["leave_requested", "hand_submitted"]
    assert "bob" in table.state.seats
    _, ended, stood = table.submit("ann")
    assert ended.showdown.hands[1].set_by == events_pb2.SET_BY_LEAVING
    assert stood.player_stood.stack == 1000 + ended.showdown.hands[1].chips


def test_each_seed_is_committed_to_a_round_ahead_and_deals_the_cards_shown():
    table = PureTable(no_waits=True).seat("ann", "bob")
    promised = table.log[0].event.table_opened.next_seed.hash
    for _ in range(3):
        next_promised = table.deal("ann").next_seed.hash
        showdown = table.finish()
        assert commitment(showdown.seed) == promised
        hands = [[str(card) for card in hand] for hand in deal(showdown.seed, [], 2)]
        assert hands == [list(hand.cards) for hand in showdown.hands]
        promised = next_promised


def test_entropy_revealed_in_one_round_goes_into_the_next_shuffle():
    value = b"v" * 32
    table = PureTable(no_waits=True).seat("bob")
    table.sit("ann", entropy_commitment=commitment(value))
    table.deal("ann")
    with refused(Reason.ENTROPY_MISMATCH):
        table.submit("ann", entropy=b"w" * 32)
    table.submit("ann", entropy=value)
    assert list(table.finish().entropy) == []
    table.deal("ann")
    with refused(Reason.ENTROPY_MISMATCH):
        table.submit("ann", entropy=value)
    second = table.finish()
    assert [(e.player_id, e.value) for e in second.entropy] == [("ann", value)]
    assert list(second.hands[0].cards) == [str(card) for card in deal(second.seed, [value], 2)[0]]
    assert deal(second.seed, [value], 2) != deal(second.seed, [], 2)


def test_before_the_showdown_the_log_holds_no_card_and_no_seed():
    table = PureTable().seat("ann", "bob")
    table.deal("ann")
    table.submit("ann")
    stored = b"".join(logged.encoded for logged in table.log)
    showdown = table.finish()
    assert showdown.seed not in stored
    for hand in showdown.hands:
        # As protobuf would store it: a length of two, then the name.
        assert all(b"\x02" + card.encode() in table.log[-1].encoded for card in hand.cards)
        assert not any(b"\x02" + card.encode() in stored for card in hand.cards)


def test_without_the_dealer_key_no_deal_is_logged():
    table = PureTable().seat("ann", "bob")
    with refused(Reason.INTERNAL):
        step(table.state, commands.Deal("ann", b""), Dealer({"test": b"x" * 32}, "test"), table.now)


@pytest.mark.parametrize(
    "event",
    [events_pb2.Event(version=1), events_pb2.Event(version=2, bet_set=events_pb2.BetSet(bet=20))],
)
def test_an_event_from_a_newer_release_is_never_skipped(event):
    with pytest.raises(UnknownEvent):
        evolve(PureTable().state, event)
