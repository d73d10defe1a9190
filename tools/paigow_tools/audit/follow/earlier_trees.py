"""Starts on another tree, after a restore or a fork, and later names what that tree lacks."""

from collections.abc import Iterable
from itertools import groupby

from paigow_api.tree.notes import Checkpoint
from paigow_runtime.clock import now_ms
from paigow_tools.audit.findings import Rule
from paigow_tools.audit.follow.folder import Folder, Place, Progress
from paigow_tools.audit.follow.notices import Kind, Notices
from paigow_tools.output.text import counted

RANGES_NAMED = 5

# The new tree has every surviving round again, and none may count twice.
_OF_ONE_TREE = ("leaves", "tables", "unposted", "unexamined", "dossiers", "heads")
# A restore cannot account for what the checkpoint in its first leaf holds, nor for a fork.
_LACKING = """
    SELECT DISTINCT table_id, origin = :current OR origin = :previous AND position < :size, number
    FROM earlier_leaves e WHERE NOT EXISTS (
        SELECT 1 FROM leaves l WHERE substr(l.leaf, 1, 32) = substr(e.leaf, 1, 32)
            AND l.leaf = e.leaf
    ) ORDER BY 1, 2, 3
"""


def start_over(folder: Folder, place: Place, note: str) -> None:
    if old := place.progress.note:
        Notices(folder).keep_evidence(old)
    query = "INSERT INTO earlier_leaves SELECT ?, * FROM leaves"
    folder.sql.execute(query, [place.progress.origin])
    for table in _OF_ONE_TREE:
        folder.sql.execute(f"DELETE FROM {table}")
    place.progress = Progress(note, begun_ms=now_ms())


def awaits_comparison(folder: Folder) -> bool:
    return bool(folder.number("SELECT EXISTS (SELECT 1 FROM earlier_leaves)"))


def name_what_is_lacking(folder: Folder, progress: Progress) -> None:
    notices, current = Notices(folder), progress.origin
    previous, size, _ = Checkpoint.parse(progress.previous) if progress.previous else ("", 0, b"")
    rows = folder.sql.execute(_LACKING, {"current": current, "previous": previous, "size": size})
    for (table_id, is_broken), group in groupby(rows, lambda row: row[:2]):
        lacked = _describe(table_id, (row[2] for row in group))
        detail = f"{current} has lost or changed what was verified: {lacked}"
        if is_broken:
            notices.find(Rule.EXTENDS, detail, table_id)
        else:
            notices.add(Kind.LOSS, detail, table_id)
    folder.sql.execute("DELETE FROM earlier_leaves")


def _describe(table_id: str, numbers: Iterable[int]) -> str:
    count, has_closing = 0, False
    ranges: list[list[int]] = []
    for number in numbers:
        if table_id and not number:
            has_closing = True
            continue
        count += 1
        if ranges and ranges[-1][1] == number - 1:
            ranges[-1][1] = number
        elif len(ranges) <= RANGES_NAMED:
            ranges.append([number, number])
    named = [f"{first} to {last}" if first < last else str(first) for first, last in ranges]
    named[RANGES_NAMED:] = ["…"] * (len(named) > RANGES_NAMED)
    what = counted(count, "round") if table_id else counted(count, "minted entry", "minted entries")
    parts = [f"{what} ({', '.join(named)})"] * bool(count) + ["its closing"] * has_closing
    return " and ".join(parts)
