"""The operator breaks a rule, recomputes the chain, and signs the export with the real key."""

import random
from copy import deepcopy

import pytest

from paigow_api.conversions import pay_table_message
from paigow_api.v1 import events_pb2 as ev
from paigow_rules import LOW_POSITIONS, STANDARD, card, commitment, deal, house_way, legal_settings
from paigow_table.domain import commands
from tests.tools.audit.made_logs import ANN, BEN, CAT, DAN, Game, export_lines, the


@pytest.fixture
def events():
    game = Game().sit(ANN, BEN, CAT).play(3)
    game.do(commands.Stand(CAT))
    return game.events


@pytest.fixture
def first_finding(verdict):
    def run(events, **options):
        finding = verdict(export_lines([events], **options))["findings"][0]
        return finding["seq"], finding["rule"], finding["detail"]

    return run


def redeal(showdown):
    """Makes the cards fit the seed and entropy again."""
    values = [entropy.value for entropy in showdown.entropy]
    for hand, cards in zip(showdown.hands, deal(showdown.seed, values, 3), strict=True):
        hand.cards[:] = map(str, cards)


def other_settings(hand, *, legal):
    cards = [card(name) for name in hand.cards]
    allowed = {setting.low_positions(cards) for setting in legal_settings(cards)}
    others = [low for low in LOW_POSITIONS if list(low) != hand.low_positions]
    return [low for low in others if (low in allowed) == legal]


def swap_the_seed(showdown):
    showdown.seed = b"a seed that suits the house"
    redeal(showdown)


def drop_a_players_entropy(showdown):
    del showdown.entropy[1]
    redeal(showdown)


def reorder_the_entropy(showdown):
    showdown.entropy.reverse()
    redeal(showdown)


def swap_two_cards(showdown):
    first, second, _ = showdown.hands
    first.cards[0], second.cards[0] = second.cards[0], first.cards[0]


def swap_two_players(showdown):
    first, second, _ = showdown.hands
    first.player_id, second.player_id = second.player_id, first.player_id


def pay_one_player_more(showdown):
    for hand, chips in zip(showdown.hands, (500, -500), strict=False):
        hand.chips += chips
        hand.stack += chips


def double_the_bet(showdown):
    showdown.terms.bet *= 2


def use_another_pay_table(showdown):
    showdown.terms.pay_table.CopyFrom(pay_table_message(STANDARD))


def pad_a_stack(showdown):
    showdown.hands[0].stack += 1


def show_another_setting(showdown):
    showdown.hands[0].low_positions[:] = other_settings(showdown.hands[0], legal=True)[0]


@pytest.mark.parametrize(
    ("cheat", "rule"),
    [
        (swap_the_seed, "seed"),
        (drop_a_players_entropy, "entropy"),
        (reorder_the_entropy, "entropy"),
        (swap_two_cards, "deal"),
        (swap_two_players, "deal"),
        (pay_one_player_more, "payout"),
        (double_the_bet, "terms"),
        (use_another_pay_table, "terms"),
        (pad_a_stack, "stack"),
        (show_another_setting, "setting"),
    ],
)
def test_a_crooked_showdown(events, first_finding, cheat, rule):
    ended = the(events, "showdown", 2)
    cheat(ended.showdown)
    assert first_finding(events)[:2] == (ended.seq, rule)


def test_a_window_still_checks_every_promise_made_inside_it(events, first_finding):
    ended = the(events, "showdown", 3)
    swap_the_seed(ended.showdown)
    assert first_finding(events, first_seq=the(events, "round_dealt", 2).seq)[:2] == (
        ended.seq,
        "seed",
    )


def test_a_foul_that_was_let_through(events, first_finding):
    ended, submitted = the(events, "showdown"), the(events, "hand_submitted").hand_submitted
    hand = ended.showdown.hands[0]
    submitted.low_positions[:] = hand.low_positions[:] = other_settings(hand, legal=False)[0]
    seq, rule, detail = first_finding(events)
    assert (seq, rule) == (ended.seq, "setting")
    assert "foul" in detail


def test_entropy_that_was_not_committed_to(events, first_finding):
    submitted = the(events, "hand_submitted", 4)
    submitted.hand_submitted.entropy = b"found by a search for a good deck"
    assert first_finding(events)[:2] == (submitted.seq, "entropy")


def test_entropy_committed_to_only_in_the_submit_that_reveals_it(events, first_finding):
    submitted = the(events, "hand_submitted")
    submitted.hand_submitted.entropy = b"late"
    submitted.hand_submitted.entropy_commitment = commitment(b"late")
    assert first_finding(events)[:2] == (submitted.seq, "entropy")


def test_leaving_with_more_than_the_stack(events, first_finding):
    events[-1].player_stood.stack += 1
    assert first_finding(events)[:2] == (len(events), "stack")


def test_a_clock_that_runs_back(events, first_finding):
    events[3].at_ms = events[2].at_ms - 1
    assert first_finding(events)[:2] == (4, "clock")


def timed_out():
    game = Game().sit(ANN, BEN)
    game.deal()
    game.submit(ANN)
    game.time_out()
    return game.events, *game.events[-2:]


def test_a_timeout_before_the_deadline(first_finding):
    events, timeout, _ = timed_out()
    timeout.at_ms = the(events, "round_dealt").round_dealt.deadline_ms - 1
    assert first_finding(events)[:2] == (timeout.seq, "timeout")


def test_a_timeout_by_the_deadline_from_before_an_outage(first_finding):
    game = Game().sit(ANN, BEN)
    game.deal()
    old_deadline_ms = game.table.round.deadline_ms
    game.do(commands.RestartClocks(), after_ms=30_000)
    game.time_out()
    timeout = the(game.events, "hand_submitted")
    timeout.at_ms = old_deadline_ms
    assert first_finding(game.events)[:2] == (timeout.seq, "timeout")


def test_a_timed_out_hand_that_is_not_set_the_house_way(first_finding):
    events, timeout, ended = timed_out()
    hand = ended.showdown.hands[1]
    worse = other_settings(hand, legal=True)[0]
    timeout.hand_submitted.low_positions[:] = hand.low_positions[:] = worse
    seq, rule, detail = first_finding(events)
    assert (seq, rule) == (ended.seq, "setting")
    assert str(house_way([card(name) for name in hand.cards])) in detail


def between_rounds():
    return Game(seats=4).sit(ANN, BEN, CAT).play(1)


def in_a_round():
    game = between_rounds()
    game.deal()
    game.submit(BEN)
    return game


def with_a_queue():
    game = Game(seats=2).sit(ANN, BEN)
    game.do(commands.JoinWaitingList(CAT))
    game.do(commands.JoinWaitingList(DAN))
    game.append(player_stood=ev.PlayerStood(player_id=BEN, stack=100_000, cause=1))
    return game


def buying_in():
    game = Game(private=True)
    game.do(commands.Admit(ANN))
    game.do(commands.Sit(ANN, buy_in=500))
    return game


def closed():
    game = Game()
    game.do(commands.Tick(), after_ms=300_000)
    return game


def closing():
    game = in_a_round()
    game.do(commands.Close())
    return game


def just_voided():
    game = in_a_round()
    game.append(round_voided=ev.RoundVoided(round=2, cause=ev.VOID_CAUSE_RESTORE))
    return game


HAND = {"round": 2, "set_by": ev.SET_BY_PLAYER, "low_positions": [0, 1]}
SIT = {"amount": 500, "seat": 4, "player_id": DAN}
NEW_SEED = {"round": 3, "hash": b"new"}


@pytest.mark.parametrize(
    ("state", "kind", "fields", "why"),
    [
        (between_rounds, "table_opened", {}, "only then"),
        (between_rounds, "player_admitted", {"player_id": DAN}, "already see"),
        (between_rounds, "buy_in_reserved", SIT | {"seat": 2}, "not free"),
        (between_rounds, "buy_in_reserved", SIT | {"seat": 5}, "not free"),
        (between_rounds, "buy_in_reserved", SIT | {"player_id": ANN}, "already has a seat"),
        (between_rounds, "buy_in_reserved", SIT | {"amount": -5}, "at least one chip"),
        (between_rounds, "buy_in_reserved", SIT | {"top_up": True}, "has no seat"),
        (buying_in, "buy_in_reserved", SIT, "not invited"),
        (
            buying_in,
            "buy_in_completed",
            {"player_id": ANN, "buy_in": 3, "amount": 501},
            "501 chips",
        ),
        (buying_in, "buy_in_cancelled", {"player_id": ANN, "buy_in": 2}, "no such buy-in"),
        (buying_in, "sit_out_changed", {"player_id": ANN}, "no chips at the table"),
        (between_rounds, "buy_in_completed", {"player_id": ANN, "buy_in": 2}, "no such buy-in"),
        (between_rounds, "seats_changed", {"places": [{"player_id": BEN, "seat": 4}]}, "for a bot"),
        (between_rounds, "leave_requested", {"player_id": ANN, "cause": 1}, "no round or buy-in"),
        (between_rounds, "player_stood", {"player_id": ANN, "cause": 3}, "not timed out twice"),
        (between_rounds, "player_stood", {"player_id": ANN, "cause": 4}, "only a bot"),
        (between_rounds, "player_stood", {"player_id": ANN}, "no cause"),
        (in_a_round, "player_stood", {"player_id": ANN, "cause": 1}, "is not over"),
        (between_rounds, "waiting_began", {"player_id": DAN}, "a seat is free"),
        (with_a_queue, "waiting_began", {"player_id": DAN}, "already waiting"),
        (with_a_queue, "seat_offered", {"player_id": DAN, "seat": 2}, "not next"),
        (with_a_queue, "seat_offered", {"player_id": CAT, "seat": 1}, "not free"),
        (with_a_queue, "seat_offered", {"player_id": CAT, "seat": 2}, "not held"),
        (between_rounds, "waiting_ended", {"player_id": DAN}, "not waiting"),
        (between_rounds, "bet_set", {"player_id": BEN, "bet": 50}, "only seat 1"),
        (between_rounds, "bet_set", {"player_id": ANN, "bet": 101}, "outside its limits"),
        (in_a_round, "bet_set", {"player_id": ANN, "bet": 50}, "during a round"),
        (between_rounds, "player_ready", {"player_id": ANN}, "not waiting for"),
        (between_rounds, "hand_submitted", HAND | {"player_id": ANN}, "not being played"),
        (in_a_round, "hand_submitted", HAND | {"player_id": BEN}, "no hand to set"),
        (in_a_round, "hand_submitted", HAND | {"player_id": ANN, "set_by": 3}, "not leaving"),
        (in_a_round, "hand_submitted", HAND | {"player_id": ANN, "low_positions": [1]}, "rising"),
        (in_a_round, "clocks_restarted", {"deadline_ms": 1}, "in full"),
        (in_a_round, "round_voided", {"round": 2}, "only a restore or a lost key"),
        (between_rounds, "round_voided", {"round": 1, "cause": 1}, "not being played"),
        (just_voided, "bet_set", {"player_id": ANN, "bet": 50}, "dealer is not reset"),
        (in_a_round, "dealer_reset", {"cause": 1, "next_seed": NEW_SEED}, "not voided first"),
        (between_rounds, "table_closed", {}, "still at the table"),
        (between_rounds, "player_stood", {"player_id": ANN, "cause": 6}, "is not closing"),
        (in_a_round, "player_stood", {"player_id": ANN, "cause": 5}, "is not over"),
        (closing, "leave_requested", {"player_id": ANN, "cause": 6}, "plays out its round"),
        (closing, "buy_in_reserved", SIT, "is closing"),
        (closing, "table_closed", {}, "still at the table"),
        (closed, "buy_in_reserved", SIT, "has closed"),
    ],
)
def test_an_event_that_its_state_does_not_allow(verdict, state, kind, fields, why):
    events = state().forged(**{kind: fields})
    (finding,) = verdict(export_lines([events], lag=1))["findings"]
    assert finding["seq"] == len(events)
    assert why in finding["detail"]


def test_a_reset_may_not_keep_the_seed_that_it_voids(first_finding):
    game = just_voided()
    events = game.forged(dealer_reset={"cause": 1, "next_seed": game.table.next_seed})
    assert first_finding(events)[:2] == (len(events), "seed")


def test_a_showdown_before_all_have_submitted(first_finding):
    game = in_a_round()
    ended = deepcopy(game.events)
    game.finish_round()
    ended.append(game.events[-1])
    ended[-1].seq = len(ended)
    assert first_finding(ended) == (len(ended), "allowed", "seat 1 has not submitted")


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda dealt: dealt.players.pop(), "not the players due"),
        (lambda dealt: dealt.players.reverse(), "not the players due"),
        (lambda dealt: dealt.players.add(player_id=DAN, seat=4), "not the players due"),
        (lambda dealt: dealt.left_out.pop(), "not the short stacks"),
        (lambda dealt: setattr(dealt.terms, "bet", 20), "not the table's"),
        (lambda dealt: setattr(dealt.terms.pay_table.rows[0], "win", 900), "not the table's"),
        (lambda dealt: setattr(dealt, "round", 2), "skipped or repeated"),
        (lambda dealt: setattr(dealt, "player_id", CAT), "a bot deals"),
        (lambda dealt: setattr(dealt, "deadline_ms", dealt.deadline_ms - 1), "time limit"),
        (lambda dealt: dealt.ClearField("next_seed"), "next round's seed"),
    ],
)
def test_a_crooked_deal(first_finding, change, why):
    game = Game().sit(ANN, BEN).sit(CAT, bot=True).sit(DAN, chips=89)
    game.deal()
    change(game.events[-1].round_dealt)
    seq, _, detail = first_finding(game.events)
    assert seq == len(game.events)
    assert why in detail


@pytest.mark.parametrize("wait", ["raise", "showdown"])
def test_a_deal_that_does_not_wait(first_finding, wait):
    game = Game().sit(ANN, BEN)
    game.do(commands.SetBet(ANN, 50))
    events = game.play(2).events
    setattr(events[0].table_opened.rules, f"{wait}_wait_ms", 3000)
    assert first_finding(events)[2] == f"the deal does not wait after the {wait}"


def skim(stretch, entries):
    entries[-2].postings[0].chips -= 1
    entries[-2].postings[1].chips += 1


@pytest.mark.parametrize(
    ("cook", "why"),
    [
        (lambda _, entries: entries.pop(-2), "round entry is lost"),
        (lambda _, entries: entries.insert(-2, entries[-2]), "is a repeat"),
        (lambda _, entries: entries.pop(0), "100,000 chips reach the table, and 0 left the wallet"),
        (lambda _, entries: setattr(entries[-1].postings[1], "player_id", ANN), "should post"),
        (skim, "round entry should post"),
        (lambda stretch, _: setattr(stretch.ledger.stacks[0], "chips", 7), "and 7 in the ledger"),
        (lambda stretch, _: setattr(stretch.ledger, "hash", b"other"), "another version"),
        (lambda stretch, _: setattr(stretch.ledger, "seq", 99), "before the ledger"),
    ],
)
def test_cooked_books(events, first_finding, cook, why):
    _, rule, detail = first_finding(events, cook=cook)
    assert rule == "ledger"
    assert why in detail


def test_a_round_by_rules_that_this_release_lacks_is_not_condemned(events, verdict):
    the(events, "round_dealt").round_dealt.terms.rules_version = 2
    the(events, "showdown").showdown.terms.rules_version = 2
    assert "upgrade paigow" in verdict(export_lines([events]))["unreadable"]


def test_an_event_of_a_newer_format_is_never_skipped(events, verdict):
    events[5].version = 2
    assert "event 6 of table" in verdict(export_lines([events]))["unreadable"]


def scramble(message, chance):
    """Gives one field, at any depth, a value that no service would."""
    if not message.ListFields():
        return None
    field, value = chance.choice(message.ListFields())
    if field.is_repeated:
        if field.message_type and chance.random() < 0.7:
            return scramble(chance.choice(list(value)), chance)
        return value.pop() if chance.random() < 0.5 else value.extend([value[0]] * 8)
    if field.message_type and chance.random() < 0.9:
        return scramble(value, chance)
    if field.message_type or chance.random() < 0.4:
        return message.ClearField(field.name)
    wild = {str: "\x1b[2J" * 99, bytes: bytes(2000), bool: False, int: 2**31 - 1}
    return setattr(message, field.name, wild[type(value)])


def test_no_signed_nonsense_ends_in_a_traceback_or_reaches_the_terminal(audit, save):
    chance, honest = random.Random(1), Game(3, seats=4).fumble(250).events
    failures = 0
    for _ in range(100):
        events = deepcopy(honest)
        event = chance.choice(events)
        scramble(getattr(event, event.WhichOneof("kind")), chance)
        path = save(export_lines([events], lag=len(events) - 1))
        html = path.with_suffix(".html")
        for arguments in (["verify"], ["replay", "--at", event.seq], ["replay", "--html", html]):
            result = audit(arguments[0], path, *arguments[1:])
            assert "\x1b" not in result.output
        failures += result.exit_code != 0
    assert failures > 60
