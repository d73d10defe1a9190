"""Checks a log against a player's receipts, which alone can expose a history signed anew."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from hashlib import sha256

from paigow_api.log import receipt_payload, round_reference
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.audit_pb2 import Manifest
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.checks.kept_locks import asks_for
from paigow_tools.audit.checks.signatures import is_signed_by
from paigow_tools.audit.findings import Remark, Rule, Tally
from paigow_tools.audit.format.receipts_file import KeptReceipt, Receipts, WitnessedRound

# An event is dated before it commits, and replicas' clocks differ.
COMMIT_MARGIN_MS = 60_000


@dataclass
class FoundInLog:
    """What a log has in the places that receipts name."""

    events: dict[tuple[str, int], bytes] = field(default_factory=dict)
    showdowns: dict[tuple[str, int], bytes] = field(default_factory=dict)
    locks: dict[tuple[str, int], bytes] = field(default_factory=dict)
    restores: list[tuple[str, int, int]] = field(default_factory=list)
    """Each has the table, the first event that a restore replaced, and the restore's time."""
    reseeded: set[tuple[str, int]] = field(default_factory=set)
    """Rounds whose first seed and entropy a dealer reset made void."""

    def add(self, other: "FoundInLog") -> None:
        self.events |= other.events
        self.showdowns |= other.showdowns
        self.locks |= other.locks
        self.restores += other.restores
        self.reseeded |= other.reseeded


class ReceiptSearch:
    """Picks out of a log, as it is read, the events and rounds that receipts name."""

    def __init__(self, receipts: Receipts) -> None:
        self.seen = FoundInLog()
        self._events = {(event.table_id, event.seq) for _, event in receipts.kept}
        self._rounds = {(each.table_id, each.round) for each in receipts.witnessed}
        self.tables = {table_id for table_id, _ in self._events | self._rounds}

    def see(self, event: Event, encoded: bytes) -> None:
        table_id = event.table_id
        if (table_id, event.seq) in self._events:
            self.seen.events[table_id, event.seq] = encoded
        if event.HasField("showdown") and (table_id, event.showdown.round) in self._rounds:
            self.seen.showdowns[table_id, event.showdown.round] = encoded
        if event.HasField("round_locked") and (table_id, event.round_locked.round) in self._rounds:
            self.seen.locks[table_id, event.round_locked.round] = encoded
        if event.HasField("dealer_reset"):
            self.seen.reseeded.add((table_id, event.dealer_reset.next_seed.round))
        if events.VOID_CAUSE_RESTORE in (event.round_voided.cause, event.dealer_reset.cause):
            self.seen.restores.append((table_id, event.seq, event.at_ms))


def signed_receipts(receipts: Receipts, keys: Collection[bytes], tally: Tally) -> list[KeptReceipt]:
    """Returns those that one of the keys signed. Any other is a finding, and proves nothing."""
    signed = []
    for kept in receipts.kept:
        receipt, event = kept
        if is_signed_by(keys, receipt.signature, receipt_payload(receipt.epoch, receipt.event)):
            signed.append(kept)
        else:
            detail = "its receipt is damaged, or is not signed by the operator's key"
            tally.find(event.table_id, event.seq, Rule.SIGNATURE, detail)
    return signed


def compare_receipt(kept: KeptReceipt, seen: FoundInLog, manifest: Manifest, tally: Tally) -> bool:
    """Compares a receipt with the log. It returns False if a restore explains its absence."""
    receipt, event = kept
    logged = seen.events.get((event.table_id, event.seq))
    other_epoch = receipt.epoch != manifest.epoch
    if logged == receipt.event:
        tally.counts["receipts"] += 1
    elif other_epoch and (
        _was_replaced(event, seen) or (logged is None and _is_from_lost_time(event, manifest))
    ):
        tally.note(Remark.LOST_RECEIPT, f"{event.table_id} at event {event.seq}")
        tally.note("lost_in_restore", f"{event.table_id} at event {event.seq} ({_describe(event)})")
        return False
    elif logged is None and not _is_selected(event, manifest):
        tally.note("receipts_outside", f"{event.table_id} at event {event.seq}")
    else:
        detail = f"the operator signed {_describe(event)}, and the export "
        detail += "lacks it" if logged is None else f"has {_describe_difference(event, logged)}"
        if other_epoch:
            detail += f"; the receipt is of epoch {receipt.epoch}, and no restore is logged here"
        tally.find(event.table_id, event.seq, Rule.RECEIPT, detail)
    return True


def _was_replaced(event: Event, seen: FoundInLog) -> bool:
    return any(
        table_id == event.table_id and seq <= event.seq and event.at_ms <= at_ms
        for table_id, seq, at_ms in seen.restores
    )


def _is_from_lost_time(event: Event, manifest: Manifest) -> bool:
    """Says whether the event is from a time that a restore took back.

    The manifest must tell, since a table opened after the backup has no log to record the restore.
    """
    return _is_selected(event, manifest, margin_ms=0) and any(
        restore.kept_until_ms - COMMIT_MARGIN_MS <= event.at_ms <= restore.at_ms
        for restore in manifest.lineage.restores
    )


def _is_selected(event: Event, manifest: Manifest, margin_ms: int = COMMIT_MARGIN_MS) -> bool:
    selection = manifest.selection
    end_ms = min(selection.until_ms or manifest.began_ms, manifest.began_ms - margin_ms)
    return selection.table_id in ("", event.table_id) and selection.since_ms <= event.at_ms < end_ms


def _describe(event: Event) -> str:
    hand = event.hand_submitted
    if event.HasField("hand_submitted"):
        how = "submitted" if hand.set_by == events.SET_BY_PLAYER else "set by the house"
        return f"the hand of {hand.player_id} {how} with {hand.low_positions[:]} low"
    if event.HasField("showdown"):
        paid = ", ".join(f"{hand.chips:+,}" for hand in event.showdown.hands)
        return f"a showdown of round {event.showdown.round} that pays {paid}"
    if event.HasField("round_locked"):
        lock = event.round_locked
        return f"a lock of round {lock.round} for {len(lock.players)} players at {lock.terms.bet:,}"
    return f"a {event.WhichOneof('kind')} event"


def _describe_difference(signed: Event, encoded: bytes) -> str:
    logged = Event.FromString(encoded)
    if _describe(logged) != _describe(signed):
        return _describe(logged)
    names = Event.DESCRIPTOR.fields_by_name
    differing = [name for name in names if getattr(signed, name) != getattr(logged, name)]
    if differing == ["previous_hash"]:
        return "it after a different history"
    return f"it with another {' and '.join(differing) or 'encoding'}"


def compare_witnessed(
    witnessed: WitnessedRound,
    event: Event | None,
    locks: Iterable[events.RoundLocked],
    tally: Tally,
) -> None:
    """Compares what a player saw and sent before a round with `event`, that round's showdown."""
    reference = round_reference(witnessed.table_id, witnessed.round)
    if event is None:
        tally.note("witnessed_outside", reference)
        return
    showdown = event.showdown
    if witnessed.seed_hash:
        if sha256(showdown.seed).digest() == witnessed.seed_hash:
            tally.counts["witnessed_seeds"] += 1
        else:
            detail = f"the seed of {reference} is not the one whose hash the player saw"
            tally.find(event.table_id, event.seq, Rule.SEED, detail)
    if witnessed.entropy:
        if any(entropy.value == witnessed.entropy for entropy in showdown.entropy):
            tally.counts["witnessed_entropy"] += 1
        elif asks_for(locks, witnessed.entropy):
            # No answer says that a share arrived, and a slow line loses one too.
            tally.note(Remark.OWN_SHARE_MISSED, reference)
        else:
            detail = f"the player's own value is missing from the shuffle of {reference}"
            tally.find(event.table_id, event.seq, Rule.ENTROPY, detail)
