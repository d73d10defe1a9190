"""The follower's own copy. A row is added only where it differs from those that are there."""

from paigow_api.v1.tree_pb2 import MintedEntry
from paigow_runtime.paging import MAX_BIGINT
from paigow_tools.audit.follow.folder import Folder

_EVENT = """
    INSERT INTO copied_events SELECT ?1, ?2, ?3, ?4 WHERE NOT EXISTS (
        SELECT 1 FROM copied_events WHERE table_id = ?1 AND seq = ?2 AND event = ?4
    )
"""
_MINTED = """
    INSERT INTO copied_minted SELECT ?1, ?2, ?3 WHERE NOT EXISTS (
        SELECT 1 FROM copied_minted WHERE entry_id = ?1 AND entry = ?3
    )
"""


def copy_events(
    folder: Folder, origin: str, table_id: str, events: list[tuple[int, bytes]]
) -> None:
    folder.sql.executemany(_EVENT, [(table_id, seq, origin, encoded) for seq, encoded in events])


def copy_minted(folder: Folder, origin: str, entry: MintedEntry) -> None:
    row = min(entry.entry_id, MAX_BIGINT), origin, entry.SerializeToString()
    folder.sql.execute(_MINTED, row)
