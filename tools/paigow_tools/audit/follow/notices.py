"""What the follower has to tell. Each notice is kept, and stays open until it is acknowledged."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from paigow_runtime.clock import now_ms
from paigow_runtime.paging import MAX_BIGINT
from paigow_tools.audit.findings import Rule, Tally
from paigow_tools.audit.follow.folder import Folder, Progress
from paigow_tools.output.text import printable

MAX_DETAIL = 600


class Kind(StrEnum):
    FINDING = "finding"
    RESTORE = "restore"
    LOSS = "loss"
    SUSPECT = "suspect"


class Notice(NamedTuple):
    id: int
    at_ms: int
    kind: str
    subject: str
    """A table's id, a suspect's, or nothing."""
    seq: int
    rule: str
    detail: str

    def __str__(self) -> str:
        whose = "player" if self.kind == Kind.SUSPECT else "table"
        where = f"{whose} {self.subject}" * bool(self.subject)
        where += f", event {self.seq}" * bool(self.seq)
        kind = f"{self.kind} ({self.rule})" if self.rule else self.kind
        return ": ".join(filter(None, (kind, where, self.detail)))


class Notices:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._sql = folder.sql

    def add(self, kind: Kind, detail: str, subject: str = "", seq: int = 0, rule: str = "") -> None:
        """Does nothing if the same has been told before."""
        said = printable(subject), min(seq, MAX_BIGINT), rule, printable(detail, MAX_DETAIL)
        self._sql.execute(
            "INSERT OR IGNORE INTO notices (at_ms, kind, subject, seq, rule, detail) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            (now_ms(), kind, *said),
        )

    def find(self, rule: Rule, detail: str, table_id: str = "", seq: int = 0) -> None:
        self.add(Kind.FINDING, detail, table_id, seq, rule)

    def take(self, tally: Tally, progress: Progress) -> None:
        """Moves a tally's findings here, and its counts to `progress`."""
        for finding in tally.findings:
            self.find(finding.rule, finding.detail, finding.table, finding.seq)
        for what, count in tally.counts.items():
            if what != "findings":
                progress.count(what, count)
        empty(tally)

    def keep_evidence(self, *notes: str) -> None:
        rows = [(note, now_ms()) for note in notes]
        self._sql.executemany("INSERT OR IGNORE INTO evidence VALUES (?, ?)", rows)

    def has_named(self, player_id: str, rule: str) -> bool:
        query = "SELECT count(*) FROM notices WHERE (kind, subject, rule) = (?, ?, ?)"
        return bool(self._folder.number(query, Kind.SUSPECT, player_id, rule))

    def open(self, after: int = 0, limit: int = -1) -> Iterator[Notice]:
        query = f"""
            SELECT {", ".join(Notice._fields)} FROM notices
            WHERE id > ? AND NOT acknowledged ORDER BY id LIMIT ?
        """
        return map(Notice._make, self._sql.execute(query, (after, limit)))

    def count_open(self) -> dict[str, int]:
        query = "SELECT kind, count(*) FROM notices WHERE NOT acknowledged GROUP BY kind"
        return {kind.value: 0 for kind in Kind} | dict(self._sql.execute(query))

    def acknowledge(self, through: int) -> int:
        query = "UPDATE notices SET acknowledged = 1 WHERE id <= ? AND NOT acknowledged"
        return self._sql.execute(query, [min(through, MAX_BIGINT)]).rowcount


def empty(tally: Tally) -> None:
    tally.findings.clear()
    tally.counts.clear()
    tally.examples.clear()
    tally.claims.clear()
