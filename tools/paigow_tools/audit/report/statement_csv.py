"""Writes a player's statement as CSV that a spreadsheet opens unchanged."""

import csv
import io
from collections.abc import Iterable
from datetime import UTC, datetime

from paigow_tools.audit.live.statements import Row

CSV_HEADINGS = (
    "Time (UTC)",
    "Player",
    "Entry",
    "Kind",
    "Table",
    "Round",
    "Wallet change",
    "Escrow change",
    "Stack change",
    "Wallet",
    "Total",
    "Granted by",
    "Reason",
)


def as_csv(name: str, rows: Iterable[Row], delimiter: str) -> bytes:
    """Returns the CSV with a byte order mark, without which Excel misreads names outside ASCII."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(CSV_HEADINGS)
    for at_ms, entry_id, kind, table, reference, *chips, granted_by, reason in rows:
        at = datetime.fromtimestamp(at_ms // 1000, UTC).strftime("%Y-%m-%d %H:%M:%S")
        where, grant = (_id(table), _id(reference)), (as_text(granted_by), as_text(reason))
        writer.writerow([at, as_text(name), entry_id, kind, *where, *chips, *grant])
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """Quotes a cell that a spreadsheet would run, like `=…`, or convert, like `007` or `1-2`."""
    is_word = cell[:1].isalpha() and cell.upper() not in ("TRUE", "FALSE")
    return cell if is_word or not cell else f"'{cell}"


def _id(cell: str) -> str:
    """Puts `#` before an id, or 12345E67 would become a number. The audit's commands accept it."""
    return cell and f"#{cell}"
