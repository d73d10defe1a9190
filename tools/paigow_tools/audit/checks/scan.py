"""Makes one pass over an export, shared between processes.

Each process reads the whole file and checks the tables that it is first to reach. Skipping a line
costs a twentieth of checking it, and nothing has to be sent between processes or held for them.
"""

import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from paigow_tools.audit.checks.manifest import ManifestCheck
from paigow_tools.audit.checks.proofs.gathering import Gatherer, Opening
from paigow_tools.audit.checks.proofs.scratch import Scratch, new_scratch
from paigow_tools.audit.checks.receipts import FoundInLog, ReceiptSearch
from paigow_tools.audit.checks.table_check import TableCheck
from paigow_tools.audit.findings import Tally, Unreadable
from paigow_tools.audit.format.export_file import ExportFile
from paigow_tools.audit.format.records import PROOF_KINDS, Line, kind_of
from paigow_tools.audit.format.text_file import CutShort, open_text

LINES_PER_REPORT = 2048
_STOPPED = -1
_WITHIN_A_TABLE = ("event", "entry", "leaf")

Progress = Callable[[int], object]
"""It is told how many of the file's stored bytes have been read."""


@dataclass
class ScanResult:
    """What one process found."""

    tally: Tally = field(default_factory=Tally)
    seen: FoundInLog = field(default_factory=FoundInLog)
    cut: str = ""
    opening: Opening = field(default_factory=Opening)
    """Only the first process has it."""


class Gathering(NamedTuple):
    """Asks a scan for what the checks of the export as a whole need."""

    scratch: Scratch
    earlier: Path | None
    """The file of what was gathered from an earlier export, to which this one is held."""


class _Claims:
    """Counts the tables that have been taken, in memory that the processes share."""

    def __init__(self, taken: Any) -> None:
        self._taken = taken

    def claim(self, number: int) -> bool:
        with self._taken.get_lock():
            if is_free := _STOPPED < self._taken.value < number:
                self._taken.value = number
        return bool(is_free)

    def stop(self) -> None:
        self._taken.value = _STOPPED

    @property
    def stopped(self) -> bool:
        return bool(self._taken.value == _STOPPED)


_claims_of_this_worker: list[_Claims] = []


def scan(
    path: Path,
    manifest_check: ManifestCheck,
    search: ReceiptSearch | None,
    jobs: int,
    progress: Progress,
    gathering: Gathering | None = None,
) -> list[ScanResult]:
    """Returns what each process found. The first is this one, which alone checks the manifest."""
    if jobs == 1:
        return [_scan(path, manifest_check, search, gathering, None, progress)]
    # Plain `fork` is unsafe beside a progress bar's thread. These workers still share pages.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    claims = _Claims(context.Value("q", 0))
    scratch, earlier = gathering or (None, None)
    files = [scratch.path.with_suffix(f".{job}") if scratch else None for job in range(1, jobs)]
    with ProcessPoolExecutor(jobs - 1, context, _start_worker, (claims,)) as pool:
        try:
            others = [pool.submit(_work, path, search, file, earlier) for file in files]
            own = _scan(path, manifest_check, search, gathering, claims, progress)
            results = [own, *(other.result() for other in others)]
        finally:
            claims.stop()
    for file in files:
        if scratch and file:
            scratch.absorb(file)
    return results


def _start_worker(claims: _Claims) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The first process stops the others.
    _claims_of_this_worker.append(claims)


def _work(
    path: Path, search: ReceiptSearch | None, scratch_file: Path | None, earlier: Path | None
) -> ScanResult:
    (claims,) = _claims_of_this_worker
    try:
        with new_scratch(scratch_file) if scratch_file else nullcontext() as scratch:
            gathering = Gathering(scratch, earlier) if scratch else None
            result = _scan(path, None, search, gathering, claims, lambda _: None)
    except Unreadable:
        claims.stop()
        raise
    return ScanResult(result.tally, result.seen, result.cut)


def _scan(
    path: Path,
    manifest_check: ManifestCheck | None,
    search: ReceiptSearch | None,
    gathering: Gathering | None,
    claims: _Claims | None,
    progress: Progress,
) -> ScanResult:
    result = ScanResult(seen=search.seen if search else FoundInLog())
    with open_text(path) as file:
        export = ExportFile(file)
        reader = _Reader(export, result, manifest_check, search, gathering, claims)
        try:
            for count, record in enumerate(export):
                reader.take(record, is_first=not count)
                if not count % LINES_PER_REPORT:
                    progress(file.stored.tell())
                    if claims and claims.stopped:
                        return result
        except CutShort as cut:
            result.cut = str(cut)
        reader.finish_part()
    return result


class _Reader:
    """Hands each record to the checks that want it, and decodes no other."""

    def __init__(
        self,
        export: ExportFile,
        result: ScanResult,
        manifest_check: ManifestCheck | None,
        search: ReceiptSearch | None,
        gathering: Gathering | None,
        claims: _Claims | None,
    ) -> None:
        self._export = export
        self._tally = result.tally
        self._manifest_check = manifest_check
        self._search = search
        self._claims = claims
        self._check: TableCheck | None = None
        self._gatherer: Gatherer | None = None
        self._tables = 0
        self._ended = False
        if gathering:
            self._gatherer = Gatherer(gathering.scratch, result.tally, gathering.earlier)
            result.opening = self._gatherer.opening

    def take(self, record: str, *, is_first: bool) -> None:
        kind = kind_of(record)
        if kind in _WITHIN_A_TABLE and self._tables and not self._ended:
            for_manifest = None if kind == "event" else self._manifest_check
            if self._check or for_manifest:
                line = self._export.read(record)
                if self._check and kind != "leaf":
                    self._check.queue(line)
                if self._check and self._gatherer:
                    self._gatherer.take(line)
                if for_manifest:
                    for_manifest.take(line)
        elif where := self._misplaced(kind, is_first=is_first):
            self._export.read(record)
            raise Unreadable(f"line {self._export.line_number:,} comes {where}")
        elif kind not in PROOF_KINDS:
            self._start_part(self._export.read(record))
        elif self._manifest_check or kind == "checkpoint":
            line = self._export.read(record)
            if self._gatherer:
                self._gatherer.take(line)
            if self._manifest_check:
                self._manifest_check.take(line)

    def finish_part(self) -> None:
        if self._check:
            self._check.finish()
        if self._gatherer:
            self._gatherer.finish_part()
        self._check = None

    def _misplaced(self, kind: str, *, is_first: bool) -> str:
        if self._ended:
            return "after the manifest"
        if (kind == "checkpoint") != (is_first and self._export.version > 1):
            return "where the checkpoint should" if is_first else "after the checkpoint's place"
        if kind in PROOF_KINDS:
            return "after a table's line" if self._tables else ""
        return "before any table's line" if kind in _WITHIN_A_TABLE else ""

    def _start_part(self, line: Line) -> None:
        self.finish_part()
        if self._manifest_check:
            self._manifest_check.take(line)
        self._tables, self._ended = self._tables + 1, line.kind == "manifest"
        if not self._ended and (self._claims is None or self._claims.claim(self._tables)):
            search = self._search
            watched = search and line.message.table_id in search.tables
            self._check = TableCheck(line.message, self._tally, search if watched else None)
            if self._gatherer:
                self._gatherer.start_table(line.message)
