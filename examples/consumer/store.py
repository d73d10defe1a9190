"""What the consumer keeps in SQLite: each table's cursor, and the showdowns up to it."""

import sqlite3
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from paigow_api.v1.events_pb2 import Event, EventRun

# A power cut may lose the last commits, but a cursor is lost only with the work that it covers.
SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS epoch (id TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS cursors (table_id TEXT PRIMARY KEY, seq INTEGER, hash BLOB);
    CREATE TABLE IF NOT EXISTS showdowns (
        table_id TEXT, round INTEGER, at_ms INTEGER, PRIMARY KEY (table_id, round)
    );
"""


class Cursor(NamedTuple):
    """A table's last event that was taken."""

    seq: int = 0
    hash: bytes = b""


class CannotFollow(Exception):
    """The topic is missing, or a table has an event that must be neither taken nor skipped."""


class Store:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path)
        self._db.executescript(SCHEMA)

    def epoch(self) -> str:
        row = self._db.execute("SELECT id FROM epoch").fetchone()
        return str(row[0]) if row else ""

    def begin_epoch(self, epoch: str) -> None:
        """Forgets everything, since a restore may have lost any of it."""
        with self._db:
            for table in ("epoch", "cursors", "showdowns"):
                self._db.execute(f"DELETE FROM {table}")
            self._db.execute("INSERT INTO epoch VALUES (?)", [epoch])

    def cursor(self, table_id: str) -> Cursor:
        query = "SELECT seq, hash FROM cursors WHERE table_id = ?"
        return Cursor(*self._db.execute(query, [table_id]).fetchone() or ())

    def take(self, run: EventRun) -> None:
        """Takes the events that are past the cursor, and moves it in the same transaction."""
        cursor = self.cursor(run.table_id)
        with self._db:
            for seq, encoded in enumerate(run.events, run.first_seq):
                if seq <= cursor.seq:
                    continue
                event = Event.FromString(encoded)
                if event.previous_hash != cursor.hash:
                    raise CannotFollow(f"event {seq} does not follow the one that was taken")
                if event.version != 1 or event.WhichOneof("kind") is None:
                    raise CannotFollow(f"event {seq} is from a newer release")
                self._apply(event)
                cursor = Cursor(seq, sha256(encoded).digest())
            self._db.execute("REPLACE INTO cursors VALUES (?, ?, ?)", [run.table_id, *cursor])

    def _apply(self, event: Event) -> None:
        """Does the consumer's own work. Put yours here."""
        if event.HasField("showdown"):
            row = event.table_id, event.showdown.round, event.at_ms
            self._db.execute("INSERT INTO showdowns VALUES (?, ?, ?)", row)
