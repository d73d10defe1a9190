"""One pass over an export, shared between processes.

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

from paigow_tools.audit.checks.manifest import Outline
from paigow_tools.audit.checks.receipts import Sightings, Witness
from paigow_tools.audit.checks.table_check import TableCheck
from paigow_tools.audit.findings import Tally, Unreadable
from paigow_tools.audit.format.export_file import ExportFile
from paigow_tools.audit.format.records import kind_of
from paigow_tools.audit.format.text_file import CutShort, open_text

LINES_PER_REPORT = 2048
_STOPPED = -1

Progress = Callable[[int], object]
"""Told how many of the file's stored bytes have been read."""


@dataclass
class Share:
    """What one process found."""

    tally: Tally = field(default_factory=Tally)
    seen: Sightings = field(default_factory=Sightings)
    cut: str = ""


class _Claims:
    """How many tables have been taken, in memory that the processes share."""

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
    path: Path, outline: Outline, witness: Witness | None, jobs: int, progress: Progress
) -> list[Share]:
    """The first share is this process's own. It alone feeds the outline."""
    if jobs == 1:
        return [_scan(path, outline, witness, None, progress)]
    # Not `fork`, which is unsafe beside a progress bar's thread. The workers still share pages.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    claims = _Claims(context.Value("q", 0))
    with ProcessPoolExecutor(jobs - 1, context, _join, (claims,)) as pool:
        try:
            others = [pool.submit(_work, path, witness) for _ in range(jobs - 1)]
            own = _scan(path, outline, witness, claims, progress)
            return [own, *(other.result() for other in others)]
        finally:
            claims.stop()


def _join(claims: _Claims) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The first process stops the others.
    _claims_of_this_worker.append(claims)


def _work(path: Path, witness: Witness | None) -> Share:
    (claims,) = _claims_of_this_worker
    try:
        return _scan(path, None, witness, claims, lambda _: None)
    except Unreadable:
        claims.stop()
        raise


def _scan(
    path: Path,
    outline: Outline | None,
    witness: Witness | None,
    claims: _Claims | None,
    progress: Progress,
) -> Share:
    share = Share(seen=witness.seen if witness else Sightings())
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
                    outlined = outline if kind == "entry" else None
                    if check or outlined:
                        line = export.read(record)
                        if check:
                            check.queue(line)
                        if outlined:
                            outlined.take(line)
                else:
                    line = export.read(record)
                    if check:
                        check.finish()
                    if outline:
                        outline.take(line)
                    check, tables, ended = None, tables + 1, kind == "manifest"
                    if not ended and (claims is None or claims.claim(tables)):
                        watched = witness and line.message.table_id in witness.tables
                        check = TableCheck(line.message, share.tally, witness if watched else None)
                if not count % LINES_PER_REPORT:
                    progress(file.stored.tell())
                    if claims and claims.stopped:
                        return share
        except CutShort as cut:
            share.cut = str(cut)
        if check:
            check.finish()
    return share
