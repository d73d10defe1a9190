"""Reads an export record by record, in bounded memory."""

from collections.abc import Iterator

from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.records import (
    FORMAT,
    HEADERS,
    PROOF_KINDS,
    Line,
    NotJson,
    kind_of,
    parse_json,
    read_line,
)
from paigow_tools.audit.format.text_file import CutShort, TextFile
from paigow_tools.output.text import printable

# The longest is the entry for the prizes of 1,000 entrants.
MAX_RECORD_CHARACTERS = 500_000
READ_AHEAD = 1 << 16


class ExportFile:
    """Checks an export's header, and yields the text of each record after it."""

    def __init__(self, file: TextFile) -> None:
        self.line_number = 0
        self._file = file
        self._line_ended = True
        self._records = self._read_records()
        self.version = _read_header(next(self._records, ""))

    def __iter__(self) -> Iterator[str]:
        return self._records

    def read(self, record: str) -> Line:
        """Decodes the record that was yielded last. An error names its line."""
        try:
            line = read_line(record)
        except Unreadable as problem:
            if not self._line_ended and isinstance(problem, NotJson):
                raise CutShort(f"it stops in the middle of line {self.line_number:,}") from None
            raise Unreadable(f"line {self.line_number:,}: {problem}") from None
        if self.version == 1 and line.kind in PROOF_KINDS:
            raise Unreadable(f"line {self.line_number:,}: format 1 has no {line.kind} lines")
        return line

    def _read_records(self) -> Iterator[str]:
        indented: list[str] = []
        room = MAX_RECORD_CHARACTERS
        for lines in self._read_lines():
            for line in lines:
                self.line_number += 1
                if len(line) > room:
                    raise Unreadable(
                        f"line {self.line_number:,}: a record has at most "
                        f"{MAX_RECORD_CHARACTERS:,} characters"
                    )
                record = line.strip()
                if not indented and record != "{":
                    if record:
                        yield record
                    continue
                # Plain `jq` spreads a record over lines, of which only the last is not indented.
                indented.append(record)
                room -= len(line) + 1
                if line.startswith("}"):
                    yield " ".join(indented)
                    indented, room = [], MAX_RECORD_CHARACTERS
        if indented:
            raise CutShort(f"it stops in the middle of a record, at line {self.line_number:,}")

    def _read_lines(self) -> Iterator[list[str]]:
        read, unfinished = self._file.text.read, ""
        while len(unfinished) <= MAX_RECORD_CHARACTERS and (text := read(READ_AHEAD)):
            *lines, unfinished = (unfinished + text).split("\n")
            yield lines
        self._line_ended = False
        yield [unfinished] if unfinished else []
        self._file.require_whole()


def _read_header(record: str) -> int:
    """Returns the version of the format."""
    if not record:
        raise Unreadable("it is empty")
    if record[0] == "[":
        raise Unreadable("it is a JSON array; `jq -c '.[]'` turns an export back into lines")
    try:
        whole = parse_json(record) if kind_of(record) == "header" else {}
    except Unreadable as problem:
        raise Unreadable(f"its header: {problem}") from None
    header = whole.get("header")
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise Unreadable("it does not start with the header that `paigow audit export` writes")
    if (version := header.get("version")) not in list(HEADERS) or version is True:
        raise Unreadable(
            f"it is in format {printable(repr(version))}, and this release reads 1 and 2"
        )
    if len(whole) + len(header) != 3:
        raise Unreadable("its header has more than a format and a version")
    return int(version)
