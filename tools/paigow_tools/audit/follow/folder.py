"""The follower's folder. All its state is in one SQLite file, so a crash loses one step at most."""

import fcntl
import json
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from paigow_api.tree.merkle import Frontier
from paigow_api.tree.notes import Note
from paigow_runtime.files import atomic_file, make_folder
from paigow_tools.errors import CannotRun, writing

DATABASE = "follow.sqlite"
CHECKPOINT = "checkpoint"
VERSION = 1
BUSY_SECONDS = 30


@dataclass
class Progress:
    """How far the follower has got in one tree."""

    note: str = ""
    """The latest checkpoint that was accepted, which may be ahead of the leaves verified."""
    size: int = 0
    frontier_hashes: list[str] = field(default_factory=list)
    previous: str = ""
    """The checkpoint that the tree's first leaf names."""
    begun_ms: int = 0
    is_filling: bool = True
    """The tree may not have all the rounds from before it was begun."""
    heads_since_ms: int = 0
    counts: dict[str, int] = field(default_factory=dict)

    @property
    def signed(self) -> Note | None:
        return Note.parse(self.note) if self.note else None

    @property
    def origin(self) -> str:
        return self.note.partition("\n")[0]

    @property
    def frontier(self) -> Frontier:
        return Frontier(self.size, list(map(bytes.fromhex, self.frontier_hashes)))

    def move_to(self, frontier: Frontier) -> None:
        self.size, self.frontier_hashes = frontier.size, [each.hex() for each in frontier.hashes]

    def count(self, what: str, more: int = 1) -> None:
        self.counts[what] = self.counts.get(what, 0) + more


@dataclass
class Place:
    progress: Progress = field(default_factory=Progress)
    keys: list[str] = field(default_factory=list)
    """The operator's, in hex."""
    keys_were_given: bool = False
    copies: bool = False
    caught_up_ms: int = 0
    is_stuck: bool = False
    """The last answer could not be followed."""


class Folder:
    def __init__(self, path: Path, sql: sqlite3.Connection) -> None:
        self.path = path
        self.sql = sql

    def place(self) -> Place:
        stored = json.loads(self.sql.execute("SELECT json FROM place").fetchone()[0])
        return Place(Progress(**stored.pop("progress", {})), **stored)

    @contextmanager
    def step(self) -> Iterator[Place]:
        """Stores the place together with all else that is written meanwhile, or none of it."""
        with self.sql:
            self.sql.execute("BEGIN IMMEDIATE")
            yield (place := self.place())
            self.sql.execute("UPDATE place SET json = ?", [json.dumps(place, default=vars)])

    def number(self, query: str, *arguments: object) -> int:
        return int(self.sql.execute(query, arguments).fetchone()[0] or 0)

    def save_checkpoint(self, note: str) -> None:
        with writing(self.path / CHECKPOINT), atomic_file(self.path / CHECKPOINT) as file:
            file.write(note.encode())


@contextmanager
def open_folder(path: Path, *, to_follow: bool) -> Iterator[Folder]:
    """Only one process may follow in a folder. Others may read it, and acknowledge notices."""
    database = path / DATABASE
    with ExitStack() as cleanup:
        if to_follow:
            with writing(path):
                make_folder(path, 0o700)
                lock = cleanup.enter_context((path / "lock").open("w"))
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise CannotRun(f"another follower is running in {path}") from None
        elif not database.is_file():
            raise CannotRun(f"no follower has run in {path}")
        try:
            sql = sqlite3.connect(database, BUSY_SECONDS, isolation_level=None)
            _prepare(cleanup.enter_context(closing(sql)), database)
            yield Folder(path, sql)
        except sqlite3.DatabaseError as error:
            raise CannotRun(f"cannot use {database}: {error}") from None


def _prepare(sql: sqlite3.Connection, database: Path) -> None:
    sql.execute("PRAGMA journal_mode = WAL")
    (version,) = sql.execute("PRAGMA user_version").fetchone()
    if not version:
        schema = files(__package__).joinpath("schema.sql").read_text()
        sql.executescript(f"BEGIN IMMEDIATE; {schema} COMMIT")
    elif version != VERSION:
        raise CannotRun(f"{database} was written by a later release: upgrade paigow")
