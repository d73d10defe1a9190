"""Tournaments whose own log, or a table's, breaks a rule."""

from collections.abc import Callable, Iterator
from typing import Any

from paigow_api.errors import Reason
from paigow_api.v1 import events_pb2 as ev
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.game_pb2 import SCORING_ACCURACY
from paigow_table.domain import commands
from tests.tools.audit.made_logs import ANN, BEN, CAT, DAN, START_MS, export_lines, the
from tests.tools.audit.made_tournaments import StageTable, Tournament

from .cases import OTHER, SOUND, Case, assign, at_last, seated

RULE = "tournament"


def cases() -> Iterator[Case]:
    yield from _sound()
    yield from _entries()
    yield from _stages()
    yield from _ends()
    yield from _tables()


def _full(**asked: Any) -> Tournament:
    return Tournament(**asked).enter(ANN, BEN)


def _exported(logs: list[list[Event]], **options: Any) -> list[str]:
    return list(export_lines(logs, **options))


def _last(name: str, made: Tournament, rule: str = RULE) -> Case:
    """The last event of the tournament's own log is forged, and the ledger has not reached it."""
    is_new = len(made.events) == 1
    return Case(rule, name, _exported(made.logs, lag=0 if is_new else 1), len(made.events))


def _changed(made: Tournament, kind: str, change: Callable[[Any], object]) -> Tournament:
    """Changes the last event of a kind, and ends the log there."""
    event = the(made.events, kind, -1)
    change(getattr(event, kind))
    del made.events[event.seq :]
    return made


def _sound() -> Iterator[Case]:
    asked = {"max_entrants": 4, "seats": 2, "rounds": 2, "rounds_per_stage": 1}
    made = Tournament(**asked).enter(ANN, BEN).join(CAT).pay(CAT, Reason.NOT_ENOUGH_CHIPS)
    made.leave(BEN).enter(BEN, CAT, DAN).seat().leave(DAN)
    yield Case(SOUND, "a tournament with two stages and a leaver", _exported(made.play_out().logs))
    made = _full(scoring=SCORING_ACCURACY, rounds=2).seat(cuts=True)
    made.tables[0].lock().cut().submit(ANN)
    made.tables[0].time_out()
    yield Case(SOUND, "a tournament by accuracy, with one away", _exported(made.play_out().logs))
    made = _full().seat().cancel()
    made.tables[0].do(commands.Close())
    yield Case(SOUND, "a tournament that staff cancel", _exported(made.logs))
    made, alone = _full().play_out(), {"selection": {"table_id": _full().state.tournament_id}}
    yield Case(SOUND, "a tournament without its tables", _exported([made.events], **alone))


def _entries() -> Iterator[Case]:
    made = Tournament()
    made.events[0].tournament_opened.rules.prize_percents.append(5)
    yield _last("prizes of more than the pool", made, "terms")
    yield _last("one entrant too many", _full().forged(entrant_joined={"player_id": CAT}))
    made = Tournament(starts_at_ms=START_MS + 1)
    yield _last("an entry after the start", made.forged(entrant_joined={"player_id": ANN}))
    made = Tournament().enter(ANN)
    yield _last("a second entry", made.forged(entrant_joined={"player_id": ANN}))
    made = Tournament(people_only=True)
    yield _last("a bot among people", made.forged(entrant_joined={"player_id": ANN, "bot": True}))
    made = _changed(Tournament().join(ANN), "buy_in_reserved", lambda fee: assign(fee, amount=1))
    yield _last("a smaller fee", made)
    made = _changed(Tournament().join(ANN), "entrant_joined", lambda _: None)
    made.state.seq = 2
    yield _last("an entry with no fee", made.forged(entrant_joined={"player_id": BEN}))
    stood = {"player_id": ANN, "stack": 100}
    yield _last("a fee back to one who stays", _full().forged(player_stood=stood))
    left = {"player_id": CAT, "cause": ev.LEAVE_CAUSE_ASKED}
    yield _last("a leaver who never entered", _full().forged(entrant_left=left))
    yield _last("a round in a tournament's own log", _full().forged(bet_set={"bet": 5}), "allowed")
    yield at_last("allowed", "an entry at a table", seated().forged(entrant_joined={"bot": True}))


def _swap_first_two(seated: ev.StageSeated) -> None:
    first, second = seated.tables[0].players
    first.player_id, second.player_id = second.player_id, first.player_id


def _without_last_table(made: Tournament) -> Tournament:
    del made.tables[-1]
    return made


def _stages() -> Iterator[Case]:
    def seating(made: Tournament, change: Callable[[Any], object]) -> Tournament:
        return _without_last_table(_changed(made.seat(), "stage_seated", change))

    yield _last(
        "another seed for the draw", seating(_full(), lambda s: assign(s, seed=OTHER)), "seed"
    )
    yield _last("seats that are not the draw's", seating(_full(), _swap_first_two))
    made = _full(rounds=2, rounds_per_stage=1).seat().score()
    yield _last("seats that are not by standing", seating(made, _swap_first_two))
    yield _last("a start before it is full", seating(_full(max_entrants=3), lambda _: None))

    def scored(change: Callable[[Any], object]) -> Tournament:
        return _changed(_full().seat().score(), "stage_scored", change)

    made = scored(lambda stage: assign(stage.scores[0], points=stage.scores[0].points + 1))
    yield Case(RULE, "a score that its table does not show", _exported(made.logs), len(made.events))
    yield _last("a stage scored without one player", scored(lambda stage: stage.scores.pop()))
    yield _last("scores of a table that never was", _without_last_table(_full().seat().score()))
    made = _full().seat()
    made.tables[0].events[0].table_opened.rules.time_limit_ms = 1000
    yield Case(RULE, "a table with its own time limit", _exported(made.logs), len(made.events))
    made = _full().seat()
    del made.events[-1]
    stray = made.tables[0].table.id
    yield Case(RULE, "a table that was never seated", _exported(made.logs), 2, stray)


def _ends() -> Iterator[Case]:
    def to_the_loser(ended: ev.TournamentEnded) -> None:
        ended.payments[0].chips -= 1
        ended.payments[1].chips += 1

    def ended(made: Tournament, change: Callable[[Any], object] = lambda _: None) -> Tournament:
        return _changed(made, "tournament_ended", change)

    yield _last("a prize for the wrong place", ended(_full().play_out(), to_the_loser))
    yield _last("an unequal refund", ended(_full().cancel(), to_the_loser))
    yield _last("a host cancels in play", ended(_full().seat().cancel(ev.CANCELLATION_BY_HOST)))
    yield _last("too few, when full", ended(_full().cancel(ev.CANCELLATION_TOO_FEW_ENTRANTS)))
    made = _full().seat().score().cancel(ev.CANCELLATION_NOBODY_PLACED)
    yield _last("no prizes, though there is a winner", ended(made))
    early = ended(_full(rounds=2, rounds_per_stage=1).seat().score().cancel())
    early.events[-1].tournament_ended.cancelled = ev.CANCELLATION_UNSPECIFIED
    yield _last("prizes before the last stage", early)
    yield _last("a log that closes with the fees in it", _full().forged(table_closed={}), "allowed")

    def misdirect(stretch: Any, posted: list[Any]) -> None:
        if posted:
            posted[-1].postings[-1].player_id = CAT

    made = _full().play_out()
    seq = the(made.events, "tournament_ended").seq
    yield Case("ledger", "a prize posted to another", _exported(made.logs, cook=misdirect), seq)


def _tables() -> Iterator[Case]:
    def case(rule: str, name: str, forge: Callable[[StageTable], list[Event]]) -> Case:
        made = _full().seat()
        events = forge(made.tables[0])
        return Case(rule, name, _exported([made.events, events]), len(events), events[0].table_id)

    def dealt_early(table: StageTable) -> list[Event]:
        last = table.lock().events[-1]
        last.at_ms, last.round_dealt.deadline_ms = last.at_ms - 1, last.round_dealt.deadline_ms - 1
        return list(table.events)

    def with_hints(table: StageTable) -> list[Event]:
        table.events[0].table_opened.rules.hints = True
        return [table.events[0]]

    def for_chips(table: StageTable) -> list[Event]:
        table.lock().events[-1].tournament_id = ""
        return list(table.events)

    away = {"round": 1, "player_id": ANN, "set_by": ev.SET_BY_AWAY, "low_positions": [0, 1]}
    again = {"players": [{"player_id": CAT}, {"player_id": DAN}]}
    yield case("terms", "hints in a tournament", with_hints)
    yield case("allowed", "a table is seated twice", lambda t: t.forged(players_seated=again))
    yield case("allowed", "a bet set in a tournament", lambda t: t.forged(bet_set={"bet": 100}))
    yield case("allowed", "a deal before the players arrive", dealt_early)
    yield case("allowed", "a table closes before its rounds", lambda t: t.forged(table_closed={}))
    yield case("timeout", "away, though there", lambda t: t.lock().forged(hand_submitted=away))
    yield case(RULE, "a round for chips at a tournament's table", for_chips)
