"""How far a consumer has got, for the archiver, which takes only what every consumer has passed."""

from collections.abc import Sequence

from paigow_runtime.database import Database

ARCHIVER_RIGHTS = {"cursors": "SELECT"}


async def passed(database: Database, table_ids: Sequence[str]) -> dict[str, int]:
    query = "SELECT table_id, seq FROM cursors WHERE table_id = ANY($1)"
    return {row[0]: row[1] for row in await database.fetch(query, table_ids)}
