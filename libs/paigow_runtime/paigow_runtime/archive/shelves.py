"""The archive's catalogue in a service's schema."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from paigow_api.v1.archive_pb2 import ArchiveBlock, BlockRef
from paigow_runtime.database import Database, columns

MIGRATIONS = {"archive": Path(__file__).parent / "migrations"}
ARCHIVER_RIGHTS = {"shelves": "SELECT, INSERT, UPDATE", "migrations": "SELECT, UPDATE"}

Kind = Literal["events", "entries", "lines", "leaves", "places"]

_READ = """
    SELECT name, through, round, first_hash, last_hash, refs FROM shelves
    WHERE kind = $1 AND name = ANY($2)
"""
_SAVE = """
    INSERT INTO shelves (kind, name, through, round, first_hash, last_hash, refs)
    SELECT * FROM unnest($1::text[], $2::text[], $3::bigint[], $4::bigint[], $5::bytea[],
        $6::bytea[], $7::bytea[])
    ON CONFLICT (kind, name) DO UPDATE SET through = excluded.through, round = excluded.round,
        first_hash = excluded.first_hash, last_hash = excluded.last_hash, refs = excluded.refs
"""
_BAR = """
    UPDATE migrations SET usable_from = number
    WHERE part = $1 AND number = $2 AND usable_from < number
"""


@dataclass
class Shelf:
    kind: Kind
    name: str
    through: int = 0
    round: int = 0
    first_hash: bytes = b""
    last_hash: bytes = b""
    refs: list[BlockRef] = field(default_factory=list)


def shelved(kind: Kind, name: str, column: str = "through") -> str:
    """Returns the SQL for a number of a shelf's, which is 0 if there is no such shelf."""
    found = f"SELECT z.{column} FROM shelves z WHERE z.kind = '{kind}' AND z.name = {name}"
    return f"coalesce(({found}), 0)"


def refs_from(encoded: bytes | None) -> list[BlockRef]:
    return list(ArchiveBlock.FromString(encoded or b"").refs)


async def read_shelves(database: Database, kind: Kind, names: Collection[str]) -> dict[str, Shelf]:
    """Gives an empty shelf for a name that has none."""
    shelves = {name: Shelf(kind, name) for name in names}
    for name, through, round, first, last, refs in await database.fetch(_READ, kind, list(names)):
        shelves[name] = Shelf(kind, name, through, round, first, last, refs_from(refs))
    return shelves


async def read_shelf(database: Database, kind: Kind, name: str) -> Shelf:
    return (await read_shelves(database, kind, [name]))[name]


async def any_shelved_segment(database: Database) -> str:
    """Returns the name of a segment that this schema relies on, or nothing if there is none."""
    refs = refs_from(await database.fetchval("SELECT refs FROM shelves WHERE refs <> '' LIMIT 1"))
    return refs[0].segment if refs else ""


async def save_shelves(database: Database, shelves: Iterable[Shelf]) -> None:
    rows = [
        (s.kind, s.name, s.through, s.round, s.first_hash, s.last_hash, _encoded(s.refs))
        for s in shelves
    ]
    await database.execute(_SAVE, *columns(rows, 7))


async def bar_older_releases(database: Database, part: str, migration: int) -> None:
    """Keeps a release without that migration from starting. It would take the archived for lost."""
    await database.execute(_BAR, part, migration)


def _encoded(refs: Sequence[BlockRef]) -> bytes:
    return ArchiveBlock(refs=refs).SerializeToString()
