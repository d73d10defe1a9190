"""Checks a player's receipts against each other, where there is no export to hold them to."""

from collections.abc import Sequence
from hashlib import sha256

from paigow_api.log import is_known, round_reference
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.checks.kept_locks import (
    asks_for,
    check_line_up,
    compare_lock,
    find_second_locks,
)
from paigow_tools.audit.checks.receipts import compare_witnessed
from paigow_tools.audit.checks.showdowns import redo_showdown
from paigow_tools.audit.checks.table_check import remark_on_showdown
from paigow_tools.audit.findings import Broken, Rule, Tally, Unreadable
from paigow_tools.audit.format.receipts_file import KeptReceipt, WitnessedRound

# A restore uses rounds' numbers again, so each table and number maps to a round for each epoch.
_Rounds = dict[tuple[str, int], dict[str, Event]]


def check_receipts_alone(
    signed: Sequence[KeptReceipt], witnessed: Sequence[WitnessedRound], tally: Tally
) -> None:
    for _, event in signed:
        if not is_known(event):
            raise Unreadable(f"the receipt for event {event.seq} needs a newer release of paigow")
    tally.counts["tables"] = len({event.table_id for _, event in signed})
    find_second_locks(signed, tally)
    undisputed = _undisputed(signed, tally)
    showdowns: _Rounds = {}
    locks: _Rounds = {}
    for receipt, event in undisputed:
        if event.HasField("showdown"):
            showdowns.setdefault((event.table_id, event.showdown.round), {})[receipt.epoch] = event
            _redo(event, tally)
    for receipt, event in undisputed:
        round = event.table_id, event.round_locked.round or event.hand_submitted.round
        ended = showdowns.get(round, {}).get(receipt.epoch)
        if event.HasField("round_locked"):
            locks.setdefault(round, {})[receipt.epoch] = event
            check_line_up(event, tally)
            if ended:
                compare_lock(event, ended, tally)
            else:
                tally.note("locks_without_showdown", round_reference(*round))
        elif ended:
            _compare_setting(event, ended, tally)
    for seen in witnessed:
        _compare_with_its_epoch(seen, locks.get(seen[:2], {}), showdowns.get(seen[:2], {}), tally)
    for round, by_epoch in locks.items():
        if by_epoch.keys() >= showdowns.get(round, {}).keys():
            showdowns.pop(round, None)  # Its lock shows that the seed was fixed.
    for round in sorted(showdowns.keys() - {seen[:2] for seen in witnessed if seen.seed_hash}):
        tally.note("unwitnessed", round_reference(*round))


def _undisputed(signed: Sequence[KeptReceipt], tally: Tally) -> list[KeptReceipt]:
    """Returns one receipt for each place, but none where they differ: neither is the truer."""
    by_place: dict[tuple[str, str, int], dict[bytes, KeptReceipt]] = {}
    for kept in signed:
        place = kept.receipt.epoch, kept.event.table_id, kept.event.seq
        by_place.setdefault(place, {})[kept.receipt.event] = kept
    tally.counts["receipts"] = len(by_place)
    undisputed: list[KeptReceipt] = []
    for (_, table_id, seq), versions in by_place.items():
        if len(versions) == 1:
            undisputed += versions.values()
        else:
            detail = "two receipts give different events in this one place"
            tally.find(table_id, seq, Rule.RECEIPT, detail)
    return undisputed


def _redo(event: Event, tally: Tally) -> None:
    tally.counts["rounds"] += 1
    remark_on_showdown(event.table_id, event.showdown, tally)
    try:
        redo_showdown(event.showdown)
    except Broken as broken:
        tally.find(event.table_id, event.seq, broken.rule, broken.detail)


def _compare_setting(submitted: Event, ended: Event, tally: Tally) -> None:
    hand = submitted.hand_submitted
    shown = [(h.player_id, h.low_positions[:], h.set_by) for h in ended.showdown.hands]
    if (hand.player_id, hand.low_positions[:], hand.set_by) not in shown:
        detail = f"{hand.player_id} is not shown as submitted in event {submitted.seq}"
        tally.find(ended.table_id, ended.seq, Rule.SETTING, detail)


def _compare_with_its_epoch(
    seen: WitnessedRound, locks: dict[str, Event], showdowns: dict[str, Event], tally: Tally
) -> None:
    """What was witnessed names no epoch, so it goes with the lock or the showdown that it fits."""
    fitting = {
        epoch
        for epoch, locked in locks.items()
        if locked.round_locked.seed_hash == seen.seed_hash
        or asks_for([locked.round_locked], seen.entropy)
    }
    same_seed = [
        e for e in showdowns.values() if sha256(e.showdown.seed).digest() == seen.seed_hash
    ]
    same_epoch = [event for epoch, event in showdowns.items() if epoch in fitting or not fitting]
    ended = max(same_seed or same_epoch, key=lambda event: event.at_ms, default=None)
    compare_witnessed(seen, ended, [locked.round_locked for locked in locks.values()], tally)
