"""Verifies an export, or a player's receipts on their own. It needs nothing but the files."""

import os
from collections.abc import Collection
from pathlib import Path

from paigow_api.log import is_known, round_reference
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.checks.manifest import ManifestCheck
from paigow_tools.audit.checks.receipts import (
    FoundInLog,
    ReceiptSearch,
    compare_receipt,
    compare_witnessed,
    signed_receipts,
)
from paigow_tools.audit.checks.scan import Progress, scan
from paigow_tools.audit.checks.showdowns import redo_showdown
from paigow_tools.audit.checks.table_check import remark_on_showdown
from paigow_tools.audit.checks.verdict import Verdict
from paigow_tools.audit.findings import Broken, Rule, Tally, Unreadable
from paigow_tools.audit.format.receipts_file import (
    KeptReceipt,
    Receipts,
    is_receipts_file,
    read_receipts,
)

# Fewer bytes than this are checked in less time than another process takes to start.
BYTES_PER_JOB = 4 << 20
# Each process costs about 10 MB, and reads the whole file.
MAX_DEFAULT_JOBS = 8


def verify(
    path: Path,
    *,
    keys: Collection[bytes] = (),
    receipts: Receipts | None = None,
    jobs: int | None = None,
    progress: Progress = lambda _: None,
) -> Verdict:
    """Checks a file, against the trusted `keys` and a player's `receipts` if they are given."""
    verdict = Verdict(is_export=not is_receipts_file(path), key_is_trusted=bool(keys))
    if verdict.is_export:
        _verify_export(verdict, path, keys, receipts, jobs or _jobs_for(path), progress)
    else:
        own, more = read_receipts(path), receipts or Receipts([], [])
        both = Receipts(own.kept + more.kept, own.witnessed + more.witnessed)
        _verify_receipts(both, keys, verdict.tally)
    verdict.tally.sort_and_trim()
    return verdict


def _jobs_for(path: Path) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_DEFAULT_JOBS, 1 + path.stat().st_size // BYTES_PER_JOB)


def _verify_export(
    verdict: Verdict,
    path: Path,
    keys: Collection[bytes],
    receipts: Receipts | None,
    jobs: int,
    progress: Progress,
) -> None:
    tally, seen = verdict.tally, FoundInLog()
    manifest_check = ManifestCheck(tally)
    results = scan(
        path, manifest_check, ReceiptSearch(receipts) if receipts else None, jobs, progress
    )
    for result in results:
        tally.add(result.tally)
        seen.add(result.seen)
    keys = manifest_check.finish(keys, max(result.cut for result in results))
    verdict.manifest = manifest = manifest_check.manifest
    if receipts is None or manifest is None:
        return
    lost_rounds = set()
    for kept in signed_receipts(receipts, keys, tally):
        if not compare_receipt(kept, seen, manifest, tally):
            event = kept.event
            lost_rounds.add((event.table_id, event.showdown.round or event.hand_submitted.round))
    for witnessed in receipts.witnessed:
        if witnessed[:2] in lost_rounds or witnessed[:2] in seen.reseeded:
            tally.note("witnessed_void", round_reference(*witnessed[:2]))
        else:
            encoded = seen.showdowns.get(witnessed[:2])
            compare_witnessed(witnessed, Event.FromString(encoded) if encoded else None, tally)


def _verify_receipts(receipts: Receipts, keys: Collection[bytes], tally: Tally) -> None:
    signed = _distinct(signed_receipts(receipts, keys, tally) if keys else receipts.kept, tally)
    tally.counts["receipts"] = len(signed)
    tally.counts["tables"] = len({event.table_id for _, event in signed})
    showdowns: dict[tuple[str, str, int], Event] = {}
    for receipt, event in signed:
        if not is_known(event):
            raise Unreadable(f"the receipt for event {event.seq} needs a newer release of paigow")
        if event.HasField("showdown"):
            showdowns[receipt.epoch, event.table_id, event.showdown.round] = event
            _redo(event, tally)
    for receipt, event in signed:
        if ended := showdowns.get((receipt.epoch, event.table_id, event.hand_submitted.round)):
            _compare_setting(event, ended, tally)
    by_round = {key[1:]: event for key, event in showdowns.items()}
    for witnessed in receipts.witnessed:
        compare_witnessed(witnessed, by_round.get(witnessed[:2]), tally)
    for round in sorted(by_round.keys() - {w[:2] for w in receipts.witnessed if w.seed_hash}):
        tally.note("unwitnessed", round_reference(*round))


def _distinct(signed: list[KeptReceipt], tally: Tally) -> list[KeptReceipt]:
    by_place: dict[tuple[str, str, int], KeptReceipt] = {}
    for receipt, event in signed:
        first = by_place.setdefault(
            (receipt.epoch, event.table_id, event.seq), KeptReceipt(receipt, event)
        )
        if first.receipt.event != receipt.event:
            detail = "two receipts give different events in this one place"
            tally.find(event.table_id, event.seq, Rule.RECEIPT, detail)
    return list(by_place.values())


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
