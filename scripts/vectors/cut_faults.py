"""Logs that break a rule of the cut."""

from collections.abc import Callable, Iterator

from paigow_api.v1 import events_pb2 as ev
from paigow_rules import commitment, cut_commitment
from paigow_table.domain import commands
from tests.tools.audit.made_logs import ANN, BEN, CAT, DAN, Game

from .cases import OTHER, SOUND, Case, assign, at_last, cutting, exported, seated
from .round_faults import played_with


def _locked() -> Game:
    return seated(cuts=True).lock()


def _miss(dealt: ev.RoundDealt) -> None:
    dealt.cut.missed.append(dealt.cut.shares.pop().player_id)


_LOCKS: list[tuple[str, str, Callable[[ev.RoundLocked], object]]] = [
    ("lock", "leaves out a commitment", lambda lock: lock.cutters.pop()),
    ("lock", "has its cutters in another order", lambda lock: lock.cutters.reverse()),
    ("lock", "holds another commitment", lambda lock: assign(lock.cutters[0], commitment=OTHER)),
    ("lock", "calls a person a bot", lambda lock: assign(lock.cutters[0], bot=True)),
    ("lock", "hurries a player who missed no cut", lambda x: assign(x.cutters[0], wait_ms=250)),
    ("seed", "names another seed", lambda lock: assign(lock, seed_hash=OTHER)),
    ("entropy", "drops a revealed value", lambda lock: lock.entropy.pop()),
    ("terms", "has another bet than the table", lambda lock: assign(lock.terms, bet=20)),
    ("deal", "leaves out a player", lambda lock: lock.players.pop()),
]
_DEALS: list[tuple[str, str, Callable[[ev.RoundDealt], object]]] = [
    ("lock", "another dealer", lambda dealt: assign(dealt, player_id=BEN)),
    ("lock", "another bet", lambda dealt: assign(dealt.terms, bet=100)),
    ("lock", "other players", lambda dealt: dealt.players.reverse()),
    ("lock", "other short stacks", lambda dealt: dealt.left_out.add(player_id=CAT, needed=10)),
    ("cut", "no cut", lambda dealt: dealt.ClearField("cut")),
    ("cut", "a cutter in neither list", lambda dealt: dealt.cut.shares.pop()),
    ("cut", "its shares in another order", lambda dealt: dealt.cut.shares.reverse()),
    ("cut", "a stranger's share", lambda dealt: dealt.cut.shares.add(player_id=CAT, value=OTHER)),
    ("cut", "a share not committed to", lambda dealt: assign(dealt.cut.shares[0], value=OTHER)),
    ("cut", "a short next commitment", lambda x: assign(x.cut.shares[0], next_commitment=b"x")),
    ("cut", "a miss before the wait is over", _miss),
]


def cases() -> Iterator[Case]:
    yield from _locks()
    yield from _deals()
    yield from _showdowns()
    yield from _meanwhile()


def _locks() -> Iterator[Case]:
    for rule, name, change in _LOCKS:
        events = cutting().lock().events
        change(events[-1].round_locked)
        yield at_last(rule, f"a lock {name}", events)
    game, lock = seated(), seated(cuts=True).lock().events[-1].round_locked
    lock.ClearField("cutters")
    yield at_last("lock", "a lock has no cutter", game.forged(round_locked=lock))
    game = _locked()
    lock = ev.RoundLocked.FromString(game.events[-1].round_locked.SerializeToString())
    game.commit(ANN)
    del lock.cutters[1]
    lock.cutters[0].commitment = game.table.seats[ANN].cut_commitment
    yield at_last("lock", "a second lock before the deal", game.forged(round_locked=lock))
    game = _locked().cut(missing=[BEN]).finish_round()
    spent = _locked().events[-1].round_locked.cutters[1].commitment
    game.lock().events[-1].round_locked.cutters.add(player_id=BEN, commitment=spent, wait_ms=250)
    yield at_last("lock", "a lock holds a spent commitment", game.events)
    game = _locked().cut(missing=[BEN]).finish_round()
    game.commit(BEN)
    yield Case(SOUND, "a miss, and then a short wait", exported(game.lock().events))
    game.events[-1].round_locked.cutters[1].wait_ms = 2000
    yield at_last("lock", "a lock waits in full twice running", game.events)
    game = seated(cuts=True)
    void = game.table.seats[BEN].cut_commitment
    game.reset_dealer(ev.VOID_CAUSE_LOST_KEY)
    game.commit(ANN)
    game.lock().events[-1].round_locked.cutters.add(player_id=BEN, commitment=void, wait_ms=2000)
    yield at_last("lock", "a lock holds a commitment from before a reset", game.events)


def _deals() -> Iterator[Case]:
    for rule, name, change in _DEALS:
        events = _locked().cut().events
        change(events[-1].round_dealt)
        yield at_last(rule, f"the deal of a locked round has {name}", events)
    events = _locked().cut().events
    events[-1].round_dealt.cut.shares[0].value = OTHER
    yield at_last("cut", "a wrong share, mid-stream", events, first_seq=len(events) - 1)
    game = seated(cuts=True)
    game.do(commands.CommitToCut(ANN, cut_commitment(OTHER)))
    game.shares[cut_commitment(OTHER)] = OTHER
    *_, committed, lock, _ = game.lock().cut().events
    committed.cut_committed.commitment = lock.round_locked.cutters[0].commitment = commitment(OTHER)
    yield at_last("cut", "a share whose hash lacks the label", game.events)
    game = _locked()
    game.do(commands.RestartClocks(), after_ms=30_000)
    yield Case(SOUND, "a miss 5 s after an outage", exported(game.cut(missing=[BEN]).events))
    game.events[-1].at_ms -= 1
    game.events[-1].round_dealt.deadline_ms -= 1
    yield at_last("cut", "a miss too soon after an outage", game.events)
    game = seated(cuts=True)
    game.do(commands.Deal(ANN, b"nonce"))
    yield Case(SOUND, "a deal with no lock while commitments stand", exported(game.events))
    game.events[-1].round_dealt.cut.missed.append(ANN)
    yield at_last("cut", "a cut with no lock", game.events)


def _showdowns() -> Iterator[Case]:
    events = cutting().play(1).events
    yield Case(SOUND, "a range from a lock's deal", exported(events, first_seq=len(events) - 4))
    for name, order in [("in another order", (0, 2, 1)), ("before a revealed value", (1, 2, 0))]:
        game = cutting().lock().cut()
        events = played_with(game, entropy=tuple(game.table.round.entropy[n] for n in order))
        yield at_last("entropy", f"a showdown has its shares {name}", events)
    game = _locked().cut()
    events = played_with(game, entropy=game.table.round.entropy[:1])
    yield at_last("entropy", "a showdown drops a share", events)
    yield at_last("entropy", "a showdown drops a share, mid-stream", events, first_seq=9)


def _meanwhile() -> Iterator[Case]:
    hand = {"round": 1, "player_id": ANN, "set_by": ev.SET_BY_PLAYER, "low_positions": [0, 1]}
    reset = {"cause": ev.VOID_CAUSE_RESTORE, "next_seed": {"round": 1, "hash": OTHER}}
    stood = {"player_id": BEN, "stack": 1000, "cause": ev.LEAVE_CAUSE_ASKED}
    for rule, name, kind, fields in [
        ("allowed", "a player stands", "player_stood", stood),
        ("allowed", "the bet changes", "bet_set", {"player_id": ANN, "bet": 50}),
        ("allowed", "a hand is submitted", "hand_submitted", hand),
        ("allowed", "the dealer is reset", "dealer_reset", reset),
        ("allowed", "another round is voided", "round_voided", {"round": 2, "cause": 1}),
        ("timeout", "a deadline is set", "clocks_restarted", {"deadline_ms": 1}),
    ]:
        yield at_last(rule, f"{name} during a lock", _locked().forged(**{kind: fields}))
    game = seated(cuts=True)
    events = game.forged(cut_committed={"player_id": DAN, "commitment": OTHER})
    yield at_last("allowed", "a commitment of a player with no seat", events)
    yield at_last("cut", "an empty commitment", game.forged(cut_committed={"player_id": ANN}))
    game.append(closing_began={})
    events = game.forged(round_locked=_locked().events[-1].round_locked)
    yield at_last("allowed", "a lock at a closing table", events)
    game = _locked()
    game.do(commands.Close())
    yield Case(SOUND, "a closing table deals its locked round", exported(game.cut().events))
    game = _locked()
    game.reset_dealer(ev.VOID_CAUSE_RESTORE)
    yield Case(SOUND, "a locked round is voided", exported(game.events))
    game.events[-1].dealer_reset.next_seed.round = 1
    yield at_last("seed", "a voided lock's number is to be used again", game.events)
