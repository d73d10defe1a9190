"""Sums up a backup in a few figures, from its manifest."""

from paigow_lobby import ops as lobby
from paigow_settlement import ops as settlement
from paigow_table import ops as table_service
from paigow_tools.backup.archive import Manifest
from paigow_tools.output.text import counted


def contents(manifest: Manifest) -> dict[str, object]:
    return {"taken_at": manifest.taken_at.isoformat(), **_counts(manifest)}


def describe(manifest: Manifest) -> str:
    counts = _counts(manifest)
    segments = counts["segments"]
    archived = f"besides {counted(segments, 'segment')} in the archive, " if segments else ""
    return (
        f"{counted(counts['players'], 'player')}, {counted(counts['tables'], 'table')}, "
        f"{counted(counts['events'], 'event')} and "
        f"{counted(counts['entries'], 'ledger entry', 'ledger entries')}, "
        f"{archived}as of {manifest.taken_at:%Y-%m-%d %H:%M:%S %Z}"
    )


def _counts(manifest: Manifest) -> dict[str, int]:
    def rows(schema: str, table: str) -> int:
        found = manifest.schemas[schema].tables.get(table)
        return found.count if found else 0

    return {
        "players": rows(lobby.SCHEMA, "players"),
        "tables": rows(table_service.SCHEMA, "heads"),
        "events": rows(table_service.SCHEMA, "events"),
        "entries": rows(settlement.SCHEMA, "entries"),
        "segments": rows(table_service.SCHEMA, "segments"),
    }
