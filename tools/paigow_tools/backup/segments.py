"""Finds out how a restored database stands to the archive, and says so."""

from typing import NamedTuple

from paigow_runtime.archive.reader import url_in_environment
from paigow_runtime.database import Database
from paigow_runtime.objects import ObjectStore, StoreError
from paigow_table import ops as table_service
from paigow_tools.archive.comparison import READ_BYTES, Comparison, compare
from paigow_tools.output.text import counted, printable

NAMED = 10


class Segments(NamedTuple):
    needed: int = 0
    url: str | None = None
    comparison: Comparison | None = None
    unchecked: str = ""
    """Why those that are needed could not be looked for."""

    @property
    def are_damaged(self) -> bool:
        return bool(self.comparison and (self.comparison.missing or self.comparison.changed))

    def as_json(self) -> dict[str, object] | None:
        if not (self.needed or self.comparison):
            return None
        found = self.comparison or Comparison()
        return {
            "url": self.url,
            "segments": self.needed,
            "unchecked": self.unchecked or None,
            "read": found.read,
            "missing": found.missing,
            "changed": found.changed,
            "newer": [seal.segment for seal in found.newer],
        }

    def lines(self) -> list[str]:
        needs = f"The game needs {counted(self.needed, 'segment')} of the archive"
        if (found := self.comparison) is None:
            return [f"Warning: {self.why_unchecked}."] if self.needed else []
        lines = []
        if self.are_damaged:
            lines.append(f"Warning: {needs.lower()}, and {self.url} does not have them all.")
            faults = {"Missing": found.missing, "Changed": found.changed}
            lines += [f"{fault}: {_named(names)}." for fault, names in faults.items() if names]
            lines.append("Their rounds cannot be read until good copies are put back.")
        elif self.needed:
            lines.append(f"{needs}, and {self.url} has them all; {found.read:,} read and hashed.")
        if newer := found.newer:
            rounds = counted(sum(seal.rounds for seal in newer), "round")
            lines.append(
                f"The archive has {counted(len(newer), 'segment')} that this history does not, "
                f"with {rounds}: {_named([seal.segment for seal in newer])}. "
                "They stay untouched, and the game does not read them."
            )
        return lines

    @property
    def why_unchecked(self) -> str:
        return (
            f"the game needs {counted(self.needed, 'segment')} of an archive, and {self.unchecked}"
        )


async def look_for_segments(database: Database, read_bytes: float = READ_BYTES) -> Segments:
    """A store that is down is only reported, since play can go on without its old rounds."""
    newest = await table_service.newest_segment(database)
    needed = newest.seal.number if newest else 0
    if (url := url_in_environment()) is None:
        return Segments(needed, unchecked="PAIGOW_ARCHIVE_URL, which must name it, is not set")
    try:
        return Segments(needed, url, await compare(database, ObjectStore(url), read_bytes))
    except StoreError as error:
        return Segments(needed, url, unchecked=f"it cannot be checked: {error}")


def _named(names: list[str]) -> str:
    return ", ".join(map(printable, names[:NAMED])) + (", …" if names[NAMED:] else "")
