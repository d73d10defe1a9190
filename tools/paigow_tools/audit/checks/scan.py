"""Makes one pass over an export, shared between processes.

Each process reads the whole file and checks the tables that it is first to reach. Skipping a line
costs a twentieth of checking it, and nothing has to be sent between processes or held for them.
"""

import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paigow_tools.audit.checks.manifest import ManifestCheck
from paigow_tools.audit.checks.receipts import FoundInLog, ReceiptSearch
from paigow_tools.audit.checks.table_check import TableCheck
from paigow_tools.audit.findings import Tally, Unreadable
from paigow_tools.audit.format.export_file import ExportFile
from paigow_tools.audit.format.records import kind_of
from paigow_tools.audit.format.text_file import CutShort, open_text

LINES_PER_REPORT = 2048
_STOPPED = -1

Progress = Callable[[int], object]
"""It is told how many of the file's stored bytes have been read."""


@dataclass
class ScanResult:
    """What one process found."""

    tally: Tally = field(default_factory=Tally)
    seen: FoundInLog = field(default_factory=FoundInLog)
    cut: str = ""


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
) -> list[ScanResult]:
    """Returns what each process found. The first is this one, which alone checks the manifest."""
    if jobs == 1:
        return [_scan(path, manifest_check, search, None, progress)]
    # Plain `fork` is unsafe beside a progress bar's thread. These workers still share pages.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    claims = _Claims(context.Value("q", 0))
    with ProcessPoolExecutor(jobs - 1, context, _start_worker, (claims,)) as pool:
        try:
            others = [pool.submit(_work, path, search) for _ in range(jobs - 1)]
            own = _scan(path, manifest_check, search, claims, progress)
            return [own, *(other.result() for other in others)]
        finally:
            claims.stop()


def _start_worker(claims: _Claims) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The first process stops the others.
    _claims_of_this_worker.append(claims)


def _work(path: Path, search: ReceiptSearch | None) -> ScanResult:
    (claims,) = _claims_of_this_worker
    try:
        return _scan(path, None, search, claims, lambda _: None)
    except Unreadable:
        claims.stop()
        raise


def _scan(
    path: Path,
    manifest_check: ManifestCheck | None,
    search: ReceiptSearch | None,
    claims: _Claims | None,
    progress: Progress,
) -> ScanResult:
    result = ScanResult(seen=search.seen if search else FoundInLog())
    check: TableCheck | None = None
    tables, ended = 0, False
    with open_text(path) as file:
        export = ExportFile(file)
        try:
            for count, record in enumerate(export):
                kind = kind_of(record)
                if ended or not (tables or kind in ("table", "manifest")):
                    export.read(record)
                    where = "after the manifest" if ended else "before any table's line"
                    raise Unreadable(f"line {export.line_number:,} comes {where}")
                if kind == "event" or kind == "entry":
                    for_manifest = manifest_check if kind == "entry" else None
                    if check or for_manifest:
                        line = export.read(record)
                        if check:
                            check.queue(line)
                        if for_manifest:
                            for_manifest.take(line)
                else:
                    line = export.read(record)
                    if check:
                        check.finish()
                    if manifest_check:
                        manifest_check.take(line)
                    check, tables, ended = None, tables + 1, kind == "manifest"
                    if not ended and (claims is None or claims.claim(tables)):
                        watched = search and line.message.table_id in search.tables
                        check = TableCheck(line.message, result.tally, search if watched else None)
                if not count % LINES_PER_REPORT:
                    progress(file.stored.tell())
                    if claims and claims.stopped:
                        return result
        except CutShort as cut:
            result.cut = str(cut)
        if check:
            check.finish()
    return result
