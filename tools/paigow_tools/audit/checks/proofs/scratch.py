"""Keeps what a pass over an export gathers in a temporary SQLite file, and so out of memory."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from paigow_api.log import round_reference
from paigow_api.tree.leaves import CLOSING
from paigow_tools.audit.findings import Unreadable
from paigow_tools.output.text import printable

MAX_INTEGER = 2**63 - 1
HEAD = -1
"""Stands for the round's number in the mark of a table's last event."""

_TABLES = {
    "marks": "table_id TEXT, number INT, seq INT, at_ms INT, hash BLOB, position INT, leaf BLOB",
    # Chips are text, since a forged sum could pass SQLite's largest integer.
    "sums": "player_id TEXT, account TEXT, is_claimed INT, chips TEXT",
    "earlier_heads": "table_id TEXT, hash BLOB",
}


class Mark(NamedTuple):
    """A showdown, a closing, a table's last event, or with no table a minted entry."""

    table_id: str
    number: int
    """The round, `CLOSING`, `HEAD`, or the entry's id."""
    seq: int
    at_ms: int
    hash: bytes
    position: int | None = None
    """The index of its leaf, if the export has one for it."""
    leaf: bytes | None = None

    def __str__(self) -> str:
        if not self.table_id:
            return f"minted entry {self.number}"
        if self.number in (CLOSING, HEAD):
            what = "the closing" if self.number == CLOSING else f"event {self.seq}"
            return f"{what} of {printable(self.table_id)}"
        return printable(round_reference(self.table_id, self.number))


class Scratch:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection

    def add_mark(self, mark: Mark) -> None:
        table_id, number, seq, *rest = mark
        row = table_id, min(number, MAX_INTEGER), min(seq, MAX_INTEGER), *rest
        self._connection.execute("INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def add_sums(self, sums: Iterable[tuple[str, str, int]], *, claimed: bool = False) -> None:
        """Takes players, accounts and chips: what entries moved, or what is `claimed` as held."""
        rows = ((player, account, claimed, str(chips)) for player, account, chips in sums)
        self._connection.executemany("INSERT INTO sums VALUES (?, ?, ?, ?)", rows)

    def add_earlier_head(self, table_id: str, hash: bytes) -> None:
        """Notes the hash that this export has where an earlier one's table ended."""
        self._connection.execute("INSERT INTO earlier_heads VALUES (?, ?)", (table_id, hash))

    def rows(self, query: str, *arguments: object) -> Iterator[Any]:
        return self._connection.execute(query, arguments)

    def marks(self, condition: str, *arguments: object) -> Iterator[Mark]:
        return map(Mark._make, self.rows(f"SELECT * FROM marks WHERE {condition}", *arguments))

    def attach(self, other: Path, name: str) -> None:
        self.commit()
        self._connection.execute(f"ATTACH ? AS {name}", (str(other),))

    def absorb(self, other: Path) -> None:
        """Moves here what another process gathered."""
        self.attach(other, "other")
        for table in _TABLES:
            self._connection.execute(f"INSERT INTO {table} SELECT * FROM other.{table}")
        self.commit()
        self._connection.execute("DETACH other")
        other.unlink()

    def index_by_place(self) -> None:
        self._connection.execute("CREATE INDEX marks_by_place ON marks (table_id, number)")
        self._connection.execute("CREATE INDEX heads_by_table ON earlier_heads (table_id)")
        self.commit()

    def commit(self) -> None:
        self._connection.commit()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    try:
        folder = TemporaryDirectory(prefix="paigow-audit-")
    except OSError as error:
        raise Unreadable(f"checking it takes a temporary folder, as in TMPDIR ({error})") from None
    with folder as path:
        yield Path(path)


@contextmanager
def new_scratch(path: Path) -> Iterator[Scratch]:
    with scratch_database(path, _TABLES) as connection:
        yield Scratch(path, connection)


@contextmanager
def scratch_database(path: Path, tables: Mapping[str, str]) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            for table, columns in tables.items():
                connection.execute(f"CREATE TABLE {table} ({columns})")
            yield connection
            connection.commit()
    except sqlite3.OperationalError as error:
        raise Unreadable(
            f"checking it takes room in {path.parent.parent} ({error}); TMPDIR names another folder"
        ) from None
