"""Verifies an export, or a player's receipts on their own. It needs nothing but the files."""

import os
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from paigow_api.log import round_reference
from paigow_api.tree.notes import Key, Note
from paigow_api.v1.audit_pb2 import Manifest
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.checks.kept_locks import find_second_locks
from paigow_tools.audit.checks.kept_proofs import check_kept_proofs
from paigow_tools.audit.checks.manifest import ManifestCheck
from paigow_tools.audit.checks.proofs.extends import (
    Comparison,
    Side,
    compare_with_checkpoint,
    compare_with_export,
)
from paigow_tools.audit.checks.proofs.gathering import Opening
from paigow_tools.audit.checks.proofs.scratch import new_scratch, scratch_folder
from paigow_tools.audit.checks.proofs.tree import check_tree, check_witnesses, note_uncovered
from paigow_tools.audit.checks.proofs.wallets import check_wallets
from paigow_tools.audit.checks.receipts import (
    FoundInLog,
    ReceiptSearch,
    compare_receipt,
    compare_witnessed,
    signed_receipts,
)
from paigow_tools.audit.checks.receipts_alone import check_receipts_alone
from paigow_tools.audit.checks.scan import Gathering, Progress, scan
from paigow_tools.audit.checks.tournaments.claims import judge_unmatched
from paigow_tools.audit.checks.verdict import Verdict
from paigow_tools.audit.findings import Rule, Tally, Unreadable, UnreadableEarlier
from paigow_tools.audit.format.checkpoint_file import is_checkpoint_file, read_checkpoint
from paigow_tools.audit.format.export_file import ExportFile
from paigow_tools.audit.format.receipts_file import (
    KeptReceipt,
    Receipts,
    WitnessedRound,
    is_receipts_file,
    read_receipts,
)
from paigow_tools.audit.format.text_file import open_text

# Fewer bytes than this are checked in less time than another process takes to start.
BYTES_PER_JOB = 4 << 20
# Each process costs about 10 MB, and reads the whole file.
MAX_DEFAULT_JOBS = 8

_AUTHENTICITY = (Rule.COMPLETE, Rule.SIGNATURE, Rule.SEQUENCE, Rule.CHAIN)


class _Given(NamedTuple):
    """What the auditor holds an export to."""

    keys: Collection[bytes]
    receipts: Receipts | None
    witnesses: Collection[Key]
    extends: Path | None


def verify(
    path: Path,
    *,
    keys: Collection[bytes] = (),
    receipts: Receipts | None = None,
    witnesses: Collection[Key] = (),
    extends: Path | None = None,
    jobs: int | None = None,
    progress: Progress = lambda _: None,
) -> Verdict:
    """Checks a file, against the trusted `keys` and a player's `receipts` if they are given.

    An export's checkpoint must be cosigned by all `witnesses`. `extends` is an earlier export or
    checkpoint, all of which it must still hold.
    """
    verdict = Verdict(is_export=not is_receipts_file(path), key_is_trusted=bool(keys))
    if verdict.is_export:
        given = _Given(keys, receipts and receipts.in_order(), witnesses, extends)
        _verify_export(verdict, path, given, jobs, progress)
    elif witnesses or extends:
        raise Unreadable("it holds a player's receipts, and --witness and --extends take an export")
    else:
        own, more = read_receipts(path), receipts or Receipts([], [])
        both = own.joined(more).in_order()
        signed = signed_receipts(both, keys, verdict.tally) if keys else both.kept
        check_receipts_alone(signed, both.witnessed, verdict.tally)
        check_kept_proofs(both.checkpoints, signed, keys, verdict.tally)
    verdict.tally.sort_and_trim()
    return verdict


def jobs_for(stored_bytes: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_DEFAULT_JOBS, 1 + stored_bytes // BYTES_PER_JOB)


class _Scanned:
    """One export, read from end to end."""

    def __init__(
        self,
        path: Path,
        tally: Tally,
        search: ReceiptSearch | None,
        gathering: Gathering | None,
        jobs: int | None,
        progress: Progress,
    ) -> None:
        self.tally, self.seen = tally, FoundInLog()
        self._scratch = gathering and gathering.scratch
        self._check = ManifestCheck(tally)
        jobs = jobs or jobs_for(path.stat().st_size)
        results = scan(path, self._check, search, jobs, progress, gathering)
        for result in results:
            tally.add(result.tally)
            self.seen.add(result.seen)
        self.opening, self.manifest = results[0].opening, self._check.manifest
        self._cut = max(result.cut for result in results)

    def finish(self, trusted: Collection[bytes]) -> tuple[Collection[bytes], Side | None]:
        """Returns the keys that the export vouches for, and what was gathered, if it is whole."""
        keys = self._check.finish(trusted, self._cut)
        if self._scratch is None or self.manifest is None or self._cut:
            return keys, None
        tree = check_tree(self.opening, self.manifest, keys, self._scratch, self.tally)
        return keys, Side(self.manifest, self._scratch, tree)


def _verify_export(
    verdict: Verdict, path: Path, given: _Given, jobs: int | None, progress: Progress
) -> None:
    tally, receipts = verdict.tally, given.receipts
    with open_text(path) as file:
        verdict.version = ExportFile(file).version
    with ExitStack() as stack:
        gathering, earlier = None, None
        if verdict.version > 1 or given.extends:
            folder = stack.enter_context(scratch_folder())
            earlier, gathered = _read_earlier(given.extends, folder, stack, jobs)
            gathering = Gathering(stack.enter_context(new_scratch(folder / "export")), gathered)
        search = ReceiptSearch(receipts) if receipts else None
        scanned = _Scanned(path, tally, search, gathering, jobs, progress)
        keys, side = scanned.finish(given.keys)
        verdict.manifest, verdict.tree = scanned.manifest, side and side.tree
        if verdict.manifest is None:
            return
        judge_unmatched(tally, verdict.manifest)
        check_witnesses(verdict.tree, given.witnesses, tally)
        if side and scanned.opening.claim:
            _check_coverage(verdict, side, scanned.opening)
        if side and earlier:
            verdict.comparison = _compare(side, earlier, keys, given.witnesses, tally)
        if receipts is not None:
            signed = signed_receipts(receipts, keys, tally)
            _hold_to_receipts(signed, receipts.witnessed, scanned.seen, verdict.manifest, tally)
            check_kept_proofs(receipts.checkpoints, signed, keys, tally, verdict.tree)


def _check_coverage(verdict: Verdict, side: Side, opening: Opening) -> None:
    # A witness's clock counts too, since the operator could date the export back.
    cosigned = side.tree.cosigned_ms.values() if side.tree else ()
    note_uncovered(side.scratch, max([side.manifest.began_ms, *cosigned]), verdict.tally)
    if opening.is_whole:
        at_ms = side.manifest.proofs.ledger_ms
        verdict.wallets = check_wallets(side.scratch, at_ms, opening.minted, verdict.tally)


def _read_earlier(
    path: Path | None, folder: Path, stack: ExitStack, jobs: int | None
) -> tuple[Note | _Scanned | None, Path | None]:
    """Returns what the file holds, and for an export the file of what was gathered from it."""
    if path is None:
        return None, None
    try:
        if is_checkpoint_file(path):
            return read_checkpoint(path), None
        if is_receipts_file(path):
            raise Unreadable("it holds a player's receipts; give it with --receipts")
        scratch = stack.enter_context(new_scratch(folder / "earlier"))
        scanned = _Scanned(path, Tally(), None, Gathering(scratch, None), jobs, lambda _: None)
    except Unreadable as problem:
        raise UnreadableEarlier(str(problem)) from None
    scratch.index_by_place()
    return scanned, scratch.path


def _compare(
    new: Side,
    earlier: Note | _Scanned,
    keys: Collection[bytes],
    witnesses: Collection[Key],
    tally: Tally,
) -> Comparison:
    """The earlier file is evidence only as far as the same operator signed it."""
    if isinstance(earlier, Note):
        if not earlier.is_signed_by_any(keys):
            raise UnreadableEarlier("it is not signed by any key that you or the export give")
        return compare_with_checkpoint(new, earlier, witnesses, tally)
    _, old = earlier.finish(keys)
    # A log that broke the game's rules is still what the operator signed.
    findings = earlier.tally.findings
    damage = [finding for finding in findings if finding.rule in _AUTHENTICITY]
    if damage or old is None or earlier.tally.counts["findings"] > len(findings):
        first = (damage or findings)[0]
        place = first.place and f"{first.place}: "
        raise UnreadableEarlier(f"it is no evidence, as it does not verify ({place}{first.detail})")
    return compare_with_export(new, old, tally)


def _hold_to_receipts(
    signed: list[KeptReceipt],
    witnessed_rounds: list[WitnessedRound],
    seen: FoundInLog,
    manifest: Manifest,
    tally: Tally,
) -> None:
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
    for witnessed in witnessed_rounds:
        round = witnessed[:2]
        if round in lost_rounds or round in seen.reseeded:
            tally.note("witnessed_void", round_reference(*round))
        else:
            ended = Event.FromString(seen.showdowns[round]) if round in seen.showdowns else None
            compare_witnessed(witnessed, ended, locks[round], tally)
