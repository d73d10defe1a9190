"""The segments that count, and what must hold of the log before another is added."""

from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from paigow_api.v1.archive_pb2 import Seal
from paigow_runtime.archive import shelves
from paigow_runtime.database import Database
from paigow_table.tree.store import Tree, TreeStore

ARCHIVE_MIGRATION = 8
SEGMENTS_PER_PAGE = 5000
ARCHIVER_RIGHTS = {
    **shelves.ARCHIVER_RIGHTS,
    **dict.fromkeys(
        ["epoch", "heads", "restores", "roll_call", "stopped_tables", "trees", "witnesses"],
        "SELECT",
    ),
    "chores": "SELECT, INSERT, UPDATE",
    "events": "SELECT, DELETE",
    "leaves": "SELECT, DELETE",
    "relayed": "SELECT, INSERT, UPDATE",
    "segments": "SELECT, INSERT",
    "snapshots": "SELECT, INSERT, UPDATE, DELETE",
}

_SEGMENTS = """
    SELECT s.*, coalesce(p.name, '') AS previous
    FROM segments s LEFT JOIN segments p ON p.number = s.number - 1
"""
_NEWEST = f"{_SEGMENTS} ORDER BY s.number DESC LIMIT 1"
_PAGE = f"{_SEGMENTS} WHERE s.number > $1 ORDER BY s.number LIMIT {SEGMENTS_PER_PAGE}"
_ADD = """
    INSERT INTO segments (number, size, at_ms, rounds, name, hash, epoch, tag)
    SELECT $1, $2, $3, $4, $5, $6, id, $8 FROM epoch
    WHERE id = $7 AND NOT EXISTS (SELECT FROM stopped_tables)
        AND $9 = coalesce((SELECT name FROM segments WHERE number = $1::bigint - 1), '')
    ON CONFLICT DO NOTHING RETURNING true
"""


class Catalogued(NamedTuple):
    seal: Seal
    tag: str


async def newest_segment(database: Database) -> Catalogued | None:
    row = await database.fetchrow(_NEWEST)
    return _catalogued(**row) if row else None


async def all_segments(database: Database) -> AsyncIterator[Catalogued]:
    number = 0
    while rows := await database.fetch(_PAGE, number):
        for row in rows:
            yield _catalogued(**row)
        number = rows[-1]["number"]


async def add_segment(database: Database, seal: Seal, tag: str) -> bool:
    """Returns False if another archiver, a restore or a loss of commits came first."""
    facts = seal.number, seal.size, seal.at_ms, seal.rounds, seal.segment, seal.hash, seal.epoch
    return bool(await database.fetchval(_ADD, *facts, tag, seal.previous))


async def bar_older_releases(database: Database) -> None:
    if await newest_segment(database):
        await shelves.bar_older_releases(database, "table", ARCHIVE_MIGRATION)


async def signed_trees(database: Database) -> list[Tree]:
    """Returns each tree that has a checkpoint, oldest first."""
    rows = await database.fetch("SELECT epoch FROM trees WHERE checkpoint <> '' ORDER BY tree")
    return [tree for row in rows if (tree := await TreeStore(database).read(row[0]))]


def _catalogued(name: str, tag: str, **rest: Any) -> Catalogued:
    return Catalogued(Seal(segment=name, **rest), tag)
