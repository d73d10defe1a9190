"""Holds the operator to the locks that a player kept, with no need of the log."""

from collections.abc import Iterable
from hashlib import sha256

from paigow_api.log import round_reference
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.checks.cuts import check_cutters_play, opens
from paigow_tools.audit.findings import Broken, Remark, Rule, Tally
from paigow_tools.audit.format.receipts_file import KeptReceipt


def find_second_locks(signed: Iterable[KeptReceipt], tally: Tally) -> None:
    """Finds each round that was locked in two ways, which would be a choice between two decks."""
    locks: dict[tuple[str, str, int], dict[bytes, int]] = {}
    for receipt, event in signed:
        if event.HasField("round_locked"):
            round = receipt.epoch, event.table_id, event.round_locked.round
            locks.setdefault(round, {})[receipt.event] = event.seq
    for (_, table_id, number), versions in locks.items():
        if len(versions) > 1:
            first, second, *_ = sorted(versions.values())
            detail = f"the operator signed {len(versions)} different locks of round {number}"
            tally.find(table_id, second, Rule.LOCK, f"{detail}, the first as event {first}")


def check_line_up(locked: Event, tally: Tally) -> None:
    """Checks that a lock's players are distinct, and that its cutters are some of them in order."""
    players = [place.player_id for place in locked.round_locked.players]
    try:
        if len(set(players)) != len(players):
            raise Broken(Rule.LOCK, "the lock names a player twice")
        check_cutters_play([cutter.player_id for cutter in locked.round_locked.cutters], players)
    except Broken as broken:
        tally.find(locked.table_id, locked.seq, broken.rule, broken.detail)


def compare_lock(locked: Event, ended: Event, tally: Tally) -> None:
    """Compares a showdown with the lock of its round, and remarks on who cut it."""
    lock = locked.round_locked
    try:
        answered = _who_answered(lock, ended.showdown)
    except Broken as broken:
        detail = f"{broken.detail} that event {locked.seq} locked"
        tally.find(ended.table_id, ended.seq, broken.rule, detail)
        return
    reference = round_reference(ended.table_id, lock.round)
    for cutter in lock.cutters:
        if cutter not in answered:
            tally.note(Remark.MISSED_CUT, f"{reference} by {cutter.player_id}")
    if all(cutter.bot for cutter in answered):
        tally.note(Remark.UNCUT, reference)


def _who_answered(lock: events.RoundLocked, showdown: events.Showdown) -> list[events.Cutter]:
    """Returns the cutters whose shares are in a showdown, or raises if it is not the lock's."""
    if showdown.terms != lock.terms:
        raise Broken(Rule.LOCK, "the bet or the pay table is not the one")
    shown = [(hand.player_id, hand.seat) for hand in showdown.hands]
    if shown != [(place.player_id, place.seat) for place in lock.players]:
        raise Broken(Rule.LOCK, "the players and seats are not those")
    if sha256(showdown.seed).digest() != lock.seed_hash:
        raise Broken(Rule.LOCK, "the seed is not the one")
    revealed = len(lock.entropy)
    if showdown.entropy[:revealed] != lock.entropy[:]:
        raise Broken(Rule.LOCK, "the shuffle does not begin with the values")
    # Each search goes on from where the last ended, so the shares must keep the lock's order.
    remaining, answered = iter(lock.cutters), []
    for share in showdown.entropy[revealed:]:
        cutter = next((each for each in remaining if each.player_id == share.player_id), None)
        if cutter is None or not opens(share.value, cutter.commitment):
            raise Broken(Rule.LOCK, "the shares are not, in order, those behind the commitments")
        answered.append(cutter)
    return answered


def asks_for(locks: Iterable[events.RoundLocked], share: bytes) -> bool:
    """Says whether one of the locks holds the commitment to this share."""
    return any(opens(share, cutter.commitment) for lock in locks for cutter in lock.cutters)
