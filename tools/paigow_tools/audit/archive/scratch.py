"""What is kept of each segment until the last has been read. It waits on disk."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from paigow_tools.audit.checks.proofs.scratch import MAX_INTEGER, scratch_database, scratch_folder

_TABLES = {
    # A mark is a showdown or a closing. Its segment's checkpoint has that `tree` and `size`.
    "marks": "tree INT, size INT, table_id TEXT, seq INT, round INT, leaf BLOB",
    "leaves": "tree INT, position INT, table_id TEXT, seq INT, round INT, leaf BLOB",
    "places": "tree INT, position INT, table_id TEXT, seq INT, round INT",
    "checkpoints": "tree INT, size INT, root BLOB, note TEXT, segment TEXT",
    "entries": "entry_id INT",
    "unindexed": "kind TEXT, name TEXT, ref BLOB",
}


@contextmanager
def archive_scratch() -> Iterator[sqlite3.Connection]:
    with scratch_folder() as folder, scratch_database(folder / "archive", _TABLES) as sql:
        sql.execute("CREATE INDEX unindexed_by_shelf ON unindexed (kind, name)")
        yield sql


def fitted(number: int) -> int:
    """A forged number could pass SQLite's largest."""
    return min(number, MAX_INTEGER)
