from paigow_api import Reason
from paigow_api.v1 import events_pb2
from paigow_table.domain import commands
from paigow_table.domain.seating import idle_players
from tests.support.playing import refused
from tests.support.pure_table import PureTable, kinds


def test_a_table_has_six_seats_and_bets_of_ten_to_a_hundred_by_default():
    state = PureTable().state
    assert (state.rules.seats, state.rules.min_bet, state.rules.max_bet) == (6, 10, 100)
    assert state.bet == 10


def test_one_click_buys_in_for_twenty_worst_losses_or_the_whole_wallet():
    (event,) = PureTable().do(commands.Sit("ann"))
    assert (event.buy_in_reserved.amount, event.buy_in_reserved.or_less) == (20 * 3 * 100 * 5, True)


def test_a_chosen_buy_in_is_exact():
    (event,) = PureTable().do(commands.Sit("ann", buy_in=777))
    assert (event.buy_in_reserved.amount, event.buy_in_reserved.or_less) == (777, False)


def test_a_seat_is_taken_from_the_moment_it_is_reserved():
    table = PureTable()
    table.do(commands.Sit("ann", seat=3))
    with refused(Reason.SEAT_TAKEN):
        table.sit("bob", 3)


def test_a_cancelled_buy_in_frees_the_seat():
    table = PureTable()
    (reserved,) = table.do(commands.Sit("ann", seat=3))
    table.do(commands.FinishBuyIn("ann", reserved.seq, Reason.NOT_ENOUGH_CHIPS))
    table.sit("bob", 3)
    assert table.seat_numbers() == {"bob": 3}


def test_a_buy_in_finishes_only_once():
    table = PureTable()
    (reserved,) = table.do(commands.Sit("ann"))
    table.do(commands.FinishBuyIn("ann", reserved.seq, 500))
    assert table.do(commands.FinishBuyIn("ann", reserved.seq, 500)) == []
    assert table.state.seats["ann"].stack == 500


def test_seats_that_cannot_be_had_are_refused_by_cause():
    table = PureTable(seats=2).seat("ann")
    with refused(Reason.ALREADY_SEATED):
        table.sit("ann", 2)
    with refused(Reason.NO_SUCH_SEAT):
        table.sit("bob", 3)
    with refused(Reason.INVALID_REQUEST):
        table.sit("bob", chips=-5)
    table.sit("bob")
    with refused(Reason.TABLE_FULL):
        table.sit("cat")


def test_standing_returns_the_stack():
    table = PureTable().seat("ann", chips=900)
    (event,) = table.do(commands.Stand("ann"))
    assert event.player_stood.stack == 900
    assert not table.state.seats


def test_a_player_who_stands_during_a_buy_in_leaves_with_it():
    table = PureTable()
    (reserved,) = table.do(commands.Sit("ann"))
    table.do(commands.Stand("ann"))
    _, stood = table.do(commands.FinishBuyIn("ann", reserved.seq, 400))
    assert stood.player_stood.stack == 400


def test_only_a_full_table_has_a_waiting_list():
    with refused(Reason.SEAT_FREE):
        PureTable().do(commands.JoinWaitingList("ann"))


def full_table_with_two_waiting():
    table = PureTable(seats=2).seat("ann", "bob")
    table.do(commands.JoinWaitingList("cat"))
    table.do(commands.JoinWaitingList("dan"))
    return table


def test_a_freed_seat_is_held_for_the_first_who_waits():
    table = full_table_with_two_waiting()
    _, offer = table.do(commands.Stand("bob"))
    assert (offer.seat_offered.player_id, offer.seat_offered.seat) == ("cat", 2)
    with refused(Reason.SEAT_TAKEN):
        table.sit("dan", 2)
    with refused(Reason.TABLE_FULL):
        table.sit("eve")
    table.sit("cat")
    assert table.seat_numbers() == {"ann": 1, "cat": 2}
    assert list(table.state.waiting) == ["dan"]


def test_an_offer_passes_on_after_twenty_seconds():
    table = full_table_with_two_waiting()
    table.do(commands.Stand("bob"))
    assert table.wait(19.999) == []
    lapsed, offer = table.wait(0.001)
    assert (lapsed.waiting_ended.player_id, offer.seat_offered.player_id) == ("cat", "dan")


def test_declining_an_offer_passes_it_on_at_once():
    table = full_table_with_two_waiting()
    table.do(commands.Stand("bob"))
    assert table.do(commands.LeaveWaitingList("cat"))[-1].seat_offered.player_id == "dan"


def test_an_absent_player_is_stood_up_with_their_stack():
    table = PureTable().seat("ann", "bob", chips=800)
    (event,) = table.wait(1, absent=["bob"])
    assert event.player_stood == events_pb2.PlayerStood(
        player_id="bob", stack=800, cause=events_pb2.LEAVE_CAUSE_ABSENT
    )
    assert table.state.rules.absence_ms == 5 * 60 * 1000


def test_an_empty_table_closes_after_five_minutes_and_takes_no_more_commands():
    table = PureTable().seat("ann")
    assert table.wait(1000) == []
    table.do(commands.Stand("ann"))
    assert table.wait(299) == []
    assert kinds(table.wait(1)) == ["table_closed"]
    with refused(Reason.TABLE_CLOSED):
        table.sit("ann")


def test_bots_leave_seat_one_till_last():
    table = PureTable(seats=3).seat("b1", "b2", "b3", bot=True)
    assert table.seat_numbers() == {"b1": 2, "b2": 3, "b3": 1}


def test_beside_a_person_a_bot_neither_takes_seat_one_nor_deals():
    table = PureTable(seats=3)
    table.sit("ann", 3)
    with refused(Reason.NOT_FOR_BOTS):
        table.sit("b1", 1, bot=True)
    table.sit("b1", bot=True)
    with refused(Reason.TABLE_FULL):
        table.sit("b2", bot=True)
    with refused(Reason.NOT_FOR_BOTS):
        table.deal("b1")


def test_a_bot_in_seat_one_moves_when_a_person_sits_down():
    roomy, tight = PureTable(seats=3), PureTable(seats=2)
    for table in (roomy, tight):
        table.sit("bot", 1, bot=True)
        table.sit("ann", 2)
    assert roomy.seat_numbers() == {"bot": 3, "ann": 2}
    assert tight.seat_numbers() == {"bot": 2, "ann": 1}


def test_one_bot_gives_its_seat_to_each_waiting_person_but_not_to_a_bot():
    table = PureTable(seats=3).seat("b1", "b2", "b3", bot=True)
    assert kinds(table.do(commands.JoinWaitingList("b4", bot=True))) == ["waiting_began"]
    _, stood, offer = table.do(commands.JoinWaitingList("ann"))
    assert stood.player_stood.cause == events_pb2.LEAVE_CAUSE_MADE_ROOM
    assert (offer.seat_offered.player_id, offer.seat_offered.seat) == ("ann", 1)
    assert len(table.state.seats) == 2


def test_a_seat_is_idle_if_its_player_sits_out_or_is_short_while_a_person_waits():
    table = PureTable(seats=4).seat("ann", "ben", "cat")
    table.sit("dan", chips=1)
    table.do(commands.SitOut("ann", True))
    table.do(commands.JoinWaitingList("bot", bot=True))
    assert idle_players(table.state) == []
    table.do(commands.JoinWaitingList("eve"))
    assert idle_players(table.state) == ["ann", "dan"]


def test_one_idle_seat_is_freed_for_each_person_who_waits_and_seat_one_first():
    table = PureTable(seats=4).seat("ann", "ben", "cat", "dan")
    for player in ("ben", "ann"):
        table.do(commands.SitOut(player, True))
    table.do(commands.JoinWaitingList("eve"))
    stood, offer = table.wait(1, idle=table.state.seats)
    assert (stood.player_stood.player_id, stood.player_stood.idle) == ("ann", True)
    assert (offer.seat_offered.player_id, offer.seat_offered.seat) == ("eve", 1)
    assert table.wait(1, idle=table.state.seats) == []


def test_an_idle_seat_is_kept_if_its_player_is_back_in_or_an_absent_one_goes_instead():
    table = PureTable(seats=3).seat("ann", "ben", "cat")
    table.do(commands.JoinWaitingList("eve"))
    assert table.wait(1, idle=["ann"]) == []
    table.do(commands.SitOut("ann", True))
    table.wait(1, absent=["cat"], idle=["ann"])
    assert set(table.state.seats) == {"ann", "ben"}
