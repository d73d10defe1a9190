"""Receipts that contradict a log which is sound by itself, or that contradict each other."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from paigow_api.tree.merkle import leaf_hash
from paigow_api.v1 import events_pb2 as ev
from paigow_table.domain import commands
from tests.tools.audit.made_logs import ANN, BEN, Game, chained, receipt, receipts_text, the
from tests.tools.audit.made_proofs import Tree, rewritten

from .cases import OTHER, SOUND, TABLE, Case, assign, cutting, exported, seated
from .round_faults import played_with

_CONTRADICTIONS: dict[str, Callable[[ev.RoundLocked], object]] = {
    "bet": lambda lock: assign(lock.terms, bet=20),
    "seats": lambda lock: assign(lock.players[2], seat=4),
    "seed": lambda lock: assign(lock, seed_hash=OTHER),
    "revealed values": lambda lock: assign(lock.entropy[0], value=OTHER),
    "commitments": lambda lock: assign(lock.cutters[0], commitment=OTHER),
}
_LINE_UPS: dict[str, Callable[[ev.RoundLocked], object]] = {
    "a cutter who does not play": lambda lock: lock.cutters.add(
        player_id="0" * 16, commitment=OTHER
    ),
    "a cutter twice": lambda lock: lock.cutters.append(lock.cutters[-1]),
    "cutters out of order": lambda lock: lock.cutters.reverse(),
    "a player twice": lambda lock: lock.players.append(lock.players[-1]),
}


def _last(game: Game, kind: str) -> ev.Event:
    chained(game.events)
    return the(game.events, kind, -1)


def _kept(*events: ev.Event, **witnessed: bytes) -> str:
    seen = {name: b64encode(value).decode() for name, value in witnessed.items()}
    return receipts_text(map(receipt, events), [{"reference": f"{TABLE}-1", **seen}] * bool(seen))


def cases() -> Iterator[Case]:
    yield from _with_an_export()
    yield from _alone()
    yield from _locks_alone()
    yield from _checkpoints()


def _with_an_export() -> Iterator[Case]:
    game = seated().play(1)
    log, ended = exported(game.events), _last(game, "showdown")
    forged = receipts_text([receipt(ended, signer=Ed25519PrivateKey.from_private_bytes(OTHER))])
    yield Case("signature", "a receipt by another key", log, ended.seq, receipts=forged)
    yield Case("seed", "another seed was seen", log, ended.seq, receipts=_kept(seedHash=OTHER))
    yield Case("entropy", "an own value is missing", log, ended.seq, receipts=_kept(entropy=OTHER))
    timed_out, submitted = seated().lock(), the(game.events, "hand_submitted")
    timed_out.time_out()
    name, log = "a timeout in place of a hand with a receipt", exported(timed_out.events)
    yield Case("receipt", name, log, submitted.seq, receipts=_kept(submitted))
    told, lock = seated(cuts=True), _last(seated(cuts=True).lock(), "round_locked")
    kept = _kept(lock)
    yield Case("receipt", "the log lacks a lock", exported(told.events), lock.seq, receipts=kept)
    name, log = "a new epoch with no restore", exported(told.events, epoch="second")
    yield Case("receipt", name, log, lock.seq, receipts=kept)
    told.now_ms += 3_600_000
    told.reset_dealer(ev.VOID_CAUSE_RESTORE, "second")
    yield Case(SOUND, "a restore lost a lock", exported(told.events, epoch="second"), receipts=kept)


def _checkpoints() -> Iterator[Case]:
    game = seated().play(1)
    kept = json.loads(_kept(_last(game, "showdown")))
    tree, other = Tree([game.events]), Tree([rewritten(seated()).events])
    first, leaf = tree.leaves
    proof = {"index": 1, "leaf": _text(leaf), "hashes": [_text(leaf_hash(first))]}
    for rule, name, checkpoints in (
        (SOUND, "a kept proof", [{"checkpoint": tree.note(), "proofs": [proof]}]),
        ("tree", "a kept proof of another tree", [{"checkpoint": other.note(), "proofs": [proof]}]),
        ("tree", "two kept trees of one size", [{"checkpoint": t.note()} for t in (tree, other)]),
    ):
        yield Case(rule, name, None, table="", receipts=json.dumps({**kept, "tree": checkpoints}))


def _text(value: bytes) -> str:
    return b64encode(value).decode()


def _alone() -> Iterator[Case]:
    game = seated().play(1)
    submitted, ended = _last(game, "hand_submitted"), _last(game, "showdown")
    other = ev.Event.FromString(submitted.SerializeToString())
    low = other.hand_submitted.low_positions
    low[:] = [0, 1] if low[:] != [0, 1] else [0, 2]
    kept = _kept(submitted, other)
    yield Case("receipt", "two receipts for one place", None, other.seq, receipts=kept)
    kept = _kept(other, ended)
    yield Case("setting", "a showdown unlike its Submit's receipt", None, ended.seq, receipts=kept)
    for hand, chips in zip(ended.showdown.hands, (1, -1), strict=True):
        assign(hand, chips=hand.chips + chips, stack=hand.stack + chips)
    yield Case("payout", "a receipt of a wrong payout", None, ended.seq, receipts=_kept(ended))


def _locks_alone() -> Iterator[Case]:
    game, again = seated(cuts=True).lock(), seated(cuts=True)
    again.do(commands.SetBet(ANN, 100))
    first, second = _last(game, "round_locked"), _last(again.lock(), "round_locked")
    yield Case("lock", "two locks of one round", None, second.seq, receipts=_kept(first, second))
    kept = receipts_text([receipt(first), receipt(second, epoch="second")])
    yield Case(SOUND, "a lock of one round in each of two epochs", None, receipts=kept)
    ended = _last(game.cut(missing=[BEN]).finish_round(), "showdown")
    kept = _kept(ended, first, entropy=game.shares[first.round_locked.cutters[1].commitment])
    yield Case(SOUND, "an own share that missed the cut", None, receipts=kept)
    for name, change in _CONTRADICTIONS.items():
        game = cutting().play(1)
        lock, ended = _last(game, "round_locked"), _last(game, "showdown")
        change(lock.round_locked)
        kept = _kept(lock, ended)
        yield Case(
            "lock", f"a showdown unlike its kept lock: {name}", None, ended.seq, receipts=kept
        )
    game = seated(cuts=True).lock().cut()
    played_with(game, entropy=game.table.round.entropy[::-1])
    lock, ended = _last(game, "round_locked"), _last(game, "showdown")
    name = "a showdown unlike its kept lock: the order of the shares"
    yield Case("lock", name, None, ended.seq, receipts=_kept(lock, ended))
    for name, change in _LINE_UPS.items():
        lock = _last(cutting().play(1), "round_locked")
        change(lock.round_locked)
        yield Case("lock", f"a kept lock with {name}", None, lock.seq, receipts=_kept(lock))
