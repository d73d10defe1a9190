"""Logs whose last event lacks one of the things that its kind needs."""

from collections.abc import Callable, Iterator
from typing import Any

from paigow_api.v1 import events_pb2 as ev
from paigow_api.v1.game_pb2 import CATEGORY_FLUSH, TableRules
from paigow_rules import SPECIAL
from paigow_table.domain import commands
from tests.tools.audit.made_logs import ANN, BEN, CAT, DAN, Game, table_id

from .cases import CHIPS, Case, assign, at_last, dealt, opened, seated


def _private() -> Game:
    return opened(private=True)


def _arriving() -> Game:
    game = seated()
    game.do(commands.Sit(CAT, buy_in=CHIPS))
    return game


def _waiting() -> Game:
    game = seated().sit(CAT, chips=CHIPS)
    game.do(commands.JoinWaitingList(DAN))
    return game


def _seat_freed() -> Game:
    game = _waiting()
    game.append(player_stood=_STOOD)
    return game


def _bot_in_seat_one() -> Game:
    game = opened()
    game.do(commands.Sit(ANN, bot=True, seat=1, buy_in=CHIPS))
    game.do(commands.FinishBuyIn(ANN, 2, CHIPS))
    reserved = game.do(commands.Sit(BEN, buy_in=CHIPS))[0]
    game.append(buy_in_completed={"player_id": BEN, "buy_in": reserved.seq, "amount": CHIPS})
    return game


def _then(state: Callable[[], Game], **kind: Any) -> Callable[[], Game]:
    def made() -> Game:
        game = state()
        game.append(**kind)
        return game

    return made


_SIT = {"player_id": CAT, "seat": 3, "amount": CHIPS}
_BOUGHT = {"player_id": CAT, "buy_in": 6, "amount": CHIPS}
_LEAVE = {"player_id": BEN, "cause": ev.LEAVE_CAUSE_ASKED}
_STOOD = _LEAVE | {"stack": CHIPS}
_IDLE = _STOOD | {"cause": ev.LEAVE_CAUSE_ABSENT, "idle": True}
_SITS_OUT = {"player_id": BEN, "sitting_out": True}
_OFFER = {"player_id": DAN, "seat": 2, "until_ms": _seat_freed().now_ms + 700 + 20_000}
_VOID = {"round": 1, "cause": ev.VOID_CAUSE_RESTORE}
_RESET = {"cause": ev.VOID_CAUSE_RESTORE, "next_seed": {"round": 2, "hash": bytes(32)}}
_TOP_UP = {"player_id": BEN, "seat": 2, "amount": CHIPS, "top_up": True}
_closing = _then(seated, closing_began={})
_topping_up = _then(seated, buy_in_reserved=_TOP_UP)
_last_round = _then(dealt, closing_began={})

# Each has the state, the event's kind and fields, and what is wrong with it.
_NOT_ALLOWED: list[tuple[Callable[[], Game], str, Any, str]] = [
    (opened, "table_opened", {"rules": opened().table.rules, "next_seed": {}}, "for a second time"),
    (opened, "player_admitted", {"player_id": ANN}, "at a public table"),
    (seated, "buy_in_reserved", _SIT | {"amount": 0}, "for no chips"),
    (seated, "buy_in_reserved", _SIT | {"seat": 2}, "for a seat that is taken"),
    (seated, "buy_in_reserved", _SIT | {"player_id": ANN}, "for a second seat"),
    (seated, "buy_in_reserved", _SIT | {"top_up": True}, "to top up with no seat"),
    (seated, "buy_in_reserved", _TOP_UP | {"seat": 1}, "to top up another's seat"),
    (_topping_up, "buy_in_reserved", _TOP_UP, "while another is under way"),
    (_private, "buy_in_reserved", _SIT, "by a player who was not admitted"),
    (_closing, "buy_in_reserved", _SIT, "at a closing table"),
    (_then(opened, table_closed={}), "buy_in_reserved", _SIT, "at a closed table"),
    (_arriving, "buy_in_completed", _BOUGHT | {"buy_in": 2}, "of another buy-in"),
    (_arriving, "buy_in_cancelled", {"player_id": CAT, "buy_in": 2}, "of another buy-in"),
    (seated, "seats_changed", {"places": [{"player_id": BEN, "seat": 3}]}, "with no bot in seat 1"),
    (
        _bot_in_seat_one,
        "seats_changed",
        {"places": [{"player_id": ANN, "seat": 2}]},
        "onto another",
    ),
    (_arriving, "sit_out_changed", {"player_id": CAT}, "by a player who is not yet seated"),
    (seated, "leave_requested", _LEAVE, "by a player who is not bound"),
    (_last_round, "leave_requested", _LEAVE | {"cause": ev.LEAVE_CAUSE_TABLE_CLOSING}, "too soon"),
    (dealt, "player_stood", _STOOD, "during their round"),
    (seated, "player_stood", _STOOD | {"cause": 0}, "with no cause"),
    (seated, "player_stood", _STOOD | {"cause": ev.LEAVE_CAUSE_MADE_ROOM}, "a person makes room"),
    (seated, "player_stood", _STOOD | {"cause": ev.LEAVE_CAUSE_TABLE_CLOSING}, "not closing"),
    (_waiting, "player_stood", _IDLE, "as idle, though they would be dealt in"),
    (_then(seated, sit_out_changed=_SITS_OUT), "player_stood", _IDLE, "as idle, and nobody waits"),
    (
        _then(_waiting, sit_out_changed=_SITS_OUT),
        "player_stood",
        _STOOD | {"idle": True},
        "as idle, with another cause",
    ),
    (seated, "waiting_began", {"player_id": CAT}, "while a seat is open"),
    (_waiting, "waiting_began", {"player_id": DAN}, "for a second time"),
    (_seat_freed, "seat_offered", _OFFER | {"player_id": BEN}, "to a player who is not next"),
    (_seat_freed, "seat_offered", _OFFER | {"seat": 1}, "of a seat that is taken"),
    (seated, "waiting_ended", {"player_id": CAT}, "for a player who is not waiting"),
    (seated, "bet_set", {"player_id": BEN, "bet": 50}, "from seat 2"),
    (seated, "bet_set", {"player_id": ANN, "bet": 101}, "above the limit"),
    (dealt, "bet_set", {"player_id": ANN, "bet": 50}, "during a round"),
    (_then(dealt, round_voided=_VOID), "bet_set", {"player_id": ANN, "bet": 50}, "before a reset"),
    (seated, "player_ready", {"player_id": ANN}, "by a player who is not unready"),
    (seated, "round_voided", _VOID, "with no round"),
    (dealt, "round_voided", {"round": 1}, "with no cause"),
    (dealt, "dealer_reset", _RESET, "during a round"),
    (seated, "dealer_reset", _RESET | {"cause": 0}, "with no cause"),
    (_closing, "closing_began", {}, "for a second time"),
    (seated, "table_closed", {}, "with players seated"),
]
_LEAVING = {"round": 1, "player_id": ANN, "set_by": ev.SET_BY_LEAVING, "low_positions": [0, 1]}
_OTHER_RULES: list[tuple[str, Callable[[], Game], str, Any, str]] = [
    ("stack", _arriving, "buy_in_completed", _BOUGHT | {"amount": CHIPS + 1}, "for too much"),
    ("timeout", seated, "player_stood", _STOOD | {"cause": ev.LEAVE_CAUSE_TIMED_OUT}, "no timeout"),
    ("timeout", _seat_freed, "seat_offered", _OFFER | {"until_ms": 1}, "for too short a time"),
    ("timeout", dealt, "hand_submitted", _LEAVING, "for a player who is not leaving"),
    ("timeout", dealt, "clocks_restarted", {"deadline_ms": 1}, "with less than the time limit"),
]
_OPENINGS: list[tuple[str, str, Callable[[TableRules], object]]] = [
    ("allowed", "eight seats", lambda rules: assign(rules, seats=8)),
    ("terms", "a minimum bet above the maximum", lambda rules: assign(rules, min_bet=101)),
    ("terms", "a pay table with no name", lambda rules: assign(rules.pay_table, name=" ")),
    ("terms", "one row of seven", lambda rules: rules.pay_table.rows.add(category=CATEGORY_FLUSH)),
]
_DEALS: list[tuple[str, str, Callable[[ev.RoundDealt], object]]] = [
    ("allowed", "by a player with no seat", lambda deal: assign(deal, player_id=CAT)),
    ("terms", "at another bet than the table's", lambda deal: assign(deal.terms, bet=20)),
    ("timeout", "with an early deadline", lambda deal: assign(deal, deadline_ms=1)),
    ("deal", "out of seat order", lambda deal: deal.players.reverse()),
    ("deal", "with a false short stack", lambda deal: deal.left_out.add(player_id=CAT, needed=10)),
]


def cases() -> Iterator[Case]:
    for rule, state, kind, fields, fault in [
        *(("allowed", *x) for x in _NOT_ALLOWED),
        *_OTHER_RULES,
    ]:
        yield at_last(rule, f"{kind}: {fault}", state().forged(**{kind: fields}))
    yield from _openings()
    yield from _deals()


def _openings() -> Iterator[Case]:
    for rule, name, change in _OPENINGS:
        events = opened().events
        change(events[0].table_opened.rules)
        yield at_last(rule, f"table_opened: {name}", events)
    events = opened(pay_table=SPECIAL).events
    events[0].table_opened.rules.pay_table.rows[0].win = 100_001
    yield at_last("terms", "table_opened: an amount above 1,000 bets", events)
    events = [ev.Event(table_id=table_id(1), seq=1, version=1, closing_began=ev.ClosingBegan())]
    yield at_last("allowed", "a first event that is not table_opened", events)


def _deals() -> Iterator[Case]:
    for rule, name, change in _DEALS:
        events = dealt().events
        change(events[-1].round_dealt)
        yield at_last(rule, f"round_dealt: {name}", events)
    game = seated().sit(CAT, chips=CHIPS, bot=True).lock()
    game.events[-1].round_dealt.player_id = CAT
    yield at_last("allowed", "round_dealt: by a bot while there is a person", game.events)
    game = seated()
    game.table = game.table._replace(rounds_dealt=1)
    game.reset_dealer(ev.VOID_CAUSE_LOST_KEY)
    yield at_last("allowed", "round_dealt: a number is skipped", game.lock().events)
    game = seated().sit(CAT, chips=19).lock()
    game.events[-1].round_dealt.ClearField("left_out")
    game.events[-1].round_dealt.players.add(player_id=CAT, seat=3)
    yield at_last("deal", "round_dealt: to a player who cannot cover the worst loss", game.events)
    game, deal = seated(), dealt().events[-1].round_dealt
    game.do(commands.SitOut(BEN, True), after_ms=0)
    del deal.players[1]
    yield at_last("allowed", "round_dealt: to one player", game.forged(round_dealt=deal))
    game = seated()
    game.append(closing_began={})
    events = game.forged(after_ms=0, round_dealt=dealt().events[-1].round_dealt)
    yield at_last("allowed", "round_dealt: at a closing table", events)
    game = seated()
    game.do(commands.SetBet(ANN, 50))
    game.lock().events[0].table_opened.rules.raise_wait_ms = 3000
    yield at_last("allowed", "round_dealt: too soon after a raise", game.events)
    game = seated().play(1).lock()
    game.events[0].table_opened.rules.showdown_wait_ms = 5000
    yield at_last("allowed", "round_dealt: too soon after a showdown", game.events)
