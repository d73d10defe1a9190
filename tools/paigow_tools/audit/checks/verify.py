"""Verifies an export, or a player's receipts on their own. It needs nothing but the files."""

import os
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from paigow_api.log import round_reference
from paigow_api.v1.audit_pb2 import Manifest
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.checks.kept_locks import find_second_locks
from paigow_tools.audit.checks.kept_proofs import check_kept_proofs
from paigow_tools.audit.checks.manifest import ManifestCheck
from paigow_tools.audit.checks.receipts import (
    FoundInLog,
    ReceiptSearch,
    compare_receipt,
    compare_witnessed,
    signed_receipts,
)
from paigow_tools.audit.checks.receipts_alone import check_receipts_alone
from paigow_tools.audit.checks.scan import Progress, scan
from paigow_tools.audit.checks.verdict import Verdict
from paigow_tools.audit.findings import Tally
from paigow_tools.audit.format.receipts_file import Receipts, is_receipts_file, read_receipts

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
        kept = receipts and receipts.in_order()
        _verify_export(verdict, path, keys, kept, jobs or _jobs_for(path), progress)
    else:
        own, more = read_receipts(path), receipts or Receipts([], [])
        both = own.joined(more).in_order()
        signed = signed_receipts(both, keys, verdict.tally) if keys else both.kept
        check_receipts_alone(signed, both.witnessed, verdict.tally)
        check_kept_proofs(both.checkpoints, signed, keys, verdict.tally)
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
    if receipts is not None and manifest is not None:
        _hold_to_receipts(receipts, keys, seen, manifest, tally)


def _hold_to_receipts(
    receipts: Receipts, keys: Collection[bytes], seen: FoundInLog, manifest: Manifest, tally: Tally
) -> None:
    signed = signed_receipts(receipts, keys, tally)
    find_second_locks(signed, tally)
    lost_rounds, locks = set(), defaultdict(list)
    for kept in signed:
        event = kept.event
        number = event.showdown.round or event.hand_submitted.round or event.round_locked.round
        if not compare_receipt(kept, seen, manifest, tally):
            lost_rounds.add((event.table_id, number))
        elif event.HasField("round_locked"):
            locks[event.table_id, number].append(event.round_locked)
    for round, encoded in seen.locks.items():
        locks[round].append(Event.FromString(encoded).round_locked)
    for witnessed in receipts.witnessed:
        round = witnessed[:2]
        if round in lost_rounds or round in seen.reseeded:
            tally.note("witnessed_void", round_reference(*round))
        else:
            ended = Event.FromString(seen.showdowns[round]) if round in seen.showdowns else None
            compare_witnessed(witnessed, ended, locks[round], tally)
