"""Reads every line of an export, and refuses one that was cut short or damaged.

It guards against accidents, which would make every total wrong. Forgery is for `verify` to find.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from paigow_api.log import event_hash, is_known
from paigow_api.v1.audit_pb2 import Manifest, TableRange
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.export_file import ExportFile
from paigow_tools.audit.format.proof_digests import ProofDigests
from paigow_tools.audit.format.records import PROOF_KINDS, Line
from paigow_tools.audit.format.text_file import CutShort, open_text
from paigow_tools.output.text import printable

LINES_PER_REPORT = 2048

T = TypeVar("T")


def read_whole(
    path: Path, interpret: Callable[[Line], T | None], progress: Callable[[int], object]
) -> Iterator[T]:
    """Yields what `interpret` makes of each line. Its `ValueError` gets the line's number."""
    check = _WholenessCheck()
    try:
        with open_text(path) as file:
            export = ExportFile(file)
            for count, record in enumerate(export):
                line = export.read(record)
                try:
                    check.take(line)
                    made = interpret(line)
                except ValueError as problem:
                    where = f"line {export.line_number:,}"
                    raise Unreadable(f"{where}: {printable(str(problem), 300)}") from None
                if made is not None:
                    yield made
                if not count % LINES_PER_REPORT:
                    progress(file.stored.tell())
        if not check.ended:
            raise CutShort("it ends without a manifest")
    except CutShort as cut:
        raise Unreadable(f"it was cut short: {cut}") from None


class _WholenessCheck:
    def __init__(self) -> None:
        self.ended = False
        self._lines: Counter[str] = Counter()
        self._proof_digests = ProofDigests()
        self._range = TableRange()
        self._next_seq = 1
        self._last_hash = b""

    def take(self, line: Line) -> None:
        if self.ended:
            raise ValueError("it comes after the manifest")
        if line.difference:
            raise ValueError(f"it is damaged: {line.difference}")
        self._lines[line.kind] += 1
        if line.kind == "event":
            self._take_event(line.message, line.encoded)
        elif line.kind in PROOF_KINDS:
            self._proof_digests.take(line)
        elif line.kind == "table":
            self._end_table()
            self._range, self._next_seq = line.message, line.message.first_seq
            self._last_hash = b""
        elif line.kind == "manifest":
            self._end_table()
            self._compare_counts(line.message)
            self.ended = True

    def _take_event(self, event: Event, encoded: bytes) -> None:
        if not is_known(event):
            raise ValueError("it is damaged, or of a later release; `verify` says which")
        if (event.table_id, event.seq) != (self._range.table_id, self._next_seq):
            raise ValueError("it is out of place, or a line before it is missing")
        if self._last_hash and event.previous_hash != self._last_hash:
            raise ValueError("it or the event before is damaged: the chain breaks here")
        self._next_seq, self._last_hash = event.seq + 1, event_hash(encoded)

    def _end_table(self) -> None:
        if self._last_hash != self._range.head:
            raise ValueError(f"the end of table {self._range.table_id} is missing or damaged")

    def _compare_counts(self, manifest: Manifest) -> None:
        for kind, listed in (("table", manifest.tables), ("entry", manifest.entries)):
            if (found := self._lines[kind]) != listed:
                raise ValueError(
                    f"the manifest counts {listed:,} {kind} lines, and the file has {found:,}"
                )
        if manifest.HasField("proofs") and (kinds := self._proof_digests.unlike(manifest.proofs)):
            raise ValueError(f"some {' and '.join(kinds)} lines are missing or damaged")
